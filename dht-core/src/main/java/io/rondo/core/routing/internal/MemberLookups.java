package io.rondo.core.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Positions;
import io.rondo.core.ring.Joiner;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.ring.Ring;
import io.rondo.core.routing.Routing;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passes lookups from member to member over links that are already open, so none costs a handshake.
 * The answer comes back along the path, and each member tries another way if its next hop fails.
 */
public final class MemberLookups implements Lookups {
  private static final int MAX_HOPS = 512;

  /** Routers that have used this many hops are leading nowhere, and are not asked again. */
  private static final int MAX_ROUTED_HOPS = 128;

  /** Nor is one that has named this many dead peers for one lookup. */
  private static final int MAX_ROUTED_FAILURES = 64;

  private final Transport transport;
  private final Ring ring;
  private final Joiner joiner;
  private final LongLinks links;
  private final int neighbours;
  private final boolean open;

  /**
   * Creates and serves the lookups of a member, which on an {@code open} network trusts no one
   * path.
   */
  public MemberLookups(
      Transport transport, Ring ring, Joiner joiner, Routing routing, boolean open) {
    this.open = open;
    this.transport = transport;
    this.ring = ring;
    this.joiner = joiner;
    neighbours = routing.neighbours();
    links =
        new LongLinks(
            transport,
            ring,
            routing,
            open,
            position -> find(position, false).thenApply(found -> found.around().self()));
    transport.serve(Find.RPC, this::onFind);
  }

  /** Returns the keeper of the routing's links. */
  public LongLinks links() {
    return links;
  }

  @Override
  public CompletableFuture<Found> find(long position, boolean withNeighbours) {
    if (!ring.hasJoined()) {
      RondoException problem = joiner.problem();
      return failedFuture(
          problem != null ? problem : new UnreachableException("no seed has answered yet"));
    }
    return open && !ring.neighbourhood().nearest(neighbours).covers(position)
        ? CrossCheck.find(transport, position, find -> route(find, new HashSet<>()))
        : route(Find.of(position, withNeighbours), new HashSet<>());
  }

  private CompletableFuture<Found> onFind(Peer from, Find find) {
    if (!ring.isMember()) {
      throw transport.notServed("lookups at present");
    }
    if (find.path().length > MAX_HOPS) {
      throw new UnavailableException("a lookup went past the limit of " + MAX_HOPS + " hops");
    }
    return route(find, new HashSet<>());
  }

  private CompletableFuture<Found> route(Find find, Set<Peer> failed) {
    Neighbourhood around = ring.neighbourhood();
    Predicate<Peer> alive = peer -> !failed.contains(peer) && !transport.isSuspected(peer);
    Peer owner =
        find.closing()
            ? nearerOwner(around, find.target(), alive)
            : knownOwner(around, find.target(), alive);
    if (around.self().equals(owner)) {
      return completedFuture(
          new Found(
              find.withNeighbours() ? around : Neighbourhood.alone(around.self()), find.path()));
    }
    Peer next =
        owner != null
            ? owner
            : routed(around, find, alive.and(find::isInLane), failed.size())
                .or(
                    () ->
                        find.lane() == 0
                            ? Optional.empty()
                            : stride(around, find, alive.and(find::isInLane)))
                .or(() -> stride(around, find, alive))
                .orElse(null);
    if (next == null) {
      return failedFuture(new UnavailableException("a lookup met a dead end at " + around.self()));
    }
    return Futures.recover(
        transport.request(next, Find.RPC, find.passedOnBy(around.self(), owner != null)),
        failure -> {
          // Trying again after a failure further on would multiply the lookup at every hop.
          if (!(failure instanceof UnreachableException || failure instanceof RefusedException)) {
            return failedFuture(failure);
          }
          failed.add(next);
          links.onChange();
          return route(find, failed);
        });
  }

  private @Nullable Peer knownOwner(Neighbourhood around, long target, Predicate<Peer> alive) {
    boolean inSight = around.nearest(neighbours).covers(target);
    return inSight ? around.from(target).stream().filter(alive).findFirst().orElse(null) : null;
  }

  /** Once past the target, a lookup only moves back toward it, so it cannot circle. */
  private static Peer nearerOwner(Neighbourhood around, long target, Predicate<Peer> alive) {
    long self = around.self().position();
    return Lists.reverse(around.predecessors()).stream()
        .filter(peer -> Long.compareUnsigned(peer.position() - target, self - target) < 0)
        .filter(alive)
        .findFirst()
        .orElse(around.self());
  }

  private Optional<Peer> routed(
      Neighbourhood around, Find find, Predicate<Peer> alive, int failures) {
    return find.path().length >= MAX_ROUTED_HOPS
            || failures >= MAX_ROUTED_FAILURES
            || around.nearest(neighbours).covers(find.target())
        ? Optional.empty()
        : links.nextHop(find.target(), alive.and(peer -> !find.hasVisited(peer)));
  }

  /**
   * Picks the farthest successor short of the target. That always gains ground, so it may be one
   * that the lookup has been through; a step past the target may not, or the lookup could circle.
   */
  private static Optional<Peer> stride(Neighbourhood around, Find find, Predicate<Peer> alive) {
    long self = around.self().position();
    return Stream.concat(
            Lists.reverse(around.successors()).stream()
                .filter(peer -> Positions.isWithin(peer.position(), self, find.target())),
            around.successors().stream().filter(peer -> !find.hasVisited(peer)))
        .filter(alive)
        .findFirst();
  }
}
