package io.rondo.core.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.hash.Hashing;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Positions;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.ring.Ring;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.transport.Peer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Who owns which position of one ring. What it remembers of others is checked by the node that is
 * asked, so a stale entry costs a retry.
 */
public final class Owners {
  private static final int MAX_CACHED = 4096;

  private record Arc(long after, NodeId owner) {}

  /** The overlay's name, or empty for the main ring. */
  final String name;

  private final Lookups lookups;
  private final @Nullable Ring ring;
  private final NavigableMap<Long, Arc> arcs = new TreeMap<>();

  /** Creates the view of a member of {@code ring}, or with none, of a client. */
  public Owners(String name, Lookups lookups, @Nullable Ring ring) {
    this.name = name;
    this.lookups = lookups;
    this.ring = ring;
  }

  /** Returns where a key or a topic lies: the first 64 bits of its SHA-256. */
  public static long positionOf(String key) {
    return ByteBuffer.wrap(Hashing.sha256().hashString(key, UTF_8).asBytes()).getLong();
  }

  boolean isMine(long position) {
    if (ring == null || !ring.isMember()) {
      return false;
    }
    Neighbourhood around = ring.neighbourhood();
    return around.predecessors().isEmpty()
        ? around.successors().isEmpty()
        : Positions.isWithin(
            position, around.predecessors().get(0).position(), around.self().position());
  }

  /** Runs {@code listener} whenever this member's neighbours change. */
  void onChange(Runnable listener) {
    if (ring != null) {
      ring.onChange((before, now) -> listener.run());
    }
  }

  /** Makes one attempt to reach the owner of {@code position}. */
  CompletableFuture<Link> reach(long position, Links links) {
    return Futures.recover(
        find(position).thenCompose(links::to),
        failure -> {
          forget(position);
          return failedFuture(failure);
        });
  }

  private CompletableFuture<NodeId> find(long position) {
    Map.Entry<Long, Arc> cached = covering(position);
    return cached != null
        ? completedFuture(cached.getValue().owner())
        : lookups.find(position, true).thenApply(found -> learn(found.around()));
  }

  private NodeId learn(Neighbourhood around) {
    if (arcs.size() >= MAX_CACHED) {
      arcs.clear();
    }
    Peer owner = around.self();
    arcs.put(owner.position(), new Arc(around.before(owner.position()).position(), owner.id()));
    return owner.id();
  }

  void forget(long position) {
    Map.Entry<Long, Arc> cached = covering(position);
    if (cached != null) {
      arcs.remove(cached.getKey());
    }
  }

  private Map.@Nullable Entry<Long, Arc> covering(long position) {
    Map.Entry<Long, Arc> next = arcs.ceilingEntry(position);
    if (next == null) {
      next = arcs.firstEntry();
    }
    return next != null && Positions.isWithin(position, next.getValue().after(), next.getKey())
        ? next
        : null;
  }
}
