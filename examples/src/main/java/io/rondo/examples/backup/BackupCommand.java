package io.rondo.examples.backup;

import com.google.common.io.MoreFiles;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Advice;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.NodeFolders;
import io.rondo.examples.home.Pass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rondo backup}. A backup is laid out as a home is. */
@Command(
    name = "backup",
    description =
        "Copies the whole state of the home's running nodes, which go on serving, their SQL databases, and its CAs and identities.",
    footer = {"%nExample:", "  rondo backup /mnt/backups/monday"})
public final class BackupCommand extends Subcommand {
  @Mixin private NetworkOptions network = new NetworkOptions();
  @Mixin private NodeChoice nodes = new NodeChoice();

  @Parameters(paramLabel = "DIR", description = "A new or empty directory.")
  private Path directory = Path.of("");

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    Home home = network.home(terminal);
    List<Path> running = running(home, terminal);
    Pass pass = network.pass(terminal).orElseThrow(() -> Advice.noNetwork(home));
    requireEmpty();

    Home backup = new Home(directory);
    backup.adopt(pass, home.seeds());
    Set<String> undumped = new LinkedHashSet<>();
    for (Path folder : running) {
      terminal.note("Copying %s...", folder.getFileName());
      try (Folder copy = backup.claim(folder.getFileName().toString())) {
        BackupSocket.copyData(folder, copy.data());
        undumped.add(BackupSocket.dumpDatabases(folder, directory));
        Path routing = folder.resolve(NodeFolders.ROUTING);
        if (Files.exists(routing)) {
          Files.copy(routing, copy.path().resolve(NodeFolders.ROUTING));
        }
      }
    }
    for (Path keys : OwnKeys.in(home)) {
      OwnKeys.copy(keys, backup);
      terminal.note("Copied %s.", keys.getFileName());
    }
    Manifest.write(backup.directory(), terminal);
    running.forEach(
        folder -> terminal.print("Backed up %s to %s.", folder.getFileName(), directory));
    terminal.note(
        "It holds these nodes' share of the ring's keys, and the means to get in: keep it private.");
    undumped.remove("");
    if (!undumped.isEmpty()) {
      throw new Failure(
          Exit.COULD_NOT_ASK,
          "the backup is whole but for exact copies of some SQL databases: %s",
          String.join("; ", undumped));
    }
    return Exit.DONE;
  }

  private List<Path> running(Home home, Terminal terminal) throws IOException {
    List<Path> running = new ArrayList<>();
    for (Path folder : nodes.foldersIn(home)) {
      if (BackupSocket.answersIn(folder)) {
        running.add(folder);
      } else {
        terminal.note(
            "Leaving out %s, which is stopped or keeps its data in memory.", folder.getFileName());
      }
    }
    if (running.isEmpty()) {
      throw new Failure(
          Exit.COULD_NOT_ASK,
          "no %s with data on disk is running in the home %s%nStart it with `rondo node`, or name its home with --home DIR.",
          nodes,
          home.directory());
    }
    return running;
  }

  private void requireEmpty() throws IOException {
    if (Files.exists(directory)
        && !(Files.isDirectory(directory) && MoreFiles.listFiles(directory).isEmpty())) {
      throw Failure.badInput(
          "'%s' already exists; a backup needs a new or empty directory", directory);
    }
  }
}
