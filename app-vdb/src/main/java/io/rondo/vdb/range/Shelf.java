package io.rondo.vdb.range;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sorted keys and values of one replica. */
interface Shelf extends View {
  /** Walks entries in order. The shelf must not change meanwhile. */
  interface Cursor extends Iterator<Map.Entry<byte[], byte[]>>, AutoCloseable {
    @Override
    void close();
  }

  /** Takes entries. */
  interface Sink {
    void accept(byte[] key, byte[] value) throws IOException;
  }

  /** All entries at one instant, for another thread to read. */
  interface Frozen {
    void copyTo(Sink sink) throws IOException;

    default void release() {}
  }

  /** Says that these keys are about to be read, which may be cheaper for all at once. */
  default void prefetch(List<byte[]> keys) {}

  /** Stores a value, or with null deletes it. */
  void put(byte[] key, byte @Nullable [] value);

  Frozen freeze();

  /** Deletes everything, and has {@code filler} put what replaces it. */
  void refill(Frozen filler) throws IOException;

  void close();
}
