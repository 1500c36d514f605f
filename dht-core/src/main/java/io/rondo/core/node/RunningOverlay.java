package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.Overlay;
import io.rondo.core.OverlaySpec;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.overlay.Requests;
import io.rondo.core.store.Storage;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.ScopedTransport;
import io.rondo.core.transport.internal.Transport;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A node's part in one named overlay. */
final class RunningOverlay extends Participant implements Overlay {
  private final String name;
  private final Adverts adverts;
  private final Requests requests;
  private final Runnable stopAnswering;
  private final Runnable onEnd;

  private RunningOverlay(
      Participant node,
      OverlaySpec spec,
      Store.Options store,
      Transport scoped,
      Adverts adverts,
      Runnable onEnd) {
    super(
        spec.name(),
        node.host,
        scoped,
        node.timeout,
        adverts.seeds,
        node.open,
        () ->
            new Member(
                spec.routing(),
                store,
                scoped,
                adverts.seeds,
                Storage.inMemory(),
                node.host.offload(),
                node.open));
    this.name = spec.name();
    this.adverts = adverts;
    this.onEnd = onEnd;
    requests = node.requests();
    stopAnswering = requests.answerFor(owners);
  }

  /** Assembles the overlay, on the loop. */
  static RunningOverlay of(
      Participant node,
      OverlaySpec spec,
      ScopedTransport.Admission admission,
      Store.Options store,
      boolean asMember,
      Runnable onEnd) {
    if (asMember && !admission.admitsMember(node.transport.self().id())) {
      throw new RefusedException(
          RefusedException.Reason.NOT_ADMITTED,
          "the overlay '"
              + spec.name()
              + "' does not admit this node as a member"
              + spec.memberGrant()
                  .map(grant -> "; members need the grant '" + grant + "'")
                  .orElse(""));
    }
    Transport scoped = new ScopedTransport(node.transport, spec.name(), asMember, admission);
    return new RunningOverlay(node, spec, store, scoped, new Adverts(node, scoped, spec), onEnd);
  }

  /** Joins if it is to be a member, and stops if that fails. */
  CompletableFuture<Overlay> start() {
    if (member == null) {
      return completedFuture(this);
    }
    member.joiner().start();
    return Futures.recover(
        awaitReady(timeout).thenApply(ready -> this),
        failure -> {
          stop();
          return failedFuture(failure);
        });
  }

  @Override
  Requests requests() {
    return requests;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public CompletableFuture<List<Peer>> links() {
    return calls.run(
        () ->
            completedFuture(
                member == null ? List.of() : List.copyOf(member.lookups().links().all())));
  }

  @Override
  public void close() {
    calls.post(this::depart);
    host.await(stopped);
  }

  /** Starts leaving, on the loop. */
  void depart() {
    adverts.withdraw();
    leave();
  }

  @Override
  void onStop() {
    adverts.withdraw();
    stopAnswering.run();
    onEnd.run();
  }

  @Override
  public String toString() {
    return "Overlay[" + name + "]";
  }
}
