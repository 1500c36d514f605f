package io.rondo.core.node;

import io.rondo.core.OverlaySpec;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.ring.Finder;
import io.rondo.core.ring.Joiner;
import io.rondo.core.ring.Merger;
import io.rondo.core.ring.Ring;
import io.rondo.core.ring.Terms;
import io.rondo.core.routing.Routing;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.routing.internal.MemberLookups;
import io.rondo.core.transport.internal.ScopedTransport;
import io.rondo.core.transport.internal.Transport;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ring of one group's members: a named overlay with no store. It lives on the loop. */
final class GroupRing {
  static final String PREFIX = "rondo/group/";

  private static final int NEIGHBOURS = 8;

  final Transport transport;
  final Ring ring;
  private final Adverts adverts;
  private final Joiner joiner;
  private final MemberLookups lookups;
  private final Merger merger;

  GroupRing(Participant node, String group, Predicate<NodeId> admitted) {
    OverlaySpec spec =
        OverlaySpec.of(PREFIX + group, Routing.successorsOnly()).admittingMembers(admitted);
    transport =
        new ScopedTransport(
            node.transport,
            spec.name(),
            true,
            new ScopedTransport.Admission(
                spec.members(),
                id -> false,
                ScopedTransport.Holders.EVERYONE,
                ScopedTransport.Holders.EVERYONE));
    adverts = new Adverts(node, transport, spec);
    ring = new Ring(transport, NEIGHBOURS);
    Terms terms = new Terms("token", 0);
    Finder finder = Lookups.finder(transport);
    joiner = new Joiner(transport, ring, adverts.seeds, terms, finder, () -> {});
    lookups = new MemberLookups(transport, ring, joiner, spec.routing(), false);
    merger = new Merger(transport, ring, adverts.seeds, terms, finder, List::of);
  }

  void join() {
    joiner.start();
  }

  /** Returns why the ring has not been joined, or null if it has. */
  @Nullable RondoException problem() {
    return ring.hasJoined()
        ? null
        : Objects.requireNonNullElseGet(
            joiner.problem(),
            () -> new UnreachableException("the main ring has not said who is in the group"));
  }

  /** Leaves the ring, and completes once the neighbours know. */
  CompletableFuture<?> leave() {
    stopLinking();
    return ring.leave();
  }

  void stop() {
    stopLinking();
    ring.freeze();
    transport.close();
  }

  private void stopLinking() {
    adverts.withdraw();
    joiner.stop();
    merger.stop();
    lookups.links().stop();
  }
}
