package io.rondo.core.node.disk;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads RocksDB's native library, which on its own would leave a copy behind at each kill. */
final class RocksLibrary {
  private static final Logger log = LoggerFactory.getLogger(RocksLibrary.class);
  private static boolean loaded;

  private RocksLibrary() {}

  static synchronized void load() {
    if (loaded) {
      return;
    }
    try {
      Path folder = Files.createTempDirectory("rondo-rocksdb");
      try {
        NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
        RocksDB.loadLibrary();
        loaded = true;
      } finally {
        delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot unpack RocksDB's native library: " + e.getMessage(), e);
    } catch (UnsatisfiedLinkError e) {
      throw new UncheckedIOException(
          "cannot load RocksDB's native library, which a data directory needs; if the temporary"
              + " folder is mounted noexec, name another with -Djava.io.tmpdir: "
              + e.getMessage(),
          new IOException(e));
    }
  }

  private static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      log.debug("This system keeps a loaded library in use, so {} stays", folder, e);
    }
  }
}
