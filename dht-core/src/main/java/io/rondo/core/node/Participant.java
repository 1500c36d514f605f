package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.primitives.Longs;
import io.rondo.core.MemberEvent;
import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.overlay.Census;
import io.rondo.core.overlay.Owners;
import io.rondo.core.overlay.Requests;
import io.rondo.core.ring.Seeds;
import io.rondo.core.routing.Lookup;
import io.rondo.core.routing.internal.ClientLookups;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.routing.internal.RingWalk;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Operations;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's part in one ring, the main one or an overlay, as a member or a client: the user's
 * threads on one side, and the loop on the other.
 */
abstract class Participant extends Storefront implements Membership {
  private static final Logger log = LoggerFactory.getLogger(Participant.class);
  private static final Duration HANDOVER_POLL = Duration.ofMillis(5);

  final Host host;
  final Loop loop;
  final Duration timeout;
  final boolean open;
  final Transport transport;
  final @Nullable Member member;
  final Lookups lookups;
  final Calls calls;
  final Owners owners;
  final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final Operations operations;
  private final Records records;
  private final Census census;
  private boolean leaving;

  /**
   * @param name that of the overlay, or empty for the main ring
   * @param open whether anyone may be a member, so that lookups must be checked
   * @param membership makes the parts of a member, and is not called for a client
   */
  Participant(
      String name,
      Host host,
      Transport transport,
      Duration timeout,
      Seeds seeds,
      boolean open,
      Supplier<Member> membership) {
    this.host = host;
    this.loop = host.loop();
    this.timeout = timeout;
    this.open = open;
    this.transport = transport;
    member = transport.self().isMember() ? membership.get() : null;
    lookups = member != null ? member.lookups() : new ClientLookups(transport, seeds, open);
    operations = new Operations(transport, lookups, timeout);
    calls = new Calls(host, transport);
    records = Records.of(host, calls, operations);
    owners = new Owners(name, lookups, member != null ? member.ring() : null);
    census = new Census(loop, lookups, owners, host.offload());
  }

  abstract Requests requests();

  @Override
  final Records records() {
    return records;
  }

  /** Waits on the loop, as {@link Node#ready(Duration)} describes. */
  final CompletableFuture<Boolean> awaitReady(Duration patience) {
    long start = loop.nanoTime();
    return calls.persistUnless(
        failure ->
            (member != null && member.breakdown() != null)
                || ((member == null || member.joiner().isStuck())
                    && Duration.ofNanos(loop.nanoTime() - start).compareTo(patience) >= 0),
        this::checkReady);
  }

  private CompletableFuture<Boolean> checkReady() {
    RondoException breakdown = member == null ? null : member.breakdown();
    if (breakdown != null) {
      return failedFuture(breakdown);
    }
    if (member == null || !member.ring().hasJoined()) {
      return lookups.find(transport.self().position(), false).thenApply(found -> true);
    }
    return member.store().isCaughtUp()
        ? completedFuture(true)
        : failedFuture(new UnavailableException("still catching up"));
  }

  public final CompletableFuture<List<Peer>> members() {
    return call(() -> RingWalk.members(lookups));
  }

  public final CompletableFuture<Lookup> lookup(long position) {
    return call(
        () ->
            lookups
                .find(position, false)
                .thenApply(
                    found ->
                        new Lookup(
                            found.around().self(), List.copyOf(Longs.asList(found.path())))));
  }

  @Override
  public final <Q, R> CompletableFuture<R> requestOwner(
      String key, Protocol<Q, R> protocol, Q request) {
    return requestOwner(Owners.positionOf(key), protocol, request, timeout);
  }

  @Override
  public final <Q, R> CompletableFuture<R> requestOwner(
      long position, Protocol<Q, R> protocol, Q request, Duration limit) {
    return Payloads.request(
        calls,
        protocol,
        request,
        limit,
        body -> requests().askOwner(owners, position, protocol.name(), body, limit));
  }

  @Override
  public final CompletableFuture<Registration> watchMembers(Consumer<MemberEvent> listener) {
    Audience<MemberEvent> audience = new Audience<>(calls, listener);
    Census.Listener differences =
        (left, joined) -> {
          left.forEach(peer -> audience.tell(new MemberEvent(MemberEvent.Kind.LEFT, peer)));
          joined.forEach(peer -> audience.tell(new MemberEvent(MemberEvent.Kind.JOINED, peer)));
        };
    return calls.run(
        () ->
            calls
                .persist(timeout, () -> RingWalk.members(lookups))
                .thenApply(members -> audience.until(census.watch(members, differences))));
  }

  final <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> attempt) {
    return calls.run(() -> calls.persist(timeout, attempt));
  }

  /** Lets calls in hand finish, hands over, leaves the ring and stops. It runs on the loop. */
  final void leave() {
    if (leaving || stopped.isDone()) {
      return;
    }
    leaving = true;
    records.leases().releaseAll();
    // Calls of many steps come first, since draining refuses their next step.
    loop.supervise(
        calls
            .linger(timeout)
            .thenCompose(
                over -> {
                  records.leases().releaseAll(); // Those that were taken meanwhile.
                  return operations.drain();
                })
            .thenRunAsync(
                () -> {
                  if (member != null) {
                    member.handOver();
                  }
                  awaitHandover(loop.nanoTime() + timeout.toNanos());
                },
                loop));
  }

  private void awaitHandover(long deadlineNanos) {
    boolean late = loop.nanoTime() - deadlineNanos >= 0;
    if (late) {
      log.warn(
          "Closing before every range was handed over; the other replicas will make up the copies");
    }
    if (member == null) {
      stop();
    } else if (member.isHandedOver() || late) {
      loop.supervise(member.leave().whenComplete((told, failure) -> stop()));
    } else if (!stopped.isDone()) {
      loop.schedule(HANDOVER_POLL, () -> awaitHandover(deadlineNanos));
    }
  }

  /** Stops everything and ends every call. It runs on the loop. */
  public final void stop() {
    if (stopped.isDone()) {
      return;
    }
    try {
      if (member != null) {
        member.freeze();
      }
      census.stop();
      operations.abort();
      calls.close();
      onStop();
      transport.close();
    } finally {
      stopped.complete(true);
    }
  }

  /** Stops whatever else was started. */
  abstract void onStop();
}
