package io.rondo.core.datagram.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.async.Futures;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Backoff;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One peer of a mesh: when to agree keys with it and greet it, and its channel meanwhile. */
final class Contact {
  private static final long REKEY_NANOS = Duration.ofMinutes(2).toNanos();

  /** Direct traffic outlives every member by this long, and so does a revocation go unheard. */
  private static final long KEY_LIFE_NANOS = Duration.ofHours(1).toNanos();

  /** The higher id waits this long for the lower to begin, which spares most a second handshake. */
  private static final long DEFERENCE_NANOS = Duration.ofMillis(500).toNanos();

  private static final Duration AFTER_REFUSAL = Duration.ofSeconds(15);

  boolean sought;
  String problem = "connecting";

  private final OpenMesh mesh;
  private final Exchange exchange;
  private final NodeId peer;
  private final long deferenceNanos;
  private final Backoff backoff = new Backoff(OpenMesh.TICK, Duration.ofSeconds(8));
  private @Nullable SealedChannel channel;
  private long nextTryNanos;
  private long toldEdition = -1;
  private boolean asking;
  private boolean keysUnknown;
  private boolean ended;

  Contact(OpenMesh mesh, Exchange exchange, NodeId peer) {
    this.mesh = mesh;
    this.exchange = exchange;
    this.peer = peer;
    deferenceNanos = exchange.self().compareTo(peer) > 0 ? DEFERENCE_NANOS : 0;
    nextTryNanos = exchange.loop.nanoTime() + deferenceNanos;
  }

  boolean isOpen() {
    return channel != null && channel.isOpen();
  }

  boolean isSpare() {
    return !sought && !asking && channel == null;
  }

  void onTick() {
    long now = exchange.loop.nanoTime();
    if (channel != null) {
      channel.onTick(now);
    }
    Keys keys = channel == null ? null : channel.sending();
    if (channel != null && channel.isSilent()) {
      drop("it has gone silent");
    } else if (keys != null && now - keys.madeNanos > KEY_LIFE_NANOS) {
      drop("its keys could not be renewed for an hour");
    }
    act();
  }

  /** Starts whichever request is due. */
  void act() {
    long now = exchange.loop.nanoTime();
    if (asking || now - nextTryNanos < 0) {
      return;
    }
    Keys keys = channel == null ? null : channel.sending();
    if (keys == null
        ? sought
        : keysUnknown || now - keys.madeNanos > REKEY_NANOS + 20 * deferenceNanos) {
      track(offer().thenCompose(agreed -> greet()));
    } else if (keys != null && toldEdition != mesh.edition()) {
      track(greet());
    }
  }

  private void track(CompletableFuture<Boolean> request) {
    asking = true;
    exchange.loop.supervise(
        request.whenComplete(
            (done, failure) -> {
              asking = false;
              if (failure == null) {
                backoff.reset();
                act();
              } else {
                onFailure(Futures.cause(failure));
              }
            }));
  }

  private void onFailure(Throwable failure) {
    boolean refused =
        failure instanceof RefusedException refusal
            && refusal.reason() == RefusedException.Reason.NOT_ADMITTED;
    problem = String.valueOf(failure.getMessage());
    keysUnknown |= failure instanceof UnavailableException;
    nextTryNanos = exchange.loop.nanoTime() + (refused ? AFTER_REFUSAL : backoff.next()).toNanos();
    if (refused) {
      drop(problem);
    }
  }

  private CompletableFuture<Boolean> offer() {
    Handshake handshake = mesh.newHandshake(peer);
    int number = exchange.newKeyNumber();
    return exchange
        .ask(peer, Exchange.OFFER, handshake.offer(mesh.run, number))
        .thenApply(answer -> agree(handshake, number, answer).confirm(number));
  }

  Handshake.Offer onOffer(Handshake.Offer theirs) {
    Handshake handshake = mesh.newHandshake(peer);
    int number = exchange.newKeyNumber();
    agree(handshake, number, theirs);
    nextTryNanos = exchange.loop.nanoTime() + DEFERENCE_NANOS;
    return handshake.offer(mesh.run, number);
  }

  @CanIgnoreReturnValue
  private SealedChannel agree(Handshake handshake, int number, Handshake.Offer theirs) {
    if (ended) {
      throw new NodeClosedException("the mesh is closed");
    }
    Keys keys = handshake.finish(number, theirs, exchange.loop.nanoTime());
    mesh.checkAdmits(peer);
    if (channel != null && channel.peersRun != theirs.run()) {
      drop("it has restarted");
    }
    SealedChannel agreed =
        channel != null ? channel : new SealedChannel(mesh, exchange, peer, theirs.run());
    agreed.add(keys);
    channel = agreed;
    keysUnknown = false;
    return agreed;
  }

  private CompletableFuture<Boolean> greet() {
    SealedChannel greeted = requireNonNull(channel);
    Greeting greeting = mesh.greeting(requireNonNull(greeted.sending()));
    return exchange
        .ask(peer, Exchange.GREET, greeting)
        .thenApply(
            answer -> {
              if (greeted.equals(channel)) {
                toldEdition = greeting.edition();
                greeted.onGreeting(answer);
              }
              return true;
            });
  }

  Greeting onGreeting(Greeting theirs) {
    SealedChannel greeted = channel;
    if (greeted == null || !greeted.confirm(theirs.key())) {
      throw new UnavailableException("the keys are not known here");
    }
    Keys keys = requireNonNull(greeted.sending());
    greeted.onGreeting(theirs);
    toldEdition = mesh.edition();
    return mesh.greeting(keys);
  }

  void drop(String why) {
    SealedChannel old = channel;
    channel = null;
    toldEdition = -1;
    problem = why;
    if (old != null) {
      old.close();
    }
  }

  void end() {
    ended = true;
    sought = false;
    if (channel != null) {
      channel.sayGoodbye();
    }
    drop("the mesh is closed");
  }
}
