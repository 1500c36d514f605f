package io.rondo.sns.member;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.core.Registration;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.sns.AccountId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A device's folder, which holds its key and its account's id, and is locked while in use. */
public final class DeviceFolder implements Registration {
  private static final String FORMAT = "rondo-sns 1";
  private static final String ACCOUNT = "account";
  private static final String SECRET = "device.secret";

  /** Closing a second channel to a file would release this process's lock on it. */
  private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private DeviceFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Says whether a folder holds an account. */
  public static boolean exists(Path path) {
    return Files.exists(path.resolve(ACCOUNT));
  }

  static DeviceFolder claim(Path folder) {
    try {
      Path path = Files.createDirectories(folder).toRealPath();
      checkState(IN_USE.add(path), "%s is in use by another member", folder);
      DeviceFolder claimed = null;
      try {
        claimed = new DeviceFolder(path, lock(path));
        return claimed;
      } finally {
        if (claimed == null) {
          IN_USE.remove(path);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot use the folder " + folder, e);
    }
  }

  private static FileChannel lock(Path path) throws IOException {
    FileChannel channel =
        FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new IllegalStateException(path + " is in use by another process");
    }
    return channel;
  }

  /** Makes the device's key, in place of any that an attempt which failed has left. */
  Identity newDevice() {
    checkState(!exists(path), "%s holds an account already", path);
    Secret secret = Secret.generate();
    try {
      Files.deleteIfExists(path.resolve(SECRET));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write in " + path, e);
    }
    secret.write(path.resolve(SECRET));
    return Identity.of(secret);
  }

  Identity device() {
    return Identity.of(Secret.read(path.resolve(SECRET)));
  }

  /** From this moment the folder holds an account. */
  void bind(AccountId account) {
    try {
      Path draft = path.resolve(ACCOUNT + ".new");
      Files.writeString(
          draft,
          FORMAT + "\n" + account + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Files.move(draft, path.resolve(ACCOUNT), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write in " + path, e);
    }
  }

  AccountId account() {
    checkState(exists(path), "%s holds no account", path);
    Path file = path.resolve(ACCOUNT);
    try {
      List<String> lines = Files.readAllLines(file);
      checkState(
          lines.size() == 2 && lines.get(0).equals(FORMAT),
          "%s is not of the format '%s'",
          file,
          FORMAT);
      return AccountId.parse(lines.get(1));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  @Override
  public synchronized void close() {
    if (lock.isOpen()) {
      try {
        lock.close();
      } catch (IOException e) {
        throw new UncheckedIOException("cannot unlock " + path, e);
      } finally {
        IN_USE.remove(path);
      }
    }
  }
}
