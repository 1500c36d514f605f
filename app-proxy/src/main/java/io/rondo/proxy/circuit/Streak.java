package io.rondo.proxy.circuit;

import io.rondo.core.identity.NodeId;
import java.util.HashSet;
import java.util.Set;

/** The circuits that have failed a request since one last worked through the same first relay. */
final class Streak {
  private static final int LONG = 8;

  private final Set<Object> attempts = new HashSet<>();
  private final Set<NodeId> gateways = new HashSet<>();

  /** Counts {@code attempt} once, however many requests it has failed, and says if it is new. */
  boolean add(NodeId gateway, Object attempt) {
    gateways.add(gateway);
    return attempts.add(attempt);
  }

  /** Says whether the gateway may be to blame, so that another must be tried if there is one. */
  boolean needsAnotherGateway() {
    return attempts.size() == LONG - 1 && gateways.size() == 1;
  }

  boolean isLong() {
    return attempts.size() >= LONG;
  }
}
