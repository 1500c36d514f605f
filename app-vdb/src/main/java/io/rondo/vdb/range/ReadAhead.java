package io.rondo.vdb.range;

import com.google.common.collect.Iterators;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Walks an index, and has the rows that its next entries point to fetched all at once. */
final class ReadAhead implements Shelf.Cursor {
  private static final int FIRST_BATCH = 32;
  private static final int LARGEST_BATCH = 128;

  private final Shelf.Cursor entries;
  private final Consumer<List<byte[]>> prefetch;
  private final Queue<Map.Entry<byte[], byte[]>> ahead = new ArrayDeque<>();
  private int batch = FIRST_BATCH;

  ReadAhead(Shelf.Cursor entries, Consumer<List<byte[]>> prefetch) {
    this.entries = entries;
    this.prefetch = prefetch;
  }

  @Override
  public boolean hasNext() {
    return !ahead.isEmpty() || entries.hasNext();
  }

  @Override
  public Map.Entry<byte[], byte[]> next() {
    if (ahead.isEmpty()) {
      Iterators.addAll(ahead, Iterators.limit(entries, batch));
      prefetch.accept(ahead.stream().map(View::rowKeyOf).toList());
      batch = LARGEST_BATCH;
    }
    return ahead.remove();
  }

  @Override
  public void close() {
    entries.close();
  }
}
