package io.rondo.core.routing.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.ring.Ring;
import io.rondo.core.routing.Router;
import io.rondo.core.routing.Routing;
import io.rondo.core.routing.RoutingContext;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Runs a member's {@link Router}: hands it its context, and says when to refresh. */
public final class LongLinks implements RoutingContext {
  private final Transport transport;
  private final Loop loop;
  private final Ring ring;
  private final int neighbours;
  private final boolean open;
  private final Router router;
  private final Alarm refresher;
  private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
  private LongFunction<CompletableFuture<Peer>> lookup;
  private boolean refreshing;

  LongLinks(
      Transport transport,
      Ring ring,
      Routing routing,
      boolean open,
      LongFunction<CompletableFuture<Peer>> lookup) {
    this.transport = transport;
    this.loop = transport.loop();
    this.ring = ring;
    this.neighbours = routing.neighbours();
    checkArgument(
        neighbours >= 1 && neighbours <= Routing.MAX_NEIGHBOURS,
        "a routing uses 1 to %s neighbours a side, and %s asks for %s",
        Routing.MAX_NEIGHBOURS,
        routing.name(),
        neighbours);
    this.open = open;
    this.lookup = lookup;
    refresher = new Alarm(loop, () -> loop.supervise(refresh()));
    router = routing.newRouter(this);
    ring.onChange((before, now) -> onChange());
  }

  /** Returns the router's links. */
  public Collection<Peer> all() {
    return router.links();
  }

  /** Refreshes the links now, unless that is under way. */
  public CompletableFuture<?> refresh() {
    if (refreshing) {
      return completedFuture(false);
    }
    refreshing = true;
    return completedFuture(router)
        .thenCompose(each -> each.refresh().thenApply(result -> true))
        .whenComplete(
            (result, failure) -> {
              refreshing = false;
              refresher.within(loop.jitter(backoff.next()));
            });
  }

  /** Refreshes the links with lookups answered by {@code owners}, to lay out a ring directly. */
  public CompletableFuture<?> refreshFrom(LongFunction<Peer> owners) {
    LongFunction<CompletableFuture<Peer>> routed = lookup;
    lookup = position -> completedFuture(owners.apply(position));
    return refresh().whenComplete((result, failure) -> lookup = routed);
  }

  /** Keeps the links as they stand from now on. */
  public void stop() {
    refresher.stop();
  }

  void onChange() {
    backoff.reset();
    refresher.within(loop.jitter(backoff.next()));
  }

  /** Asks the router. A bug in it is reported, and costs the lookup only its short cut. */
  Optional<Peer> nextHop(long target, Predicate<Peer> alive) {
    try {
      Set<Peer> surplus = open ? AddressRanges.surplus(router.links()) : Set.of();
      Predicate<Peer> usable = open ? alive.and(peer -> !surplus.contains(peer)) : alive;
      return router
          .nextHop(target, usable)
          .filter(peer -> peer.isMember() && !peer.id().equals(self().id()))
          .filter(usable);
    } catch (RuntimeException e) {
      loop.report(e);
      return Optional.empty();
    }
  }

  @Override
  public Peer self() {
    return transport.self();
  }

  @Override
  public List<Peer> successors() {
    return ring.neighbourhood().nearest(neighbours).successors();
  }

  @Override
  public List<Peer> predecessors() {
    return ring.neighbourhood().nearest(neighbours).predecessors();
  }

  @Override
  public CompletableFuture<Peer> lookup(long position) {
    return lookup.apply(position);
  }

  @Override
  public RandomGenerator random() {
    return loop.random();
  }

  @Override
  public <Q, R> void serve(Protocol<Q, R> protocol, BiFunction<Peer, Q, R> handler) {
    transport.handle(
        rpc(protocol), (from, request, reply) -> reply.succeed(handler.apply(from, request)));
  }

  @Override
  public <Q, R> CompletableFuture<R> request(Peer to, Protocol<Q, R> protocol, Q request) {
    return transport.request(to, rpc(protocol), request);
  }

  private static <Q, R> Rpc<Q, R> rpc(Protocol<Q, R> protocol) {
    return Rpc.control(protocol.name(), protocol.request(), protocol.reply());
  }
}
