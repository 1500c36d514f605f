package io.rondo.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Cbor;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Copies into this node the versions that another holds and it lacks. It is the one way that data
 * moves outside reads and writes: for handover, catching up, merges and routine repair.
 *
 * <p>The two compare digests of ever smaller spans, and stop wherever they agree. Once a span holds
 * few entries here, this node lists their nonces and is sent the rest. So the traffic follows the
 * difference, and an empty node is simply sent everything.
 */
final class Repair {
  private static final int FAN_OUT = 16;
  private static final int MAX_LISTED = 256;

  private static final int PARALLEL_REQUESTS = 4;
  private static final long HEADWAY_NANOS = Duration.ofSeconds(3).toNanos();

  /**
   * A span, and what the source must be able to say of it when it answers.
   *
   * @param countedEpoch it has counted in this epoch or later, and still has that copy
   * @param viewEpoch it has moved on to this epoch, and so acknowledges nothing in earlier ones
   */
  record Scope(Span span, long countedEpoch, long viewEpoch) {
    static Scope anyCopyOf(Span span) {
      return new Scope(span, 0, 0);
    }

    Scope narrowedTo(Span part) {
      return new Scope(part, countedEpoch, viewEpoch);
    }

    boolean isMetBy(Holding holding) {
      return holding.countedEpoch() >= countedEpoch
          && (holding.view() == null ? 0 : holding.view().epoch()) >= viewEpoch;
    }
  }

  record Digests(List<Digest> parts, long wallMillis) {}

  /** A scope, and the nonces of some entries that the sender holds in it. */
  record Listing(Scope scope, Set<Long> nonces) {}

  record Pull(Span span, Peer source) {}

  private static final Rpc<Scope, Digests> DIGESTS =
      Rpc.control("store/digests/1", Scope.class, Digests.class);
  private static final Rpc<Pull, Boolean> PULL =
      Rpc.control("store/pull/1", Pull.class, Boolean.class).withTimeout(Duration.ofHours(1));
  private static final Rpc<Listing, Slice> FETCH =
      Rpc.bulk("store/fetch/1", new Cbor<>(Listing.class), Slice.CODEC);
  private static final Rpc<Listing, Listing> LACKING =
      Rpc.control("store/lacking/1", Listing.class, Listing.class);

  private final Shelf shelf;
  private final Transport transport;
  private final Holdings holdings;
  private final Storage storage;
  private LongConsumer clockReadings = millis -> {};
  private int running;
  private long headwayNanos;

  Repair(Transport transport, Holdings holdings, Storage storage, Shelf shelf) {
    this.shelf = shelf;
    this.transport = transport;
    this.holdings = holdings;
    this.storage = storage;
    transport.serve(
        DIGESTS,
        (from, scope) ->
            asSource(scope, engine -> digests(engine, scope.span()))
                .thenApply(parts -> new Digests(parts, transport.loop().wallMillis())));
    transport.serve(
        FETCH,
        (from, known) ->
            asSource(
                known.scope(),
                engine ->
                    Slice.of(
                        engine,
                        known.scope().span(),
                        entry -> !known.nonces().contains(entry.nonce()))));
    transport.serve(
        LACKING, (from, asked) -> asSource(asked.scope(), engine -> lacking(engine, asked)));
    transport.serve(PULL, (from, pull) -> pull(pull.source(), Scope.anyCopyOf(pull.span())));
  }

  /** Pulls from {@code source}, and completes once all that it held at the start is stored here. */
  CompletableFuture<Boolean> pull(Peer source, Scope scope) {
    if (source.id().equals(transport.self().id())) {
      return completedFuture(true);
    }
    running++;
    return new Descent(source, scope, true, span -> fetch(source, scope.narrowedTo(span)))
        .start()
        .whenComplete((done, failure) -> running--);
  }

  /**
   * Sets aside the entries here that were written before {@code cutoff} and that {@code source}
   * lacks.
   */
  CompletableFuture<Boolean> prune(Peer source, Scope scope, long cutoff) {
    return new Descent(
            source, scope, false, span -> setAside(source, scope.narrowedTo(span), cutoff))
        .start();
  }

  /** Has {@code target} pull {@code span} from this node. */
  CompletableFuture<Boolean> push(Peer target, Span span) {
    return transport.request(target, PULL, new Pull(span, transport.self()));
  }

  CompletableFuture<Boolean> holdsAnyOf(Span span) {
    return storage.submit(engine -> engine.digest(span).count() > 0);
  }

  /** Registers who is told each source's wall clock. */
  void onClockReading(LongConsumer listener) {
    clockReadings = listener;
  }

