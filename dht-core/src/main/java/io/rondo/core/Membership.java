package io.rondo.core;

import io.rondo.core.overlay.Owners;
import io.rondo.core.transport.Protocol;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What the main ring and every {@link Overlay} offer about their members. */
public interface Membership {
  /** Returns where {@code key} lies on any ring: the first 64 bits of the SHA-256 of its UTF-8. */
  static long positionOf(String key) {
    return Owners.positionOf(key);
  }

  /**
   * Sends a request to the owner of {@link #positionOf positionOf(key)}, with the node's timeout.
   */
  <Q, R> CompletableFuture<R> requestOwner(String key, Protocol<Q, R> protocol, Q request);

  /**
   * Sends a request, as {@link Messaging#request} does, to the first member at or after {@code
   * position}. That member checks that it is the owner before it runs its handler. Ownership is no
   * lock: each side of a partition has an owner.
   */
  <Q, R> CompletableFuture<R> requestOwner(
      long position, Protocol<Q, R> protocol, Q request, Duration timeout);

  /**
   * Tells {@code listener} of each present member, and then of each that joins or leaves, one at a
   * time and a second or so after the ring has noticed. A member that comes and goes in between is
   * not reported, and two nodes may hear of changes in different orders.
   */
  CompletableFuture<Registration> watchMembers(Consumer<MemberEvent> listener);
}
