package io.rondo.examples.home;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/** The state of one long-running command. The system frees its lock however the process ends. */
public final class Folder implements AutoCloseable {
  /** The name of {@link #data}. */
  public static final String DATA = "data";

  private final Path path;
  private final FileChannel lock;

  private Folder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static Folder claim(Path path) throws IOException {
    PrivateFiles.createDirectory(path);
    FileChannel lock = PrivateFiles.openLock(path);
    if (lock.tryLock() == null) {
      lock.close();
      throw new Failure(
          Exit.COULD_NOT_ASK,
          "%s is in use by a running command; give this one another port, or another --home",
          path);
    }
    return new Folder(path, lock);
  }

  static Folder await(Path path) throws IOException {
    PrivateFiles.createDirectory(path);
    FileChannel lock = PrivateFiles.openLock(path);
    lock.lock();
    return new Folder(path, lock);
  }

  /** Returns the directory, under which the command may keep whatever it likes. */
  public Path path() {
    return path;
  }

  /** Returns the data directory of the command's node, which has its key and known peers too. */
  public Path data() {
    return path.resolve(DATA);
  }

  /** Returns the line that an earlier run kept under {@code name}. */
  public Optional<String> recall(String name) throws IOException {
    return PrivateFiles.read(path.resolve(name)).stream().findFirst();
  }

  /** Keeps one line for later runs. */
  public void keep(String name, String line) throws IOException {
    PrivateFiles.replace(path.resolve(name), line);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
