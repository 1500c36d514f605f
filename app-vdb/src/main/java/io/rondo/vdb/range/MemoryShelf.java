package io.rondo.vdb.range;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import org.h2.index.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * A shelf on the heap. Its tree has a node for each leaf of entries, as one for each entry would
 * cost more to descend, to walk and to collect than all else that a write does here.
 */
final class MemoryShelf implements Shelf {
  private static final int LEAF_CELLS = 128;
  private static final int NEAR_CELLS = 4;
  private static final byte[] LEAST_KEY = {};

  @SuppressWarnings("serial") // It is never serialized.
  private static final class Cell extends AbstractMap.SimpleEntry<byte[], byte[]> {
    /** For an entry of an index, the row that it was last found to point to. */
    @Nullable Cell row;

    boolean removed;

    Cell(byte[] key, byte[] value) {
      super(key, value);
    }
  }

  /** The entries from one key up to the next leaf's, in order. */
  private static final class Leaf {
    final byte[] from;
    final List<Cell> cells;

    Leaf(byte[] from, List<Cell> cells) {
      this.from = from;
      this.cells = new ArrayList<>(cells);
    }

    /** Returns the place of a key or, as its complement, where it would go. */
    int search(byte[] key) {
      return search(key, 0, cells.size());
    }

    /**
     * As {@link #search(byte[])}, for a key that is known to belong from {@code low} to before
     * {@code high}.
     */
    int search(byte[] key, int low, int high) {
      while (low < high) {
        int middle = (low + high) >>> 1;
        int order = Span.ORDER.compare(cells.get(middle).getKey(), key);
        if (order == 0) {
          return middle;
        } else if (order < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return ~low;
    }

    boolean encloses(byte[] key, int low, int high) {
      return low <= high
          && Span.ORDER.compare(cells.get(low).getKey(), key) <= 0
          && Span.ORDER.compare(key, cells.get(high).getKey()) <= 0;
    }

    int countBelow(byte[] key) {
      int place = search(key);
      return place < 0 ? ~place : place;
    }
  }

  private final NavigableMap<byte[], Leaf> leaves = new TreeMap<>(Span.ORDER);

  // An insert is checked, looked for and stored, all with one search.
  private byte @Nullable [] sought;
  private Leaf leaf = new Leaf(LEAST_KEY, List.of());
  private int place;

  MemoryShelf() {
    leaves.put(LEAST_KEY, leaf);
  }

  private Leaf leafOf(byte[] key) {
    return requireNonNull(leaves.floorEntry(key)).getValue();
  }

  private @Nullable Cell seek(byte[] key) {
    if (!Arrays.equals(key, sought)) {
      sought = key;
      // Keys that count up, or are loaded in order, come close to the one before.
      int last = place < 0 ? ~place : place;
      int low = Math.max(0, last - NEAR_CELLS);
      int high = Math.min(leaf.cells.size() - 1, last + NEAR_CELLS);
      if (leaf.encloses(key, low, high)) {
        place = leaf.search(key, low, high + 1);
      } else {
        leaf = leafOf(key);
        place = leaf.search(key);
      }
    }
    return place < 0 ? null : leaf.cells.get(place);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Cell cell = seek(key);
    return cell == null ? null : cell.getValue();
  }

  /** A search for each row would be most of the cost of a scan by an index. */
  @Override
  public byte[] rowOf(Map.Entry<byte[], byte[]> indexed) {
    Cell entry = (Cell) indexed;
    Cell row = entry.row;
    if (row == null || row.removed) {
      row = requireNonNull(seek(View.rowKeyOf(entry)));
      entry.row = row;
    }
    return row.getValue();
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    Cell old = seek(key);
    sought = null;
    if (old != null && value != null) {
      old.setValue(value);
    } else if (old != null) {
      old.removed = true;
      leaf.cells.remove(place);
      if (leaf.cells.isEmpty() && leaf.from.length > 0) {
        leaves.remove(leaf.from);
      }
    } else if (value != null) {
      leaf.cells.add(~place, new Cell(key, value));
      if (leaf.cells.size() > LEAF_CELLS) {
        List<Cell> upper = leaf.cells.subList(LEAF_CELLS / 2, leaf.cells.size());
        Leaf next = new Leaf(upper.get(0).getKey(), upper);
        leaves.put(next.from, next);
        upper.clear();
      }
    }
  }

  @Override
  public Cursor scan(Span span) {
    Iterator<Leaf> within =
        Span.ORDER.compare(span.from(), span.to()) < 0
            ? leaves.subMap(leafOf(span.from()).from, span.to()).values().iterator()
            : Collections.emptyIterator();
    return new Cursor() {
      private List<Cell> cells = List.of();
      private int next;
      private int end;

      @Override
      public boolean hasNext() {
        while (next == end && within.hasNext()) {
          Leaf entered = within.next();
          next = end == 0 ? entered.countBelow(span.from()) : 0;
          cells = entered.cells;
          end = within.hasNext() ? cells.size() : entered.countBelow(span.to());
        }
        return next < end;
      }

      @Override
      public Map.Entry<byte[], byte[]> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return cells.get(next++);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Frozen freeze() {
    byte[][] keys = new byte[leaves.values().stream().mapToInt(each -> each.cells.size()).sum()][];
    byte[][] values = new byte[keys.length][];
    int next = 0;
    for (Leaf each : leaves.values()) {
      for (Cell cell : each.cells) {
        keys[next] = cell.getKey();
        values[next++] = cell.getValue();
      }
    }
    return sink -> {
      for (int i = 0; i < keys.length; i++) {
        sink.accept(keys[i], values[i]);
      }
    };
  }

  @Override
  public void refill(Frozen filler) throws IOException {
    sought = null;
    leaves.clear();
    leaf = new Leaf(LEAST_KEY, List.of());
    leaves.put(LEAST_KEY, leaf);
    filler.copyTo(this::put);
  }

  @Override
  public void close() {}
}
