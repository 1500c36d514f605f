package io.rondo.examples.home;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.cli.Terminal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Copies a home's files and folders into a backup, and back. */
public final class Copies {
  private Copies() {}

  /** Returns the files that are or are under {@code path}, but for locks and drafts. */
  public static List<Path> filesIn(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      boolean passing = path.endsWith("lock") || path.toString().endsWith(".new");
      return Files.isRegularFile(path) && !passing ? List.of(path) : List.of();
    }
    List<Path> files = new ArrayList<>();
    for (Path entry : MoreFiles.listFiles(path).stream().sorted().toList()) {
      files.addAll(filesIn(entry));
    }
    return files;
  }

  /**
   * Copies those of {@code files} that are or are under {@code source}. The copy is private, and
   * gets its name only when it is whole, so nothing starts on a part of it.
   */
  public static void copy(Path source, List<Path> files, Path target, Terminal terminal)
      throws IOException {
    List<Path> own = files.stream().filter(file -> file.startsWith(source)).toList();
    if (own.isEmpty()) {
      return;
    }
    Progress progress = new Progress(terminal, "Copying", own.size(), "files");
    Path scratch = Files.createTempDirectory(target.getParent(), "unfinished-");
    Path draft = scratch.resolve(target.getFileName());
    try {
      for (Path file : own) {
        Path copy = draft.resolve(source.relativize(file));
        PrivateFiles.createDirectory(requireNonNull(copy.getParent()));
        PrivateFiles.closeToOthers(Files.copy(file, copy));
        sync(copy);
        progress.advance(1);
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /**
   * Throws unless this process can make {@code target} in the folder that another has made for it.
   * In a sandbox it could otherwise fill a folder of the same name that the other never sees.
   */
  public static void requireInReach(Path target) {
    Path folder = requireNonNull(target.getParent());
    if (!Files.isWritable(folder)) {
      throw new Failure(
          Exit.COULD_NOT_ASK,
          "it writes the copy itself, and cannot see or write to %s%nRun this as its user. Under systemd, name a folder below the unit's ReadWritePaths.",
          folder);
    }
  }

  /** Waits until a file is on the disk. */
  public static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.force(true);
    }
  }
}
