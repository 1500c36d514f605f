package io.rondo.proxy.circuit;

import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.http.Reactor;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The members that a requester has been connected to. One of them, as a gateway, could match the
 * requester's coming and going to a circuit's. So it serves only as a last resort, and then no
 * sooner than a random time after the two have parted.
 */
final class Acquaintances {
  private static final int LEAST_SECONDS_APART = 15;
  private static final int MOST_SECONDS_APART = 45;

  private final Node node;
  private final Reactor reactor;

  /** Only a second in which the member was seen to be gone counts. */
  private final Map<NodeId, Integer> secondsLeft = new HashMap<>();

  Acquaintances(Node node, Reactor reactor) {
    this.node = node;
    this.reactor = reactor;
  }

  void start() {
    reactor.when(
        node.connectedMembers(),
        connected -> {
          secondsLeft.replaceAll((member, left) -> Math.max(0, left - 1));
          connected.forEach(member -> meet(member.id()));
          reactor.after(Duration.ofSeconds(1), this::start);
        },
        closed -> {});
  }

  void meet(NodeId member) {
    secondsLeft.put(member, reactor.random().nextInt(LEAST_SECONDS_APART, MOST_SECONDS_APART));
  }

  boolean contains(NodeId member) {
    return secondsLeft.containsKey(member);
  }

  /** Forgets {@code member}, if its time is up. */
  void forgive(NodeId member) {
    secondsLeft.remove(member, 0);
  }
}
