package io.rondo.vdb.range;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** The one RocksDB that a member's replicas share. It is open while any of them uses it. */
final class Rocks {
  private static final Map<Path, Rocks> OPEN = new HashMap<>();

  final RocksDB db;
  private final Path folder;
  private final LRUCache cache = new LRUCache(64 << 20);
  private final BloomFilter filter = new BloomFilter(10);
  private final Options options;
  private int users;

  private Rocks(Path folder) throws IOException, RocksDBException {
    this.folder = folder;
    Files.createDirectories(folder);
    options =
        new Options()
            .setCreateIfMissing(true)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setWriteBufferSize(32 << 20)
            // Most reads are of keys that the write buffer lacks.
            .setMemtableWholeKeyFiltering(true)
            .setMemtablePrefixBloomSizeRatio(0.02)
            // Writes touch a part of every range. With files much smaller than a range, a
            // compaction can leave the rest alone.
            .setTargetFileSizeBase(2 << 20)
            .setMaxOpenFiles(4096)
            .setMaxBytesForLevelBase(64 << 20)
            .setLevelCompactionDynamicLevelBytes(true)
            .setAllowFAllocate(false)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2)
            .setTableFormatConfig(
                new BlockBasedTableConfig()
                    .setBlockCache(cache)
                    .setFilterPolicy(filter)
                    .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash));
    db = RocksDB.open(options, folder.toString());
  }

  /** The node has a data directory, and so has loaded the native library already. */
  static Rocks acquire(Path folder) {
    synchronized (OPEN) {
      try {
        Rocks rocks = OPEN.get(folder);
        if (rocks == null) {
          rocks = new Rocks(folder);
          OPEN.put(folder, rocks);
        }
        rocks.users++;
        return rocks;
      } catch (IOException | RocksDBException e) {
        throw new UncheckedIOException(
            new IOException("cannot open the ranges in " + folder + ": " + e.getMessage(), e));
      }
    }
  }

  void release() {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(folder);
        db.close();
        options.close();
        filter.close();
        cache.close();
      }
    }
  }
}
