package io.rondo.core.node.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.node.disk.ValueLog.Pointer;
import io.rondo.core.store.Digest;
import io.rondo.core.store.Engine;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Index;
import io.rondo.core.store.Journal;
import io.rondo.core.store.Key;
import io.rondo.core.store.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Entries in RocksDB, with an {@link Index} of them on the heap for digests.
 *
 * <pre>
 * 'e' position:8 key       an entry, or a pointer to a large one in the {@link ValueLog};
 *                          the position's sign bit is flipped, so that bytes sort as longs do
 * 'j' book:8 page:8        a page of the journal
 * 's' name                 a piece of bookkeeping
 * 'x' position:8 key       an entry that was set aside
 * </pre>
 */
final class RocksEngine implements Engine, AutoCloseable {
  private static final byte ENTRY = 'e';
  private static final byte PAGE = 'j';
  private static final byte STATE = 's';
  private static final byte SET_ASIDE = 'x';

  private static final int LARGE_BYTES = 32 << 10;
  private static final int SEGMENT_BYTES = 32 << 20;
  private static final int BATCH_READ_BYTES = 16 << 20;

  private interface Action<T> {
    T run() throws RocksDBException, IOException;
  }

  private interface Step {
    void run() throws RocksDBException, IOException;
  }

  /**
   * What the batch does to a key: it stores {@code stored} for the entry, or deletes if both are
   * null.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Change(@Nullable Entry entry, byte @Nullable [] stored) {}

  private final Path path;
  private final Index index = new Index(false);
  private final Journal journal = new Pages();

  /** Native objects, to be closed last to first. */
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  private final RocksDB db;
  private final ValueLog values;
  private final WriteBatch batch;
  private final WriteOptions buffered;
  private final ReadOptions sweeping;

  /** What the batch holds, so that it can be read back before it is written. */
  private final Map<ByteBuffer, Change> unwritten = new HashMap<>();

  private boolean unsynced;
  private long bytesRead;

  /**
   * Opens the database and reads it through once, which builds the index and checks every checksum.
   */
  RocksEngine(Path path) {
    this(path, SEGMENT_BYTES);
  }