  boolean isMakingHeadway() {
    return running > 0 && transport.loop().nanoTime() - headwayNanos < HEADWAY_NANOS;
  }

  private <T> CompletableFuture<T> asSource(Scope scope, Function<Engine, T> task) {
    if (!holdings.allMatch(scope.span(), scope::isMetBy)) {
      throw transport.notServed("that copy of " + scope.span());
    }
    return storage.submit(task);
  }

  private static List<Digest> digests(Engine engine, Span span) {
    return span.split(FAN_OUT).stream().map(engine::digest).toList();
  }

  private static Listing lacking(Engine engine, Listing asked) {
    Set<Long> lacking = new HashSet<>(asked.nonces());
    engine.scan(
        asked.scope().span(), entry -> !lacking.remove(entry.nonce()) || !lacking.isEmpty());
    return new Listing(asked.scope(), lacking);
  }

  /** Fetches the start of a span, and gives the position that it got to. */
  private CompletableFuture<Long> fetch(Peer source, Scope scope) {
    return storage
        .submit(engine -> new Listing(scope, engine.nonces(scope.span(), 4 * MAX_LISTED)))
        .thenCompose(known -> transport.request(source, FETCH, known))
        .thenCompose(
            slice -> {
              headwayNanos = transport.loop().nanoTime();
              return shelf
                  .restock(scope.span(), slice.entries())
                  .thenApply(stored -> slice.reached());
            });
  }

  /** Prunes the start of a span, and gives the position that it got to. */
  private CompletableFuture<Long> setAside(Peer source, Scope scope, long cutoff) {
    return storage
        .submit(engine -> Slice.of(engine, scope.span(), entry -> entry.writtenAt() < cutoff))
        .thenCompose(
            old -> {
              Scope reached = scope.narrowedTo(new Span(scope.span().after(), old.reached()));
              Set<Long> nonces =
                  old.entries().stream().map(Entry::nonce).collect(Collectors.toSet());
              return transport
                  .request(source, LACKING, new Listing(reached, nonces))
                  .thenCompose(
                      lacking ->
                          storage.change(
                              engine ->
                                  old.entries().stream()
                                      .map(engine::rivalOf)
                                      .filter(
                                          held ->
                                              held != null
                                                  && lacking.nonces().contains(held.nonce()))
                                      .forEach(engine::setAside)))
                  .thenApply(done -> old.reached());
            });
  }

  /** One comparison with a source: a stack of steps, a few of which run at a time. */
  private final class Descent {
    private final Peer source;
    private final Scope scope;
    private final boolean pulling;
    private final Function<Span, CompletableFuture<Long>> mend;
    private final Deque<Supplier<CompletableFuture<?>>> steps = new ArrayDeque<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private int underWay;

    /** {@code mend} gets each small span that differs, where the giving side holds anything. */
    Descent(
        Peer source, Scope scope, boolean pulling, Function<Span, CompletableFuture<Long>> mend) {
      this.pulling = pulling;
      this.mend = mend;
      this.source = source;
      this.scope = scope;
    }

    CompletableFuture<Boolean> start() {
      steps.push(() -> compare(scope.span()));
      advance();
      return done;
    }

    private void advance() {
      while (!done.isDone() && !steps.isEmpty() && underWay < PARALLEL_REQUESTS) {
        underWay++;
        var unused =
            steps
                .pop()
                .get()
                .whenComplete(
                    (result, failure) -> {
                      underWay--;
                      if (failure != null) {
                        done.completeExceptionally(failure);
                      }
                      advance();
                    });
      }
      if (underWay == 0) {
        done.complete(true);
      }
    }

    private CompletableFuture<?> compare(Span span) {
      return transport
          .request(source, DIGESTS, scope.narrowedTo(span))
          .thenCompose(
              theirs -> {
                clockReadings.accept(theirs.wallMillis());
                return storage
                    .submit(engine -> digests(engine, span))
                    .thenAccept(ours -> descend(span.split(FAN_OUT), ours, theirs.parts()));
              });
    }

    private void descend(List<Span> parts, List<Digest> ours, List<Digest> theirs) {
      for (int i = 0; i < parts.size(); i++) {
        Span part = parts.get(i);
        if ((pulling ? theirs : ours).get(i).count() > 0 && !theirs.get(i).equals(ours.get(i))) {
          boolean listable = ours.get(i).count() <= MAX_LISTED || parts.size() == 1;
          steps.push(() -> listable ? mend(part) : compare(part));
        }
      }
    }

    private CompletableFuture<?> mend(Span span) {
      return mend.apply(span)
          .thenAccept(
              reached -> {
                Span rest = span.past(reached);
                if (rest != null) {
                  steps.push(() -> mend(rest));
                }
              });
    }
  }
}
