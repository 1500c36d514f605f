package io.rondo.core.store;

import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Keeps a node from leaving while a view that includes it is being agreed on. It holds nothing yet,
 * so it would go at once, and the view might then never find its majority.
 */
final class Reservations {
  private static final Rpc<Request, Boolean> RESERVE =
      Rpc.control("store/reserve/1", Request.class, Boolean.class);

  /** Nobody tells a newcomer of a proposal that has failed. */
  private static final long PATIENCE_NANOS = Duration.ofSeconds(3).toNanos();

  /** Asks a node to stay until it knows the view that follows the one of this epoch. */
  record Request(Span span, long epoch) {}

  private record Promise(Request request, long givenNanos) {}

  private final Transport transport;
  private final Holdings holdings;
  private final List<Promise> promises = new ArrayList<>();

  Reservations(Transport transport, Holdings holdings, BooleanSupplier isStaying) {
    this.transport = transport;
    this.holdings = holdings;
    transport.handle(
        RESERVE,
        (from, request, reply) -> {
          promises.removeIf(this::isOver);
          reply.succeed(
              isStaying.getAsBoolean()
                  && promises.add(new Promise(request, transport.loop().nanoTime())));
        });
  }

  /** Says whether all of {@code newcomers} will wait for the view that follows {@code current}. */
  CompletableFuture<Boolean> reserve(List<Peer> newcomers, Span span, View current) {
    Request request = new Request(span, current.epoch());
    return Attempts.gather(newcomers, newcomer -> transport.request(newcomer, RESERVE, request))
        .thenApply(answers -> answers.size() == newcomers.size() && !answers.contains(false));
  }

  boolean areOver() {
    return promises.stream().allMatch(this::isOver);
  }

  private boolean isOver(Promise promise) {
    Request request = promise.request();
    return transport.loop().nanoTime() - promise.givenNanos() >= PATIENCE_NANOS
        || holdings.allMatch(
            request.span(),
            holding -> holding.view() != null && holding.view().epoch() > request.epoch());
  }
}
