package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Overlay;
import io.rondo.core.OverlaySpec;
import io.rondo.core.async.Futures;
import io.rondo.core.routing.internal.ClientLookups;
import io.rondo.core.routing.internal.RingWalk;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.ScopedTransport;
import io.rondo.core.transport.internal.Transport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The overlays that one node has open. */
final class Overlays {
  private static final int MAX_OPEN = 256;

  private final Participant node;
  private final Store.Options store;
  private final Reception reception;

  /** Any thread claims a name here, so that a second claim is refused on the spot. */
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();

  private final Map<String, RunningOverlay> running = new LinkedHashMap<>();

  Overlays(Participant node, Store.Options main, Reception reception) {
    this.reception = reception;
    this.node = node;
    // The least size of the main ring says nothing about that of an overlay.
    store =
        new Store.Options(
            main.copies(),
            1,
            main.tombstoneLifetime(),
            main.filters(),
            main.rules(),
            main.quotaBytes());
  }

  CompletableFuture<Overlay> open(OverlaySpec spec, boolean asMember) {
    checkState(
        !asMember || node.member != null, "a client cannot be a member of an overlay, only use it");
    checkState(claimed.size() < MAX_OPEN, "a node can have %s overlays open", MAX_OPEN);
    checkState(claimed.add(spec.name()), "the overlay '%s' is open already", spec.name());
    return node.calls.run(() -> start(spec, asMember));
  }

  private CompletableFuture<Overlay> start(OverlaySpec spec, boolean asMember) {
    RunningOverlay overlay;
    try {
      overlay =
          RunningOverlay.of(
              node, spec, admissionTo(spec), store, asMember, () -> release(spec.name()));
    } catch (RuntimeException e) {
      release(spec.name());
      throw e;
    }
    running.put(spec.name(), overlay);
    return overlay.start();
  }

  private ScopedTransport.Admission admissionTo(OverlaySpec spec) {
    return new ScopedTransport.Admission(
        spec.members(),
        spec.clients(),
        reception.holdersOf(spec.memberGrant()),
        reception.holdersOf(spec.clientGrant()));
  }

  CompletableFuture<List<Peer>> membersOf(OverlaySpec spec) {
    return node.calls.run(
        () -> {
          RunningOverlay open = running.get(spec.name());
          if (open != null && open.member != null && open.member.ring().hasJoined()) {
            return RingWalk.members(open.lookups);
          }
          Transport scoped =
              new ScopedTransport(node.transport, spec.name(), false, admissionTo(spec));
          Adverts adverts = new Adverts(node, scoped, spec);
          return adverts
              .exist()
              .thenCompose(
                  any ->
                      any
                          ? RingWalk.members(new ClientLookups(scoped, adverts.seeds, node.open))
                          : completedFuture(List.<Peer>of()))
              .whenComplete((members, failure) -> scoped.close());
        });
  }

  private void release(String name) {
    running.remove(name);
    claimed.remove(name);
  }

  /** Leaves every overlay, and completes once all have handed over. */
  CompletableFuture<?> leave() {
    List<RunningOverlay> all = List.copyOf(running.values());
    all.forEach(RunningOverlay::depart);
    return Futures.allOf(all.stream().map(overlay -> overlay.stopped).toList());
  }

  void stop() {
    List.copyOf(running.values()).forEach(RunningOverlay::stop);
  }
}
