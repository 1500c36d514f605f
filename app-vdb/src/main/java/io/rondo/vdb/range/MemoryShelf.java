package io.rondo.vdb.range;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.h2.index.Cursor;
import org.jspecify.annotations.Nullable;

/** A shelf on the heap. A descent of its tree misses the cache often, so keys are hashed too. */
final class MemoryShelf implements Shelf {
  /** It is comparable so that keys which were made to collide cannot slow the hash table down. */
  private static final class Key implements Comparable<Key> {
    private final byte[] bytes;

    Key(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public int hashCode() {
      return Hashing.farmHashFingerprint64().hashBytes(bytes).asInt();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int compareTo(Key other) {
      return Span.ORDER.compare(bytes, other.bytes);
    }
  }

  private final NavigableMap<byte[], byte[]> sorted = new TreeMap<>(Span.ORDER);
  private final Map<Key, byte[]> hashed = new HashMap<>();

  @Override
  public byte @Nullable [] get(byte[] key) {
    return hashed.get(new Key(key));
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    if (value == null) {
      sorted.remove(key);
      hashed.remove(new Key(key));
    } else {
      sorted.put(key, value);
      hashed.put(new Key(key), value);
    }
  }

  @Override
  public Cursor scan(Span span) {
    Iterator<Map.Entry<byte[], byte[]>> within = span.within(sorted).entrySet().iterator();
    return new Cursor() {
      @Override
      public boolean hasNext() {
        return within.hasNext();
      }

      @Override
      public Map.Entry<byte[], byte[]> next() {
        return within.next();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Frozen freeze() {
    byte[][] keys = sorted.keySet().toArray(byte[][]::new);
    byte[][] values = sorted.values().toArray(byte[][]::new);
    return sink -> {
      for (int i = 0; i < keys.length; i++) {
        sink.accept(keys[i], values[i]);
      }
    };
  }

  @Override
  public void refill(Frozen filler) throws IOException {
    sorted.clear();
    hashed.clear();
    filler.copyTo(this::put);
  }

  @Override
  public void close() {}
}
