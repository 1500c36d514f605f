package io.rondo.core.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One lookup on an open network, where any member may lie. It goes out in every lane at once, so no
 * member is on two of its paths. Of the owners named, the nearest that answers for itself is
 * believed: a liar can invent a nearer one, but not the key that would let it answer.
 */
final class CrossCheck {
  /** How long the other lanes get once one has answered, since a liar may just sit on a lookup. */
  private static final Duration STRAGGLERS = Duration.ofSeconds(2);

  private static final int MAX_CONFIRMATIONS = 8;

  private final Transport transport;
  private final long target;
  private final NavigableSet<Peer> named;
  private long[] shortestPath = {};
  private RondoException problem = new UnavailableException("no path led to an owner that answers");

  private CrossCheck(Transport transport, long target) {
    this.transport = transport;
    this.target = target;
    named =
        new TreeSet<>(
            Neighbourhood.clockwiseFrom(target).thenComparing(peer -> peer.address().toString()));
  }

  /** Looks up {@code target}, starting each lane's lookup with {@code send}. */
  static CompletableFuture<Found> find(
      Transport transport, long target, Function<Find, CompletableFuture<Found>> send) {
    CrossCheck check = new CrossCheck(transport, target);
    return check.collect(send).thenCompose(collected -> check.confirm(MAX_CONFIRMATIONS));
  }

  private CompletableFuture<Boolean> collect(Function<Find, CompletableFuture<Found>> send) {
    Loop loop = transport.loop();
    CompletableFuture<Boolean> enough = new CompletableFuture<>();
    Alarm patience = new Alarm(loop, () -> enough.complete(true));
    Function<Integer, CompletableFuture<Boolean>> lane =
        number ->
            noting(send.apply(Find.inLane(target, number)))
                .thenApply(
                    found -> {
                      if (named.isEmpty() || found.path().length < shortestPath.length) {
                        shortestPath = found.path();
                      }
                      patience.within(STRAGGLERS);
                      return named.add(found.around().self());
                    });
    loop.supervise(
        Attempts.gather(IntStream.rangeClosed(1, Find.LANES).boxed().toList(), lane)
            .thenApply(all -> enough.complete(true)));
    return enough.whenComplete((done, failure) -> patience.stop());
  }

  private CompletableFuture<Found> confirm(int triesLeft) {
    Peer supposed = named.pollFirst();
    if (supposed == null || triesLeft == 0) {
      return failedFuture(problem);
    }
    return Attempts.attempt(
            noting(transport.request(supposed, Find.RPC, Find.ofSupposedOwner(target))))
        .thenCompose(
            answer -> {
              Neighbourhood around = answer.map(Found::around).orElse(null);
              if (around != null && around.self().id().equals(supposed.id())) {
                return completedFuture(new Found(around, shortestPath));
              }
              if (around != null
                  && Neighbourhood.clockwiseFrom(target).compare(around.self(), supposed) < 0) {
                named.add(around.self()); // It may have joined a moment ago.
              }
              return confirm(triesLeft - 1);
            });
  }

  private CompletableFuture<Found> noting(CompletableFuture<Found> step) {
    return Futures.recover(
        step,
        failure -> {
          problem = failure;
          return failedFuture(failure);
        });
  }
}
