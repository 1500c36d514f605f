package io.rondo.core.node.disk;

import com.google.common.primitives.Longs;
import io.rondo.core.identity.Authority;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.store.Engine;
import io.rondo.core.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's folder on disk, held by one node at a time.
 *
 * <pre>
 * format      "rondo-data 1", and on the second line the network's fingerprint
 * identity    the secret that the node's key derives from, unless it was given one
 * store/      RocksDB
 * damaged-N/  a store that failed its checksums, and was replaced
 * backup      marks a copy that no node has opened yet
 * lock
 * </pre>
 */
public final class DataDirectory implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(DataDirectory.class);

  private static final String FORMAT = "rondo-data 1";
  private static final String FORMAT_FILE = "format";
  private static final String IDENTITY_FILE = "identity";
  private static final String STORE = "store";
  private static final String LOCK_FILE = "lock";
  private static final String BACKUP_FILE = "backup";
  private static final String INCARNATION = "incarnation";

  private final Path path;
  private final FileChannel lock;
  private final Identity identity;
  private final RocksEngine engine;
  private final long incarnation;

  /**
   * Opens or creates the folder. It asks for a {@code newKey} if none is given or stored.
   *
   * @throws UncheckedIOException if it cannot be used, is in use, or is of another format or
   *     network
   */
  public DataDirectory(
      Path path, Authority network, @Nullable Identity given, Supplier<Secret> newKey) {
    this.path = path.toAbsolutePath();
    requireRocksDb();
    try {
      boolean used = checkFormat(network);
      lock = lock();
      try {
        identity = given != null ? given : ownIdentity(newKey);
        engine = openStore(used);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot use the data directory " + this.path + ": " + describe(e), e);
    }
    try {
      incarnation = loadIncarnation();
      if (!Files.exists(this.path.resolve(FORMAT_FILE))) {
        writeFormat(network);
      }
    } catch (IOException e) {
      close();
      throw new UncheckedIOException("cannot write to " + this.path + ": " + describe(e), e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private static void requireRocksDb() {
    try {
      Class.forName("org.rocksdb.RocksDB", false, DataDirectory.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "a data directory needs the dependency org.rocksdb:rocksdbjni, and on the module path"
              + " also --add-modules ALL-MODULE-PATH",
          e);
    }
  }

  private static String describe(IOException e) {
    return e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
  }

  /** Says whether a node has run here before. */
  private boolean checkFormat(Authority network) throws IOException {
    Path file = path.resolve(FORMAT_FILE);
    if (!Files.exists(file)) {
      if (Files.exists(path.resolve(BACKUP_FILE))) {
        throw new IOException("it is a backup that was not finished");
      }
      create(path);
      return false;
    }
    List<String> lines = Files.readAllLines(file);
    if (lines.size() < 2 || !lines.get(0).equals(FORMAT)) {
      throw new IOException(
          "its format is '%s', and this version reads '%s'"
              .formatted(lines.isEmpty() ? "" : lines.get(0), FORMAT));
    }
    if (!lines.get(1).equals(network.fingerprint())) {
      throw new IOException("it holds the data of another network");
    }
    return true;
  }

  private static void create(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    Files.createDirectories(folder);
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
  }

  /** Written last and in one step, so that a folder with a format has a store that was whole. */
  private void writeFormat(Authority network) throws IOException {
    Path draft = path.resolve(FORMAT_FILE + ".new");
    Files.writeString(
        draft,
        FORMAT + "\n" + network.fingerprint() + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(draft, path.resolve(FORMAT_FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  private FileChannel lock() throws IOException {
    FileChannel channel =
        FileChannel.open(
            path.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() != null) {
        return channel;
      }
    } catch (OverlappingFileLockException expected) {
      // The other node is in this process.
    }
    channel.close();
    throw new IOException("another node is using it");
  }

  private Identity ownIdentity(Supplier<Secret> newKey) {
    Path file = path.resolve(IDENTITY_FILE);
    if (!Files.exists(file)) {
      newKey.get().write(file);
    }
    return Identity.of(Secret.read(file));
  }

  private RocksEngine openStore(boolean used) throws IOException {
    Path store = path.resolve(STORE);
    boolean gone = used && !Files.exists(store.resolve("CURRENT"));
    if (!gone) {
      try {
        return new RocksEngine(store);
      } catch (DamagedException e) {
        log.error(
            "{}. It is set aside, and this node will copy its ranges from the others",
            e.getMessage());
      }
    }
    if (Files.exists(store)) {
      Files.move(store, Files.createTempDirectory(path, "damaged-").resolve(STORE));
    }
    RocksEngine empty = new RocksEngine(store);
    Store.markHistoryLost(empty);
    return empty;
  }

  /** A backup has forgotten votes and writes that its node gave since, so it is another replica. */
  private long loadIncarnation() throws IOException {
    Path marker = path.resolve(BACKUP_FILE);
    byte[] saved = engine.loadState(INCARNATION);
    if (saved != null && !Files.exists(marker)) {
      return Longs.fromByteArray(saved);
    }
    long fresh = new SecureRandom().nextLong();
    engine.saveState(INCARNATION, () -> Longs.toByteArray(fresh));
    engine.commit();
    Files.deleteIfExists(marker);
    return fresh;
  }

  /** Copies the folder to a new one, on the thread that has the engine, and returns any failure. */
  public Optional<UncheckedIOException> copyTo(Path target) {
    engine.commit(); // If this fails, it is the storage that has failed and not just the backup.
    try {
      if (Files.exists(target)) {
        throw new IOException("it exists already");
      }
      create(target);
      Files.createFile(target.resolve(BACKUP_FILE));
      engine.copyTo(target.toAbsolutePath().resolve(STORE));
      if (Files.exists(path.resolve(IDENTITY_FILE))) {
        Secret.read(path.resolve(IDENTITY_FILE)).write(target.resolve(IDENTITY_FILE));
      }
      Files.copy(path.resolve(FORMAT_FILE), target.resolve(FORMAT_FILE));
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          new UncheckedIOException("cannot back up to " + target + ": " + describe(e), e));
    } catch (UncheckedIOException e) {
      return Optional.of(e);
    }
  }

  /** Returns the node's key. */
  public Identity identity() {
    return identity;
  }

  /** Returns the number that names this store for as long as it is whole. */
  public long incarnation() {
    return incarnation;
  }

  /** Returns the store. */
  public Engine engine() {
    return engine;
  }

  @Override
  public void close() {
    engine.close();
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
