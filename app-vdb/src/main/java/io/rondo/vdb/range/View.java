package io.rondo.vdb.range;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorted keys and values, to read. */
interface View {
  byte @Nullable [] get(byte[] key);

  Shelf.Cursor scan(Span span);

  /** Returns the row that an entry of an index points to. The entry is from this view's scan. */
  default byte[] rowOf(Map.Entry<byte[], byte[]> indexed) {
    return requireNonNull(get(rowKeyOf(indexed)));
  }

  static int rowKeyStart(Map.Entry<byte[], byte[]> indexed) {
    return new Unpacker(indexed.getValue()).integer();
  }

  static byte[] rowKeyOf(Map.Entry<byte[], byte[]> indexed) {
    return Arrays.copyOfRange(indexed.getKey(), rowKeyStart(indexed), indexed.getKey().length);
  }
}
