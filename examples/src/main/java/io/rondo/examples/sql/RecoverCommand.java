package io.rondo.examples.sql;

import io.rondo.core.Node;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import picocli.CommandLine.Command;

/** {@code rondo sql recover}. */
@Command(
    name = "recover",
    description = {
      "Brings a database back after `rondo restore`, or after most copies of a range are gone for good.",
      "What the best copy left lacks is lost, and the missing members must stay down."
    })
final class RecoverCommand extends DatabaseCommand {
  @Override
  Database open(Node client, String name) {
    return Databases.recover(client, name);
  }

  @Override
  Exit run(Database database, Terminal terminal) {
    terminal.print("Every range of %s serves.", database.name());
    terminal.note(
        "If it had several members and was being written to when they were backed up or lost,"
            + " the last transactions may have come back only in part. Check what they changed.");
    return Exit.DONE;
  }
}
