package io.rondo.vdb.range;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.h2.index.Cursor;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * A shelf in RocksDB, under a prefix of its own. Changes gather on the heap, and are written with
 * the index of the log that they reach; that index is the value of the bare prefix.
 */
final class DiskShelf implements Shelf {
  private static final int REFILL_BATCH_BYTES = 1 << 20;
  private static final int LEAST_PREFETCH = 8;
  private static final Span EVERYTHING = new Span(new byte[1], new byte[] {-1, -1});

  private final Rocks rocks;
  private final RocksDB db;
  private final byte[] prefix;
  private final Overlay unwritten = new Overlay(new Written());
  private final ReadOptions reading = new ReadOptions();
  private final WriteOptions writing = new WriteOptions();
  private List<byte[]> fetchedKeys = List.of();
  private List<byte[]> fetchedValues = List.of();
  private int nextFetched;

  DiskShelf(Path folder, String storageName) {
    rocks = Rocks.acquire(folder);
    db = rocks.db;
    prefix = HexFormat.of().parseHex(storageName);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return unwritten.get(key);
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    unwritten.entries.put(key, Optional.ofNullable(value));
  }

  @Override
  public void prefetch(List<byte[]> keys) {
    if (keys.size() < LEAST_PREFETCH) {
      return;
    }
    try {
      List<byte[]> values =
          db.multiGetAsList(reading, keys.stream().map(key -> Bytes.concat(prefix, key)).toList());
      fetchedKeys = keys;
      fetchedValues = values;
      nextFetched = 0;
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public Cursor scan(Span span) {
    Cursor entries = unwritten.scan(span);
    return span.isOfIndex() ? new ReadAhead(entries, this::prefetch) : entries;
  }

  @Override
  public Frozen freeze() {
    Walk walk = new Walk(EVERYTHING);
    return new Frozen() {
      @Override
      public void copyTo(Sink sink) throws IOException {
        for (walk.rewind(); walk.hasNext(); ) {
          Map.Entry<byte[], byte[]> entry = walk.next();
          sink.accept(entry.getKey(), entry.getValue());
        }
      }

      @Override
      public void release() {
        walk.close();
      }
    };
  }

  @Override
  public void refill(Frozen filler) throws IOException {
    erase(false);
    try (WriteBatch chunk = new WriteBatch()) {
      filler.copyTo(
          (key, value) -> {
            try {
              chunk.put(Bytes.concat(prefix, key), value);
              if (chunk.getDataSize() > REFILL_BATCH_BYTES) {
                db.write(writing, chunk);
                chunk.clear();
              }
            } catch (RocksDBException e) {
              throw failure(e);
            }
          });
      db.write(writing, chunk);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  long appliedIndex() {
    byte[] index = get(new byte[0]);
    return index == null ? 0 : Longs.fromByteArray(index);
  }

  void commit(long index) {
    put(new byte[0], Longs.toByteArray(index));
    try (WriteBatch batch = new WriteBatch()) {
      for (Map.Entry<byte[], Optional<byte[]>> change : unwritten.entries.entrySet()) {
        byte[] key = Bytes.concat(prefix, change.getKey());
        if (change.getValue().isPresent()) {
          batch.put(key, change.getValue().get());
        } else {
          batch.delete(key);
        }
      }
      db.write(writing, batch);
      forget();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  private void forget() {
    unwritten.entries.clear();
    fetchedKeys = List.of();
    fetchedValues = List.of();
    nextFetched = 0;
  }

  void sync() {
    try {
      db.syncWal();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** Deletes everything, the index included, and frees the space now if it is worth it. */
  void erase(boolean compact) {
    byte[] end = Bytes.concat(prefix, EVERYTHING.to());
    try {
      forget();
      db.deleteRange(prefix, end);
      if (compact) {
        db.compactRange(prefix, end);
      }
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    reading.close();
    writing.close();
    rocks.release();
  }

  private static UncheckedIOException failure(RocksDBException e) {
    return new UncheckedIOException(new IOException("a range's disk failed: " + e.getMessage(), e));
  }

  /** What is in RocksDB. */
  private final class Written implements View {
    @Override
    public byte @Nullable [] get(byte[] key) {
      int end = Math.min(fetchedKeys.size(), nextFetched + LEAST_PREFETCH);
      for (int i = nextFetched; i < end; i++) {
        if (Arrays.equals(key, fetchedKeys.get(i))) {
          nextFetched = i + 1;
          return fetchedValues.get(i);
        }
      }
      try {
        return db.get(reading, Bytes.concat(prefix, key));
      } catch (RocksDBException e) {
        throw failure(e);
      }
    }

    @Override
    public Cursor scan(Span span) {
      return new Walk(span);
    }
  }

  private final class Walk implements Cursor {
    private final byte[] from;
    private final byte[] to;
    private final Slice bound;
    private final ReadOptions options = new ReadOptions();
    private final RocksIterator iterator;
    private byte @Nullable [] key;

    Walk(Span span) {
      from = Bytes.concat(prefix, span.from());
      to = Bytes.concat(prefix, span.to());
      bound = new Slice(to);
      iterator = db.newIterator(options.setIterateUpperBound(bound));
      rewind();
    }

    void rewind() {
      iterator.seek(from);
      arrive();
    }

    private void arrive() {
      if (iterator.isValid()) {
        key = iterator.key();
        return;
      }
      key = null;
      try {
        iterator.status();
      } catch (RocksDBException e) {
        throw failure(e);
      }
    }

    @Override
    public boolean hasNext() {
      return key != null && Span.ORDER.compare(key, to) < 0;
    }

    @Override
    public Map.Entry<byte[], byte[]> next() {
      byte[] whole = requireNonNull(key);
      Map.Entry<byte[], byte[]> entry =
          Map.entry(Arrays.copyOfRange(whole, prefix.length, whole.length), iterator.value());
      iterator.next();
      arrive();
      return entry;
    }

    @Override
    public void close() {
      iterator.close();
      options.close();
      bound.close();
    }
  }
}
