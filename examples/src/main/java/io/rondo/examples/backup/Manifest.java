package io.rondo.examples.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Copies;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NodeFolders;
import io.rondo.examples.home.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A backup's files and their hashes, as {@code sha256sum} lists them. It is written last, so a
 * backup that has one was finished.
 */
final class Manifest {
  private static final String NAME = "SHA256SUMS";
  private static final int HASH_DIGITS = 64;
  private static final String GAP = "  ";

  private Manifest() {}

  static void write(Path backup, Terminal terminal) throws IOException {
    List<Path> files = Copies.filesIn(backup);
    Progress progress = new Progress(terminal, "Hashing", files.size(), "files");
    StringBuilder lines = new StringBuilder();
    for (Path file : files) {
      Copies.sync(file);
      lines.append(hashOf(file)).append(GAP).append(backup.relativize(file)).append('\n');
      progress.advance(1);
    }
    PrivateFiles.replace(backup.resolve(NAME), lines.toString().strip());
  }

  /** Checks every file of the backup, and returns their absolute paths. */
  static List<Path> verify(Path backup, Terminal terminal) throws IOException {
    if (!Files.isRegularFile(backup.resolve(NAME))) {
      throw Failure.badInput(
          "%s is no backup, or one that was not finished: it has no %s", backup, NAME);
    }
    List<String> lines =
        new String(Files.readAllBytes(backup.resolve(NAME)), UTF_8)
            .replace("\uFEFF", "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    Progress progress = new Progress(terminal, "Checking", lines.size(), "files");
    List<Path> files = new ArrayList<>();
    for (String line : lines) {
      Path file = fileOf(line, backup);
      if (!file.startsWith(backup)
          || !Files.isRegularFile(file)
          || !line.startsWith(hashOf(file))) {
        throw Failure.badInput(
            "the backup is damaged: %s is missing or has changed; nothing was restored", file);
      }
      files.add(file);
      progress.advance(1);
    }
    requireWhole(backup, Set.copyOf(files));
    return files;
  }

  private static Path fileOf(String line, Path backup) {
    try {
      return backup
          .resolve(line.substring(Math.min(line.length(), HASH_DIGITS + GAP.length())))
          .normalize();
    } catch (InvalidPathException e) {
      throw Failure.badInput(
              "the backup is damaged: its %s is not a list of files; nothing was restored", NAME)
          .causedBy(e);
    }
  }

  /** Only listed files are restored, so a list that was cut short would leave data behind. */
  private static void requireWhole(Path backup, Set<Path> listed) throws IOException {
    Home home = new Home(backup);
    for (Path folder : Iterables.concat(NodeFolders.all(home), Belongings.in(home))) {
      for (Path file : Copies.filesIn(folder)) {
        // File managers leave hidden files of their own.
        if (!listed.contains(file) && !file.getFileName().toString().startsWith(".")) {
          throw Failure.badInput(
              "the backup is damaged: its %s does not list %s; nothing was restored", NAME, file);
        }
      }
    }
  }

  private static String hashOf(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }
}
