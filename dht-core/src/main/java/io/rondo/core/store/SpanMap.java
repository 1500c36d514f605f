package io.rondo.core.store;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Gives every position a value, and keeps neighbouring equal values as one piece. */
final class SpanMap<V> {

  /** A span whose positions all have one value. */
  record Piece<V>(Span span, V value) {}

  /** In order, and with no gap. */
  private final List<Piece<V>> pieces = new ArrayList<>(1);

  SpanMap(V everywhere) {
    pieces.add(new Piece<>(Span.ALL, everywhere));
  }

  V get(long position) {
    return pieceAt(position).value();
  }

  /** Returns the whole piece that {@code position} is in. */
  Piece<V> pieceAt(long position) {
    return pieces.get(indexOf(position));
  }

  /** Returns the pieces that make up {@code span}, cut to fit it. */
  List<Piece<V>> pieces(Span span) {
    int first = indexOf(span.first());
    int last = indexOf(span.upTo());
    List<Piece<V>> found = new ArrayList<>(last - first + 1);
    for (int i = first; i <= last; i++) {
      found.add(new Piece<>(pieces.get(i).span().within(span), pieces.get(i).value()));
    }
    return found;
  }

  boolean allMatch(Span span, Predicate<V> test) {
    for (int i = indexOf(span.first()), last = indexOf(span.upTo()); i <= last; i++) {
      if (!test.test(pieces.get(i).value())) {
        return false;
      }
    }
    return true;
  }

  void put(Span span, V value) {
    // The pieces that hold the positions just outside the span are cut, or joined to it.
    int first = indexOf(span.after());
    int last = indexOf(LongMath.saturatedAdd(span.upTo(), 1));
    Piece<V> left = pieces.get(first);
    Piece<V> right = pieces.get(last);
    long after = left.value().equals(value) ? left.span().after() : span.after();
    long upTo = right.value().equals(value) ? right.span().upTo() : span.upTo();
    List<Piece<V>> replaced = pieces.subList(first, last + 1);
    replaced.clear();
    if (left.span().after() < after) {
      replaced.add(new Piece<>(new Span(left.span().after(), after), left.value()));
    }
    replaced.add(new Piece<>(new Span(after, upTo), value));
    if (upTo < right.span().upTo()) {
      replaced.add(new Piece<>(new Span(upTo, right.span().upTo()), right.value()));
    }
  }

  private int indexOf(long position) {
    int low = 0;
    for (int high = pieces.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (pieces.get(middle).span().upTo() < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Changes every value in {@code span}, and says whether any came out different. */
  @CanIgnoreReturnValue
  boolean update(Span span, UnaryOperator<V> change) {
    boolean changed = false;
    for (Piece<V> piece : pieces(span)) {
      V value = change.apply(piece.value());
      if (!value.equals(piece.value())) {
        put(piece.span(), value);
        changed = true;
      }
    }
    return changed;
  }

  int size() {
    return pieces.size();
  }
}
