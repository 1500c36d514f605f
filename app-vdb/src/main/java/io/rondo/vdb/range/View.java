package io.rondo.vdb.range;

import org.jspecify.annotations.Nullable;

/** Sorted keys and values, to read. */
interface View {
  byte @Nullable [] get(byte[] key);

  Shelf.Cursor scan(Span span);
}
