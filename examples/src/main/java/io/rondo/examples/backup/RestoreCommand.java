package io.rondo.examples.backup;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Copies;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.NodeFolders;
import io.rondo.examples.home.Pass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rondo restore}. */
@Command(
    name = "restore",
    description =
        "Puts a backup's nodes, network, keys and applications into a home. It never overwrites data.",
    footer = {
      "%nExample, on a new machine:",
      "  rondo restore /mnt/backups/monday",
      "  rondo node"
    })
public final class RestoreCommand extends Subcommand {
  @Mixin private NetworkOptions network = new NetworkOptions();
  @Mixin private NodeChoice nodes = new NodeChoice();

  @Parameters(paramLabel = "DIR", description = "What `rondo backup` wrote.")
  private Path directory = Path.of("");

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    Path source = directory.toAbsolutePath().normalize();
    List<Path> files = Manifest.verify(source, terminal);
    Home backup = new Home(source);
    Home home = network.home(terminal);
    List<Path> folders = nodes.foldersIn(backup);
    if (folders.isEmpty() && nodes.isNamed()) {
      throw Failure.badInput("%s has no %s", directory, nodes);
    }
    for (Path folder : folders) {
      NodeFolders.requireRoomFor(folder, home);
    }

    Optional<Pass> pass = backup.pass();
    if (pass.isPresent()) {
      home.adopt(pass.get(), backup.seeds());
    }
    home.create();
    for (Path folder : folders) {
      Copies.copy(folder, files, NodeFolders.restored(folder, home), terminal);
      terminal.print("Restored %s into %s.", folder.getFileName(), home.directory());
    }
    Belongings.restore(backup, files, home, terminal);
    if (!folders.isEmpty()) {
      terminal.note("Start each node with `rondo node`, at its old address or a new one.");
    }
    if (Files.isDirectory(Dumps.folderIn(source))) {
      terminal.note(
          "If the ring's other members are gone too, then bring back each SQL database: rondo sql restore --db NAME %s",
          directory);
    }
    return Exit.DONE;
  }
}
