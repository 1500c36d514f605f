package io.rondo.core.store;

import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node's {@link Holding} of every range. Each change is queued for storage as it is made. */
final class Holdings {

  private record Snapshot(List<SpanMap.Piece<Holding>> pieces) {}

  /** After a restart from disk the others are probably restarting too. */
  private static final Duration RESTART = Duration.ofSeconds(30);

  private final Saved<Snapshot> saved;
  private final Loop loop;
  private final long restartOverNanos;
  private final Peer self;

  private final Storage storage;
  private final SpanMap<Holding> map = new SpanMap<>(Holding.NOTHING);
  private final List<Runnable> listeners = new ArrayList<>();

  /** Later views that were heard of and are contested. To forget one is to have lost a message. */
  private final SpanMap<Optional<View>> rivals = new SpanMap<>(Optional.empty());

  Holdings(Peer self, Loop loop, Storage storage) {
    this.loop = loop;
    this.self = self;

    this.storage = storage;
    saved = new Saved<>(storage, "holdings", Snapshot.class);
    for (SpanMap.Piece<Holding> piece : saved.load().map(Snapshot::pieces).orElse(List.of())) {
      // A restored backup is another incarnation: it may have missed votes, so it no longer counts.
      View view = piece.value().view();
      map.put(
          piece.span(),
          view != null && view.includes(self) ? piece.value() : piece.value().retired(self));
    }
    boolean fresh = allMatch(Span.ALL, held -> held.view() == null || held.isFromBackupOf(self));
    restartOverNanos = loop.nanoTime() + (fresh ? 0 : RESTART.toNanos());
  }

  boolean hasJustRestarted() {
    return loop.nanoTime() - restartOverNanos < 0;
  }

  void onChange(Runnable listener) {
    listeners.add(listener);
  }

  Holding get(long position) {
    return map.get(position);
  }

  SpanMap.Piece<Holding> pieceAt(long position) {
    return map.pieceAt(position);
  }

  List<SpanMap.Piece<Holding>> pieces(Span span) {
    return map.pieces(span);
  }

  boolean allMatch(Span span, Predicate<Holding> test) {
    return map.allMatch(span, test);
  }

  /**
   * Moves on to {@code view} where it is later and not contested. A node that has just restarted
   * contests nothing: it really was gone, and the writes since are in the other view.
   */
  void learn(Span span, @Nullable View view) {
    if (view == null) {
      return;
    }
    Predicate<Holding> contests = holding -> holding.contests(view) && !hasJustRestarted();
    update(span, holding -> contests.test(holding) ? holding : holding.learn(view, self));
    for (SpanMap.Piece<Holding> piece : map.pieces(span)) {
      Holding holding = piece.value();
      Optional<View> heard = contests.test(holding) ? Optional.of(view) : Optional.empty();
      if (rivals.update(piece.span(), kept -> kept.filter(holding::contests).or(() -> heard))) {
        listeners.forEach(Runnable::run);
      }
    }
  }

  /** Returns the views that are contested in {@code span}. */
  List<SpanMap.Piece<View>> rivals(Span span) {
    return rivals.pieces(span).stream()
        .flatMap(
            piece -> piece.value().map(view -> new SpanMap.Piece<>(piece.span(), view)).stream())
        .toList();
  }

  /** Moves on to the contested views after all. */
  void concede(Span span) {
    rivals(span).forEach(rival -> update(rival.span(), held -> held.learn(rival.value(), self)));
    rivals.put(span, Optional.empty());
  }

  /** Changes the parts of {@code span} that are still in {@code view}. */
  void updateIn(Span span, @Nullable View view, UnaryOperator<Holding> change) {
    update(span, holding -> holding.isIn(view) ? change.apply(holding) : holding);
  }

  private void update(Span span, UnaryOperator<Holding> change) {
    if (map.update(span, change)) {
      saved.save(new Snapshot(map.pieces(Span.ALL)));
      listeners.forEach(Runnable::run);
    }
  }

  /** Gives {@code answer} once every change so far is durable, so a crash cannot take it back. */
  <T> CompletableFuture<T> onceSaved(T answer) {
    return storage.submit(engine -> answer);
  }
}
