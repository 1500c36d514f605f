package io.rondo.vdb.h2;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Bytes;
import io.rondo.vdb.cluster.Entry;
import io.rondo.vdb.cluster.Layout;
import io.rondo.vdb.cluster.Measures;
import io.rondo.vdb.range.Span;
import io.rondo.vdb.range.Write;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * One statement's reads of a table's committed rows. H2 joins by looking rows up one at a time, so
 * lookups by key are fetched ahead in batches, and a table that is sought often is fetched whole.
 */
final class Stored {
  private static final int LOOKUP_BATCH = 512;
  private static final int ROWS_WORTH_A_ROUND_TRIP = 100;
  private static final int FREE_TRIPS = 3;
  private static final long MAX_COPY_BYTES = Runtime.getRuntime().maxMemory() / 100;

  private final RemoteTable table;
  private final Layout layout;
  private final Work work;
  private final TypeInfo[] types;
  private final NavigableMap<byte[], Write> fetched = new TreeMap<>(Span.ORDER);
  private @Nullable RowSet copy;
  private boolean tooLarge;
  private long trips;

  Stored(RemoteTable table, Layout layout, Work work) {
    this.table = table;
    this.layout = layout;
    this.work = work;
    types = table.types();
  }

  /** Returns the slot whose keys start with these columns, or -1 while an index is being added. */
  static int slotOf(Layout layout, List<Integer> columns) {
    if (Collections.indexOfSubList(layout.key(), columns) == 0) {
      return 0;
    }
    for (Map.Entry<Integer, List<Integer>> index : layout.shape().indexes().entrySet()) {
      if (index.getValue().equals(columns)) {
        return index.getKey();
      }
    }
    return -1;
  }

  Iterator<Row> find(RemoteIndex index, Bounds bounds) {
    if (copy != null) {
      return copy.find(index.ids, bounds).iterator();
    }
    int slot = slotOf(layout, index.ids);
    boolean point = slot == 0 && bounds.fixed() > 0 && bounds.fixed() == layout.key().size();
    byte[] key = Bytes.concat(Span.slot(0), bounds.from());
    Write known = point ? fetched.get(key) : null;
    if (known != null) {
      return rowsOf(key, known.value());
    }
    boolean whole = slot < 0 || bounds.isAll();
    if (isWorthCopying(whole, point)) {
      copy = fetchAll();
      return find(index, bounds);
    }
    if (point) {
      return rowsOf(key, get(index, key));
    }
    byte[] condition = index.conditions().map(c -> c.forRanges(work.codec)).orElse(null);
    Iterator<Row> rows =
        Iterators.transform(
            work.transaction.scan(layout, whole ? Span.ROWS : bounds.in(slot), condition),
            this::decode);
    return slot >= 0 ? rows : Iterators.filter(rows, row -> isWithin(row, index, bounds));
  }

  private static boolean isWithin(Row row, RemoteIndex index, Bounds bounds) {
    byte[] key = Keys.of(Span.slot(0), row.getValueList(), index.ids);
    Span span = bounds.in(0);
    return Span.ORDER.compare(span.from(), key) <= 0 && Span.ORDER.compare(key, span.to()) < 0;
  }

  private boolean isWorthCopying(boolean whole, boolean point) {
    trips += point ? 1 : whole ? FREE_TRIPS : 2;
    if (trips <= FREE_TRIPS || tooLarge) {
      return false;
    }
    if (!whole && trips <= 4 * FREE_TRIPS) {
      return false;
    }
    Measures.Size size = work.cluster.measures().guess(layout);
    tooLarge = size.bytes() > MAX_COPY_BYTES;
    return !tooLarge && (whole || trips * ROWS_WORTH_A_ROUND_TRIP > size.rows());
  }

  private @Nullable RowSet fetchAll() {
    RowSet all = new RowSet(layout.key());
    long bytes = 0;
    for (Iterator<Entry> entries = work.transaction.scan(layout, Span.ROWS, null);
        entries.hasNext(); ) {
      Entry entry = entries.next();
      all.put(entry.key(), decode(entry));
      bytes += entry.key().length + entry.row().length;
      if (bytes > MAX_COPY_BYTES) {
        tooLarge = true;
        return null;
      }
    }
    return all;
  }

  private byte @Nullable [] get(RemoteIndex index, byte[] key) {
    if (work.locking) {
      work.transaction.lock(layout, key);
    }
    List<byte[]> upcoming =
        trips < 2
            ? List.of()
            : index
                .conditions()
                .map(c -> c.upcomingKeys(layout.key(), LOOKUP_BATCH))
                .orElse(List.of());
    if (upcoming.isEmpty()) {
      return work.transaction.get(layout, key);
    }
    Set<byte[]> keys = new TreeSet<>(Span.ORDER);
    keys.add(key);
    keys.addAll(upcoming);
    fetched.clear();
    work.transaction.getAll(layout, keys).forEach(row -> fetched.put(row.key(), row));
    Write found = fetched.get(key);
    return found == null ? work.transaction.get(layout, key) : found.value();
  }

  private Iterator<Row> rowsOf(byte[] key, byte @Nullable [] row) {
    return row == null
        ? Collections.emptyIterator()
        : List.of(decode(new Entry(key, 0, row, true))).iterator();
  }

  private Row decode(Entry entry) {
    Row row = table.createRow(work.codec.decode(entry.row(), types), SearchRow.MEMORY_CALCULATE);
    row.setKey(
        layout.key().isEmpty() ? Keys.numberOf(entry.key()) : Access.numberOf(entry.rowKey()));
    return row;
  }
}
