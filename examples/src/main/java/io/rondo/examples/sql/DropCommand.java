package io.rondo.examples.sql;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Database;
import picocli.CommandLine.Command;

/** {@code rondo sql drop}. */
@Command(
    name = "drop",
    description = "Deletes a database and all its data, at once and for good.",
    footer = {"%nExample:", "  rondo sql drop --db old_shop"})
final class DropCommand extends DatabaseCommand {
  @Override
  Exit run(Database database, Terminal terminal) {
    database.drop();
    terminal.print("Dropped %s.", database.name());
    return Exit.DONE;
  }
}
