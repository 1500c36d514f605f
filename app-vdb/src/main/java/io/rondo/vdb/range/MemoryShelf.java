package io.rondo.vdb.range;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.AbstractMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.h2.index.Cursor;
import org.jspecify.annotations.Nullable;

/** A shelf on the heap. */
final class MemoryShelf implements Shelf {
  @SuppressWarnings("serial") // It is never serialized.
  private static final class Cell extends AbstractMap.SimpleEntry<byte[], byte[]> {
    /** For an entry of an index, the row that it was last found to point to. */
    @Nullable Cell row;

    boolean removed;

    Cell(byte[] key, byte[] value) {
      super(key, value);
    }
  }

  private final NavigableMap<byte[], Cell> cells = new TreeMap<>(Span.ORDER);

  @Override
  public byte @Nullable [] get(byte[] key) {
    Cell cell = cells.get(key);
    return cell == null ? null : cell.getValue();
  }

  /** A descent of the tree for each row would be most of the cost of a scan by an index. */
  @Override
  public byte[] rowOf(Map.Entry<byte[], byte[]> indexed) {
    Cell entry = (Cell) indexed;
    Cell row = entry.row;
    if (row == null || row.removed) {
      row = requireNonNull(cells.get(View.rowKeyOf(entry)));
      entry.row = row;
    }
    return row.getValue();
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    Cell old = value == null ? cells.remove(key) : cells.putIfAbsent(key, new Cell(key, value));
    if (old != null && value != null) {
      old.setValue(value);
    } else if (old != null) {
      old.removed = true;
    }
  }

  @Override
  public Cursor scan(Span span) {
    Iterator<Cell> within = span.within(cells).values().iterator();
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
    byte[][] keys = new byte[cells.size()][];
    byte[][] values = new byte[keys.length][];
    int next = 0;
    for (Cell cell : cells.values()) {
      keys[next] = cell.getKey();
      values[next++] = cell.getValue();
    }
    return sink -> {
      for (int i = 0; i < keys.length; i++) {
        sink.accept(keys[i], values[i]);
      }
    };
  }

  @Override
  public void refill(Frozen filler) throws IOException {
    cells.clear();
    filler.copyTo(this::put);
  }

  @Override
  public void close() {}
}
