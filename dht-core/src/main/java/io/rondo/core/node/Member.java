package io.rondo.core.node;

import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.ring.Finder;
import io.rondo.core.ring.Joiner;
import io.rondo.core.ring.Merger;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.ring.Ring;
import io.rondo.core.ring.Seeds;
import io.rondo.core.ring.Terms;
import io.rondo.core.routing.Routing;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.routing.internal.MemberLookups;
import io.rondo.core.store.Offload;
import io.rondo.core.store.Saved;
import io.rondo.core.store.Storage;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts that a member has and a client lacks, wired together. They live on the loop. */
public final class Member {
  private static final Logger log = LoggerFactory.getLogger(Member.class);

  /** The last neighbours that this node had, for it to find the ring again after a restart. */
  private record KnownPeers(List<Peer> peers) {}

  private static final int MAX_KNOWN_PEERS = 24;

  private final Saved<KnownPeers> savedPeers;
  private List<Peer> known;
  private final Ring ring;
  private final Joiner joiner;
  private final Merger merger;
  private final MemberLookups lookups;
  private final Store store;
  private @Nullable RondoException breakdown;

  Member(
      Routing routing,
      Store.Options options,
      Transport transport,
      Seeds seeds,
      Storage storage,
      Offload offload,
      boolean open) {
    int capacity =
        Math.max(
            Math.max(Store.NEIGHBOURS_NEEDED, routing.neighbours()), options.minimumMembers() / 2);
    Terms terms = new Terms(routing.name(), options.copies());
    savedPeers = new Saved<>(storage, "peers", KnownPeers.class);
    Optional<List<Peer>> recalled = savedPeers.load().map(KnownPeers::peers);
    recalled.ifPresent(seeds::recall);
    known = recalled.orElse(List.of());
    Finder finder = Lookups.finder(transport);
    ring = new Ring(transport, capacity);
    joiner = new Joiner(transport, ring, seeds, terms, finder, this::onFounding);
    lookups = new MemberLookups(transport, ring, joiner, routing, open);
    merger = new Merger(transport, ring, seeds, terms, finder, lookups.links()::all);
    store = new Store(transport, ring, lookups, storage, offload, options);
    Usher.serve(transport, ring, lookups, options.copies());
    ring.onChange((before, now) -> remember(now));
    storage.onFailure(this::onStorageFailure);
  }

  /** Those that have gone stay on the list, or the last to stop would remember nobody. */
  private void remember(Neighbourhood around) {
    Map<NodeId, Peer> latest = new LinkedHashMap<>();
    Stream.concat(around.members().stream(), known.stream())
        .forEach(peer -> latest.putIfAbsent(peer.id(), peer));
    latest.remove(around.self().id());
    known = latest.values().stream().limit(MAX_KNOWN_PEERS).toList();
    savedPeers.save(new KnownPeers(known));
  }

  private void onStorageFailure(RondoException failure) {
    log.error("Leaving the ring, so that other members take over: {}", failure.getMessage());
    breakdown = failure;
    joiner.excuse("has left its ring: " + failure.getMessage());
    var unused = leave();
    store.stop();
  }

  /** Says whether a member that is handing over has nothing more to give. */
  boolean isHandedOver() {
    return breakdown != null || store.isHandedOver();
  }

  /** Returns the failure of its storage that put this member off the ring for good, if any. */
  @Nullable RondoException breakdown() {
    return breakdown;
  }

  private void onFounding() {
    if (!joiner.hasHeardOfHistory()) {
      store.found();
    }
    known.forEach(merger::remember);
  }

  /** Returns the ring layer. */
  public Ring ring() {
    return ring;
  }

  /** Returns the routing layer. */
  public MemberLookups lookups() {
    return lookups;
  }

  /** Returns this member's share of the store. */
  public Store store() {
    return store;
  }

  Joiner joiner() {
    return joiner;
  }

  /**
   * Starts handing over. It stays on the ring meanwhile, or it could not tell who is left to take
   * its ranges.
   */
  void handOver() {
    joiner.stop();
    store.leave();
  }

  /** Leaves the ring, and completes once the neighbours know. */
  CompletableFuture<?> leave() {
    stopLinking();
    store.endWatches();
    return ring.leave();
  }

  /** Ends all upkeep, and keeps every table as it stands. */
  public void freeze() {
    stopLinking();
    ring.freeze();
    store.stop();
  }

  private void stopLinking() {
    joiner.stop();
    merger.stop();
    lookups.links().stop();
  }
}
