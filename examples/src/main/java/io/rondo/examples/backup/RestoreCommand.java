package io.rondo.examples.backup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Advice;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.NodeFolders;
import io.rondo.examples.home.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rondo restore}. */
@Command(
    name = "restore",
    description =
        "Puts a backup's nodes, network, CAs and identities into a home. It never overwrites data.",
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
    if (folders.isEmpty()) {
      throw Failure.badInput("%s has no %s", directory, nodes);
    }
    for (Path folder : folders) {
      NodeFolders.requireRoomFor(folder, home);
    }

    home.adopt(backup.pass().orElseThrow(() -> Advice.noNetwork(backup)), backup.seeds());
    for (Path folder : folders) {
      List<Path> own = files.stream().filter(file -> file.startsWith(folder)).toList();
      copy(folder, own, NodeFolders.restored(folder, home), terminal);
      terminal.print("Restored %s into %s.", folder.getFileName(), home.directory());
    }
    OwnKeys.restore(backup, home, terminal);
    terminal.note("Start each with `rondo node`, at its old address or a new one.");
    if (Files.isDirectory(Dumps.folderIn(source))) {
      terminal.note(
          "If the ring's other members are gone too, then bring back each SQL database: rondo sql restore --db NAME %s",
          directory);
    }
    return Exit.DONE;
  }

  /** The copy gets its name only when it is whole, so no node starts on a part of it. */
  private static void copy(Path folder, List<Path> files, Path target, Terminal terminal)
      throws IOException {
    Progress progress = new Progress(terminal, "Copying", files.size(), "files");
    Path draft = Files.createTempDirectory(target.getParent(), "unfinished-");
    try {
      for (Path file : files) {
        Path copy = draft.resolve(folder.relativize(file));
        PrivateFiles.createDirectory(requireNonNull(copy.getParent()));
        PrivateFiles.closeToOthers(Files.copy(file, copy));
        Manifest.sync(copy);
        progress.advance(1);
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } catch (IOException e) {
      MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
      throw e;
    }
  }
}
