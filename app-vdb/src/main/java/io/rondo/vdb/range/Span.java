package io.rondo.vdb.range;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Shorts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;

/**
 * The keys from one up to, but without, another. A key starts with two bytes that name its slot: 0
 * for rows, and a higher one for each index.
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Span(byte[] from, byte[] to) {
  /** The order of keys. */
  public static final Comparator<byte[]> ORDER = Arrays::compareUnsigned;

  /** All rows. */
  public static final Span ROWS = startingWith(slot(0));

  /** Returns how the keys of a slot start. */
  public static byte[] slot(int slot) {
    return Shorts.toByteArray((short) slot);
  }

  /** Returns the span of just this key. */
  public static Span of(byte[] key) {
    return new Span(key, after(key));
  }

  /** Returns the first key after this one. */
  public static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Returns the keys that start with {@code prefix}, which is not all ones. */
  public static Span startingWith(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == -1) {
      last--;
    }
    byte[] to = Arrays.copyOf(prefix, last + 1);
    to[last]++;
    return new Span(prefix, to);
  }

  /** Returns where among a table's ranges the row of this key lies, from 0 to below 2^32. */
  public static long hashOf(byte[] rowKey) {
    return Hashing.farmHashFingerprint64().hashBytes(rowKey).asLong() >>> Integer.SIZE;
  }

  /** Reads a span. */
  public static Span read(Unpacker in) {
    byte[] from = in.bytes();
    byte[] to = in.optional();
    return to == null ? of(from) : new Span(from, to);
  }

  /** Writes the span. */
  public void write(Packer out) {
    out.bytes(from).bytes(isPoint() ? null : to);
  }

  /** Says whether it has exactly one key. */
  public boolean isPoint() {
    return to.length == from.length + 1
        && to[from.length] == 0
        && Arrays.equals(from, 0, from.length, to, 0, from.length);
  }

  /** Returns the part of {@code map} that lies within. */
  public <V> NavigableMap<byte[], V> within(NavigableMap<byte[], V> map) {
    return map.subMap(from, true, ORDER.compare(from, to) < 0 ? to : from, false);
  }

  boolean isOfRows() {
    return ORDER.compare(from, ROWS.to) < 0;
  }

  boolean isOfIndex() {
    return !isOfRows() && from[0] >= 0;
  }

  boolean meets(NavigableSet<byte[]> keys) {
    byte[] first = keys.ceiling(from);
    return first != null && ORDER.compare(first, to) < 0;
  }
}
