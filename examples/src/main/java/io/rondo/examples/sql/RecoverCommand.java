package io.rondo.examples.sql;

import io.rondo.core.Node;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rondo sql recover}. */
@Command(
    name = "recover",
    description = {
      "Brings a database back after most copies of a range are gone for good.",
      "What the best copy left lacks is lost, and the missing members must stay down."
    })
final class RecoverCommand extends DatabaseCommand {
  @Option(
      names = "--salvage",
      description =
          "Take copies from members' backups too, though each is of another moment. `rondo sql restore` is exact.")
  private boolean salvage;

  @Override
  Database open(Node client, String name) {
    return salvage ? Databases.salvage(client, name) : Databases.recover(client, name);
  }

  @Override
  Exit run(Database database, Terminal terminal) {
    terminal.print("Every range of %s serves.", database.name());
    terminal.note(
        "If it was being written to when its members were lost or backed up,"
            + " the last transactions may have come back only in part. Check what they changed.");
    return Exit.DONE;
  }
}
