package io.rondo.symphony;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.identity.Positions;
import io.rondo.core.routing.Router;
import io.rondo.core.routing.RoutingContext;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleToIntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One member's long links, those it drew and those drawn to it, and where each of them leads. */
final class HarmonicLinks implements Router {
  static final Protocol<Hello, Table> HELLO =
      new Protocol<>("symphony/hello/1", Hello.class, Table.class);

  private static final int DRAWS_A_LINK = 8;

  /**
   * A question about the links between two members.
   *
   * @param linking whether the sender has or wants a long link to the receiver
   */
  record Hello(boolean linking) {}

  /**
   * The answer to a {@link Hello}.
   *
   * @param accepts whether the asker's link stands
   * @param linking whether there is a long link back to the asker
   * @param reach all that a lookup can be passed on to
   */
  record Table(boolean accepts, boolean linking, Reach reach) {
    Table {
      requireNonNull(reach);
    }
  }

  private final RoutingContext context;
  private final DoubleToIntFunction linksForSize;
  private final Set<Peer> outgoing = new LinkedHashSet<>();
  private final Set<Peer> incoming = new LinkedHashSet<>();
  private final Map<Peer, Reach> lookahead = new HashMap<>();

  /** Kept until a link changes or the next refresh, which follows any change of neighbours. */
  private @Nullable Reach ownReach;

  private double sizeWhenLinked = 1;
  private double sizeAtLastRefresh = 1;

  /**
   * Links for which every draw met a member that was known or full. A small ring may have no better
   * ones, so they are not drawn again until the neighbours change.
   */
  private int givenUp;

  HarmonicLinks(RoutingContext context, DoubleToIntFunction linksForSize) {
    this.context = context;
    this.linksForSize = linksForSize;
    context.serve(HELLO, this::onHello);
  }

  private Table onHello(Peer from, Hello hello) {
    if (!hello.linking()) {
      drop(incoming, from);
    } else if (from.isMember() && incoming.size() < 2 * linksForSize.applyAsInt(estimateSize())) {
      add(incoming, from);
    }
    if (ownReach == null) {
      ownReach = Reach.of(known());
    }
    return new Table(incoming.contains(from), outgoing.contains(from), ownReach);
  }

  private void add(Set<Peer> links, Peer peer) {
    if (links.add(peer)) {
      ownReach = null;
    }
  }

  private void drop(Set<Peer> links, Peer peer) {
    if (links.remove(peer)) {
      ownReach = null;
    }
  }

  private double estimateSize() {
    return Formulas.estimateSize(context.self(), context.successors(), context.predecessors());
  }

  @Override
  public CompletableFuture<?> refresh() {
    double size = estimateSize();
    if (size != sizeAtLastRefresh) {
      sizeAtLastRefresh = size;
      givenUp = 0;
    }
    ownReach = null;
    List<Peer> contacts = contacts();
    boolean allAreNeighbours =
        context.successors().isEmpty()
            || !Collections.disjoint(context.successors(), context.predecessors());
    // The paper's re-linking rule: links drawn for a ring half or twice this size are drawn again.
    if (allAreNeighbours || size > 2 * sizeWhenLinked || size < sizeWhenLinked / 2) {
      outgoing.clear();
      sizeWhenLinked = size;
    }
    return Futures.allOf(contacts.stream().map(this::greet).toList())
        .thenCompose(greeted -> allAreNeighbours ? completedFuture(null) : drawMissing(size))
        .thenRun(() -> lookahead.keySet().retainAll(new HashSet<>(contacts())));
  }

  private CompletableFuture<Void> drawMissing(double size) {
    int missing = linksForSize.applyAsInt(size) - outgoing.size() - givenUp;
    return Futures.allOf(
        IntStream.range(0, missing).mapToObj(link -> draw(size, DRAWS_A_LINK)).toList());
  }

  /** Draws one link. If its lookup fails, the link is left for the next refresh. */
  private CompletableFuture<Boolean> draw(double size, int drawsLeft) {
    if (drawsLeft == 0) {
      givenUp++;
      return completedFuture(false);
    }
    return Futures.recover(
        context
            .lookup(context.self().position() + Formulas.harmonicDistance(size, context.random()))
            .thenCompose(this::link)
            .thenCompose(linked -> linked ? completedFuture(true) : draw(size, drawsLeft - 1)),
        failure -> completedFuture(false));
  }

  private CompletableFuture<Boolean> link(Peer peer) {
    if (peer.equals(context.self()) || isKnown(peer)) {
      return completedFuture(false);
    }
    add(outgoing, peer);
    return greet(peer).thenApply(greeted -> outgoing.contains(peer));
  }

  /** Confirms or drops the links with {@code peer}, and learns where its own lead. */
  private CompletableFuture<?> greet(Peer peer) {
    return context
        .request(peer, HELLO, new Hello(outgoing.contains(peer)))
        .exceptionally(failure -> new Table(false, false, Reach.NOWHERE))
        .thenAccept(
            table -> {
              if (!table.accepts()) {
                drop(outgoing, peer);
              }
              if (!table.linking()) {
                drop(incoming, peer);
              }
              lookahead.put(peer, table.reach());
            });
  }

  /** Picks the link that is, or has a link that is, nearest the target. */
  @Override
  public Optional<Peer> nextHop(long target, Predicate<Peer> usable) {
    Peer best = null;
    long bestReach = Positions.shortest(context.self().position(), target);
    long bestOwn = 0;
    for (Peer peer : known()) {
      long own = Positions.shortest(peer.position(), target);
      long reach = lookahead.getOrDefault(peer, Reach.NOWHERE).nearest(target, own);
      int order =
          reach != bestReach
              ? Long.compareUnsigned(reach, bestReach)
              : Long.compareUnsigned(own, bestOwn);
      if (order < 0 && usable.test(peer)) {
        best = peer;
        bestReach = reach;
        bestOwn = own;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Returns those to look ahead through: the links, and the neighbours that the ring is connected
   * to anyway. The other neighbours would cost half as many connections again, and save 0.15 hops.
   */
  private List<Peer> contacts() {
    return Stream.of(
            context.successors().stream().limit(1),
            context.predecessors().stream().limit(1),
            outgoing.stream(),
            incoming.stream())
        .flatMap(peers -> peers)
        .distinct()
        .toList();
  }

  /** Returns the neighbours and the links; a member that is both comes twice. */
  private List<Peer> known() {
    List<Peer> known = new ArrayList<>(context.successors());
    known.addAll(context.predecessors());
    known.addAll(outgoing);
    known.addAll(incoming);
    return known;
  }

  private boolean isKnown(Peer peer) {
    return outgoing.contains(peer)
        || incoming.contains(peer)
        || context.successors().contains(peer)
        || context.predecessors().contains(peer);
  }

  @Override
  public Collection<Peer> links() {
    return Stream.concat(outgoing.stream(), incoming.stream()).distinct().toList();
  }
}
