package io.rondo.core.transport.netty;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;

/**
 * The inbound handshakes of a node, by where they come from. Anyone can start one and each costs
 * the loop a signature, so no one source may take all the time or all the places.
 */
final class Handshakes {
  static final int MAX_IN_PROGRESS = 512;
  static final int A_SECOND = 250;
  static final int BURST = 2000;

  private static final long COST_NANOS = Duration.ofSeconds(1).toNanos() / A_SECOND;
  private static final int MAX_SOURCES = 4096;

  private final Map<ByteBuffer, Long> paidUntilNanos =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_SOURCES)
          .<ByteBuffer, Long>build()
          .asMap();
  private final SetMultimap<ByteBuffer, Runnable> inProgress = LinkedHashMultimap.create();

  /** A host in IPv6 can pick any address of its /64. */
  private static ByteBuffer sourceOf(InetAddress address) {
    byte[] bytes = address.getAddress();
    return ByteBuffer.wrap(bytes, 0, Math.min(bytes.length, Long.BYTES));
  }

  /** Says whether {@code from} is within its rate, and if so counts a handshake against that. */
  boolean allows(InetAddress from, long nowNanos) {
    ByteBuffer source = sourceOf(from);
    long owed = Math.max(0, paidUntilNanos.getOrDefault(source, nowNanos) - nowNanos) + COST_NANOS;
    if (owed > BURST * COST_NANOS) {
      return false;
    }
    paidUntilNanos.put(source, nowNanos + owed);
    return true;
  }

  /** Gives a handshake a place, which may be the oldest of the source that has the most. */
  void begin(InetAddress from, Runnable abort) {
    inProgress.put(sourceOf(from), abort);
    if (inProgress.size() > MAX_IN_PROGRESS) {
      Set<Runnable> most =
          inProgress.get(
              Collections.max(
                  inProgress.keySet(), Comparator.comparingInt(it -> inProgress.get(it).size())));
      Runnable oldest = most.iterator().next();
      most.remove(oldest);
      oldest.run();
    }
  }

  void end(InetAddress from, Runnable abort) {
    inProgress.remove(sourceOf(from), abort);
  }
}
