package io.rondo.examples.sql;

import io.rondo.core.Node;
import io.rondo.examples.backup.Dumps;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code rondo sql restore}. */
@Command(
    name = "restore",
    description =
        "Makes a database as it was at one moment of a backup. It never overwrites one that has data on running members.",
    footer = {
      "%nExamples:",
      "  rondo sql restore --db shop /mnt/backups/monday",
      "  rondo sql restore --db old_shop /mnt/backups/monday/databases/shop.dump"
    })
final class RestoreDatabaseCommand extends DatabaseCommand {
  @Parameters(
      paramLabel = "DIR|FILE",
      description = "What `rondo backup` wrote, or one of the files in its folder 'databases'.")
  private Path source = Path.of("");

  @Override
  Database open(Node client, String name) throws IOException {
    Path file = Files.isDirectory(source) ? Dumps.fileIn(source, name) : source;
    if (!Files.isRegularFile(file)) {
      throw Failure.badInput(
          "there is no file %s; a database is in the backups of the three members that had its catalog",
          file);
    }
    return Databases.restore(client, name, file);
  }

  @Override
  Exit run(Database database, Terminal terminal) {
    terminal.print("Restored %s from %s.", database.name(), source);
    return Exit.DONE;
  }
}
