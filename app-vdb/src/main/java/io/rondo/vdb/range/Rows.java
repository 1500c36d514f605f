package io.rondo.vdb.range;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A replica's rows and the entries of its indexes. An entry's key is its slot, the indexed values
 * and the row's key; its value says where the last starts.
 */
final class Rows {
  private static final byte[] TOTALS = {-1, 'm'};

  /** Takes a row, and says whether to go on. */
  interface Visitor {
    boolean visit(byte[] key, int rowKeyStart, byte[] row);
  }

  final PinnedShelf shelf;
  private final RowLogic logic;
  Shape shape = Shape.BLANK;

  /** Grows with every write, and with every promise of one. */
  long version;

  long count;
  long bytes;

  Rows(Shelf shelf, RowLogic logic) {
    this.shelf = new PinnedShelf(shelf);
    this.logic = logic;
  }

  void load() {
    byte[] stored = shelf.get(Shape.KEY);
    shape = stored == null ? Shape.BLANK : Shape.read(stored);
    byte[] totals = shelf.get(TOTALS);
    Unpacker in = new Unpacker(totals == null ? new byte[] {1, 1, 1} : totals);
    version = in.number();
    count = in.number();
    bytes = in.number();
  }

  void saveTotals() {
    shelf.put(TOTALS, new Packer().number(version).number(count).number(bytes).done());
  }

  /** Visits the rows that the keys in {@code span} are of, or point to. */
  static void visit(View view, Span span, Visitor visitor) {
    boolean direct = span.isOfRows();
    if (direct && span.isPoint()) {
      byte[] row = view.get(span.from());
      if (row != null) {
        visitor.visit(span.from(), 0, row);
      }
      return;
    }
    try (Shelf.Cursor cursor = view.scan(span)) {
      for (boolean more = true; more && cursor.hasNext(); ) {
        Map.Entry<byte[], byte[]> entry = cursor.next();
        more =
            direct
                ? visitor.visit(entry.getKey(), 0, entry.getValue())
                : visitor.visit(entry.getKey(), View.rowKeyStart(entry), view.rowOf(entry));
      }
    }
  }

  boolean holdAll(List<Check> checks) {
    if (checks.size() > 1) {
      shelf.prefetch(
          checks.stream()
              .filter(check -> check.version() != version && check.span().isPoint())
              .map(check -> check.span().from())
              .toList());
    }
    for (Check check : checks) {
      if (!holds(check)) {
        return false;
      }
    }
    return true;
  }

  boolean holds(Check check) {
    if (check.version() == version || check.digest() == Check.NO_DIGEST) {
      return check.version() == version;
    }
    long[] digest = {0};
    visit(
        shelf,
        check.span(),
        (key, start, row) -> {
          digest[0] = Check.digest(digest[0], key, row);
          return check.digest() != 0;
        });
    return digest[0] == check.digest();
  }

  /** Refuses a write that could not be applied, before anything is changed. */
  void vet(Write write) {
    byte[] value = write.value();
    if (Arrays.equals(write.key(), Shape.KEY) && value != null) {
      checkArgument(
          Shape.read(value).indexes().keySet().stream().allMatch(slot -> slot > 0 && slot < 0x7fff),
          "an index has no such slot");
      return;
    }
    checkArgument(
        write.key().length > 2 && write.key()[0] == 0 && write.key()[1] == 0,
        "no row has this key");
    entriesOf(write.key(), value, entry -> {});
  }

  /** Adds every key whose readers {@code write} would disturb. */
  void touchedBy(Write write, Set<byte[]> keys) {
    keys.add(write.key());
    if (!shape.indexes().isEmpty() && !Arrays.equals(write.key(), Shape.KEY)) {
      entriesOf(write.key(), shelf.get(write.key()), keys::add);
      entriesOf(write.key(), write.value(), keys::add);
    }
  }

  /** Says that these writes are about to be applied. */
  void expect(List<Write> writes) {
    shelf.prefetch(Lists.transform(writes, Write::key));
  }

  void apply(Write write) {
    byte[] key = write.key();
    byte[] row = write.value();
    if (Arrays.equals(key, Shape.KEY)) {
      reshape(Shape.read(requireNonNull(row)));
      return;
    }
    byte[] old = shelf.get(key);
    if (old != null) {
      count--;
      bytes -= key.length + old.length;
    }
    if (row != null) {
      count++;
      bytes += key.length + row.length;
    }
    shelf.put(key, row);
    for (Map.Entry<Integer, List<Integer>> index : shape.indexes().entrySet()) {
      byte[] before = old == null ? null : entryOf(index, key, old);
      byte[] after = row == null ? null : entryOf(index, key, row);
      if (!Arrays.equals(before, after)) {
        if (before != null) {
          removeEntry(before);
        }
        if (after != null) {
          addEntry(after, key.length);
        }
      }
    }
  }

  private void reshape(Shape next) {
    Shape old = shape;
    shape = next;
    shelf.put(Shape.KEY, next.toBytes());
    if (next.equals(Shape.RETIRED)) {
      return;
    }
    for (int slot : Sets.difference(old.indexes().keySet(), next.indexes().keySet())) {
      List<byte[]> entries = new ArrayList<>();
      try (Shelf.Cursor cursor = shelf.scan(Span.startingWith(Span.slot(slot)))) {
        cursor.forEachRemaining(entry -> entries.add(entry.getKey()));
      }
      entries.forEach(this::removeEntry);
    }
    for (Map.Entry<Integer, List<Integer>> index : next.indexes().entrySet()) {
      if (!old.indexes().containsKey(index.getKey())) {
        List<Map.Entry<byte[], Integer>> entries = new ArrayList<>();
        visit(
            shelf,
            Span.ROWS,
            (key, start, row) -> entries.add(Map.entry(entryOf(index, key, row), key.length)));
        entries.forEach(entry -> addEntry(entry.getKey(), entry.getValue()));
      }
    }
  }

  private void addEntry(byte[] entry, int rowKeyLength) {
    shelf.put(entry, new Packer().number(entry.length - rowKeyLength).done());
    bytes += entry.length;
  }

  private void removeEntry(byte[] entry) {
    shelf.put(entry, null);
    bytes -= entry.length;
  }

  private void entriesOf(byte[] key, byte @Nullable [] row, Consumer<byte[]> each) {
    if (row != null) {
      shape.indexes().entrySet().forEach(index -> each.accept(entryOf(index, key, row)));
    }
  }

  private byte[] entryOf(Map.Entry<Integer, List<Integer>> index, byte[] key, byte[] row) {
    return Bytes.concat(Span.slot(index.getKey()), logic.keyOf(row, index.getValue()), key);
  }
}
