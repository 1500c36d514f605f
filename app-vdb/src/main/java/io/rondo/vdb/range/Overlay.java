package io.rondo.vdb.range;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Entries that stand in for those of another view. An empty one hides its key. */
final class Overlay implements View {
  final NavigableMap<byte[], Optional<byte[]>> entries = new TreeMap<>(Span.ORDER);
  private final View under;

  Overlay(View under) {
    this.under = under;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Optional<byte[]> own = entries.get(key);
    return own == null ? under.get(key) : own.orElse(null);
  }

  @Override
  public Shelf.Cursor scan(Span span) {
    NavigableMap<byte[], Optional<byte[]>> own = span.within(entries);
    return own.isEmpty() ? under.scan(span) : new Merge(own, under.scan(span));
  }

  private static final class Merge extends AbstractIterator<Map.Entry<byte[], byte[]>>
      implements Shelf.Cursor {
    private final Shelf.Cursor cursor;
    private final PeekingIterator<Map.Entry<byte[], Optional<byte[]>>> upper;
    private final PeekingIterator<Map.Entry<byte[], byte[]>> lower;

    Merge(Map<byte[], Optional<byte[]>> own, Shelf.Cursor cursor) {
      this.cursor = cursor;
      upper = Iterators.peekingIterator(own.entrySet().iterator());
      lower = Iterators.peekingIterator(cursor);
    }

    @Override
    protected Map.@Nullable Entry<byte[], byte[]> computeNext() {
      while (upper.hasNext()) {
        int order =
            lower.hasNext()
                ? Span.ORDER.compare(
                    requireNonNull(lower.peek()).getKey(), requireNonNull(upper.peek()).getKey())
                : 1;
        if (order < 0) {
          break;
        } else if (order == 0) {
          lower.next();
        }
        Map.Entry<byte[], Optional<byte[]>> own = requireNonNull(upper.next());
        if (own.getValue().isPresent()) {
          return Map.entry(own.getKey(), own.getValue().get());
        }
      }
      return lower.hasNext() ? lower.next() : endOfData();
    }

    @Override
    public void close() {
      cursor.close();
    }
  }
}