  RocksEngine(Path path, int segmentBytes) {
    this.path = path;
    RocksLibrary.load();
    try {
      Options options = own(options(own(new LRUCache(64 << 20))));
      db = own(attempt(() -> RocksDB.open(options, path.toString())));
      batch = own(new WriteBatch());
      buffered = own(new WriteOptions());
      sweeping = own(new ReadOptions().setFillCache(false));
      values = own(attempt(() -> new ValueLog(path, segmentBytes)));
      scanStored(
          Span.ALL,
          stored -> {
            index.put(entryOf(stored), null);
            Optional.ofNullable(Pointer.in(stored)).ifPresent(values::retain);
            return true;
          });
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private static Options options(LRUCache cache) {
    return new Options()
        .setCreateIfMissing(true)
        .setTableFormatConfig(new BlockBasedTableConfig().setBlockCache(cache))
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setWriteBufferSize(32 << 20)
        .setMemtablePrefixBloomSizeRatio(0.02)
        .setMemtableWholeKeyFiltering(true)
        // Large pages are not written again at each compaction.
        .setEnableBlobFiles(true)
        .setMinBlobSize(LARGE_BYTES)
        .setEnableBlobGarbageCollection(true)
        // The default would quietly drop all that follows a damaged record, acknowledged or not.
        .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setKeepLogFileNum(4);
  }

  private <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  @Override
  public @Nullable Entry get(Key key) {
    if (!index.contains(key.position())) {
      return null;
    }
    byte[] stored = storedKey(ENTRY, key);
    Change recent = unwritten.get(ByteBuffer.wrap(stored));
    if (recent != null) {
      return recent.entry();
    }
    byte[] bytes = attempt(() -> db.get(stored));
    return bytes == null ? null : entryOf(bytes);
  }

  private Entry entryOf(byte[] stored) {
    Pointer pointer = Pointer.in(stored);
    byte[] bytes = pointer == null ? stored : attempt(() -> values.read(pointer));
    bytesRead += bytes.length;
    return new Entry(bytes);
  }

  @Override
  public void put(Entry entry, @Nullable Entry replaced) {
    index.put(entry, replaced);
    replace(storedKey(ENTRY, entry.key()), replaced, entry);
  }

  @Override
  public void remove(Entry entry) {
    index.remove(entry);
    replace(storedKey(ENTRY, entry.key()), entry, null);
  }

  private void replace(byte[] key, @Nullable Entry old, @Nullable Entry next) {
    if (old != null && isLarge(old)) {
      pointerOf(key).ifPresent(values::release);
    }
    byte[] stored =
        next == null
            ? null
            : isLarge(next)
                ? attempt(() -> values.append(key, next.bytes())).toBytes()
                : next.bytes();
    unwritten.put(ByteBuffer.wrap(key), new Change(next, stored));
    stage(key, stored);
  }

  private static boolean isLarge(Entry entry) {
    return entry.bytes().length >= LARGE_BYTES;
  }

  private Optional<Pointer> pointerOf(byte[] key) {
    Change recent = unwritten.get(ByteBuffer.wrap(key));
    return Optional.ofNullable(
        Pointer.in(recent != null ? recent.stored() : attempt(() -> db.get(key))));
  }

  private void moveIfAt(byte[] key, long segment, int offset) throws IOException {
    Pointer pointer = pointerOf(key).orElse(null);
    if (pointer != null && pointer.segment() == segment && pointer.offset() == offset) {
      Entry entry = new Entry(values.read(pointer));
      replace(key, entry, entry);
    }
  }

  @Override
  public void setAside(Entry entry) {
    stage(storedKey(SET_ASIDE, entry.key()), entry.bytes());
    remove(entry);
  }

  @Override
  public Digest digest(Span span) {
    return index.digest(span);
  }

  @Override
  public Set<Long> nonces(Span span, int limit) {
    return index.nonces(span, limit);
  }

  @Override
  public void scan(Span span, Predicate<Entry> visitor) {
    scanStored(span, stored -> visitor.test(entryOf(stored)));
  }

  private void scanStored(Span span, Predicate<byte[]> visitor) {
    write();
    try (RocksIterator cursor = db.newIterator(sweeping)) {
      cursor.seek(storedKey(ENTRY, new Key(span.first(), new byte[0])));
      for (; cursor.isValid(); cursor.next()) {
        ByteBuffer key = ByteBuffer.wrap(cursor.key());
        if (key.get() != ENTRY
            || (key.getLong() ^ Long.MIN_VALUE) > span.upTo()
            || !visitor.test(cursor.value())) {
          return;
        }
      }
      cursor.status();
    } catch (RocksDBException e) {
      throw explain(e);
    }
  }

  @Override
  public void saveState(String name, Supplier<byte[]> state) {
    stage(stateKey(name), state.get());
  }

  @Override
  public byte @Nullable [] loadState(String name) {
    write();
    return attempt(() -> db.get(stateKey(name)));
  }

  @Override
  public Journal journal() {
    return journal;
  }

  private final class Pages implements Journal {
    /** Reads grow slower with each deleted range, so short ones are deleted page by page. */
    private static final int SHORT_RANGE = 16;

    @Override
    public void put(long book, long page, byte[] bytes) {
      stage(key(book, page), bytes);
    }

    @Override
    public byte @Nullable [] get(long book, long page) {
      write();
      return attempt(() -> db.get(sweeping, key(book, page)));
    }

    @Override
    public void delete(long book, long first, long end) {
      if (end - first <= SHORT_RANGE) {
        LongStream.range(first, end).forEach(page -> stage(key(book, page), null));
        return;
      }
      try {
        batch.deleteRange(key(book, first), key(book, end));
      } catch (RocksDBException e) {
        throw explain(e);
      }
    }

    @Override
    public void read(long book, long first, Reader reader) {
      write();
      try (org.rocksdb.Slice end = new org.rocksdb.Slice(key(book, Long.MAX_VALUE));
          ReadOptions bounded = new ReadOptions(sweeping).setIterateUpperBound(end);
          RocksIterator cursor = db.newIterator(bounded)) {
        for (cursor.seek(key(book, first)); cursor.isValid(); cursor.next()) {
          reader.accept(ByteBuffer.wrap(cursor.key()).getLong(1 + Long.BYTES), cursor.value());
        }
        cursor.status();
      } catch (RocksDBException e) {
        throw explain(e);
      }
    }

    private static byte[] key(long book, long page) {
      return ByteBuffer.allocate(1 + 2 * Long.BYTES).put(PAGE).putLong(book).putLong(page).array();
    }
  }

  @Override
  public boolean hasReadMuch() {
    return bytesRead > BATCH_READ_BYTES;
  }

  @Override
  public void commit() {
    bytesRead = 0;
    perform(() -> values.compact(this::moveIfAt));
    write();
    if (unsynced) {
      perform(db::syncWal);
      unsynced = false;
      perform(values::deleteDead);
    }
  }

  /** Makes a consistent copy in a new directory, by hard links where it can. */
  void copyTo(Path target) {
    commit();
    try (org.rocksdb.Checkpoint checkpoint = org.rocksdb.Checkpoint.create(db)) {
      perform(() -> checkpoint.createCheckpoint(target.toString()));
    }
    perform(() -> values.copyTo(target));
  }

  private void stage(byte[] key, byte @Nullable [] value) {
    try {
      if (value == null) {
        batch.delete(key);
      } else {
        batch.put(key, value);
      }
    } catch (RocksDBException e) {
      throw explain(e);
    }
  }

  private void write() {
    if (batch.count() > 0) {
      perform(values::sync);
      perform(() -> db.write(buffered, batch));
      batch.clear();
      unwritten.clear();
      unsynced = true;
    }
  }

  private static byte[] storedKey(byte kind, Key key) {
    return ByteBuffer.allocate(1 + Long.BYTES + key.bytes().length)
        .put(kind)
        .putLong(key.position() ^ Long.MIN_VALUE)
        .put(key.bytes())
        .array();
  }

  private static byte[] stateKey(String name) {
    return ((char) STATE + name).getBytes(UTF_8);
  }

  private <T> T attempt(Action<T> action) {
    try {
      return action.run();
    } catch (RocksDBException e) {
      throw explain(e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot use " + path + ": " + e, e);
    }
  }

  private void perform(Step step) {
    var unused =
        attempt(
            () -> {
              step.run();
              return true;
            });
  }

  private UncheckedIOException explain(RocksDBException e) {
    return e.getStatus() != null && e.getStatus().getCode() == org.rocksdb.Status.Code.Corruption
        ? new DamagedException(path + " is damaged: " + e.getMessage(), new IOException(e))
        : new UncheckedIOException(
            "cannot use " + path + ": " + e.getMessage(), new IOException(e));
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException("cannot close " + path, e);
      }
    }
  }
}
