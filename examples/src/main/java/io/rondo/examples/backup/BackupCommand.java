package io.rondo.examples.backup;

import com.google.common.collect.Iterables;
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
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rondo backup}. A backup is laid out as a home is. */
@Command(
    name = "backup",
    description =
        "Copies all that the home needs to come back: its running nodes, which go on serving, their SQL databases, its keys and its applications.",
    footer = {"%nExample:", "  rondo backup /mnt/backups/monday"})
public final class BackupCommand extends Subcommand {
  @Mixin private NetworkOptions network = new NetworkOptions();
  @Mixin private NodeChoice nodes = new NodeChoice();

  @Parameters(paramLabel = "DIR", description = "A new or empty directory.")
  private Path directory = Path.of("");

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    Home home = network.home(terminal);
    List<Path> belongings = Belongings.in(home);
    List<Path> running = running(home, !belongings.isEmpty(), terminal);
    Optional<Pass> pass = network.pass(terminal);
    if (pass.isEmpty() && !running.isEmpty()) {
      throw Advice.noNetwork(home);
    }
    requireEmpty();

    Home backup = new Home(directory);
    backup.create();
    if (pass.isPresent()) {
      backup.adopt(pass.get(), home.seeds());
    }
    Set<String> undumped = new LinkedHashSet<>();
    for (Path folder : running) {
      terminal.note("Copying %s...", folder.getFileName());
      try (Folder copy = backup.claim(folder.getFileName().toString())) {
        BackupSocket.copyData(folder, copy.data());
        undumped.add(BackupSocket.dumpDatabases(folder, directory));
        NodeFolders.copySettings(folder, copy);
      }
    }
    for (Path part : belongings) {
      terminal.note("Copying %s...", part.getFileName());
      Belongings.backUp(part, backup, terminal);
    }
    Manifest.write(backup.directory(), terminal);
    for (Path part : Iterables.concat(running, belongings)) {
      terminal.print("Backed up %s to %s.", part.getFileName(), directory);
    }
    terminal.note("It holds the home's data and keys, and the means to get in: keep it private.");
    undumped.remove("");
    if (!undumped.isEmpty()) {
      throw new Failure(
          Exit.COULD_NOT_ASK,
          "the backup is whole but for exact copies of some SQL databases: %s",
          String.join("; ", undumped));
    }
    return Exit.DONE;
  }

  /** A home needs no node, but a backup that lacks the data of all that it has would deceive. */
  private List<Path> running(Home home, boolean hasMore, Terminal terminal) throws IOException {
    List<Path> running = new ArrayList<>();
    boolean needed = !hasMore || nodes.isNamed();
    for (Path folder : nodes.foldersIn(home)) {
      if (BackupSocket.answersIn(folder)) {
        running.add(folder);
      } else {
        needed |= Files.exists(folder.resolve(Folder.DATA));
        terminal.note(
            "Leaving out %s, which is stopped or keeps its data in memory.", folder.getFileName());
      }
    }
    if (running.isEmpty() && needed) {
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
