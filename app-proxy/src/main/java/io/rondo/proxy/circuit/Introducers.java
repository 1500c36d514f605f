package io.rondo.proxy.circuit;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.walk.Walk;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Whom a requester asks for the lists, in turns, while it has no relay at all. */
final class Introducers {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Node node;
  private final Reactor reactor;
  private final Guards guards;
  private final Set<NodeId> met;
  private final Set<NodeId> gateways;
  private final Runnable onReady;
  private final Deque<List<NodeId>> turns = new ArrayDeque<>();
  private Search search = Search.IDLE;

  private enum Search {
    IDLE,
    WAITING,
    ASKING
  }

  /** Creates a search that runs {@code onReady} when {@link #next} is worth calling again. */
  Introducers(
      Node node,
      Reactor reactor,
      Guards guards,
      Set<NodeId> met,
      Set<NodeId> gateways,
      Runnable onReady) {
    this.node = node;
    this.reactor = reactor;
    this.guards = guards;
    this.met = met;
    this.gateways = gateways;
    this.onReady = onReady;
  }

  boolean areBeingAsked() {
    return search == Search.ASKING;
  }

  /** Says whether every member has been asked in vain. */
  boolean areSpent() {
    return areBeingAsked() && turns.isEmpty();
  }

  void stop() {
    turns.clear();
    search = Search.IDLE;
  }

  /** Returns those to ask now, or none if that has to wait. */
  List<NodeId> next() {
    if (!turns.isEmpty()) {
      return turns.remove();
    }
    if (search == Search.IDLE) {
      search = Search.WAITING;
      reactor.when(
          node.members()
              .thenCompose(all -> node.connectedMembers().thenApply(it -> Map.entry(all, it))),
          found -> {
            lineUp(found.getKey(), found.getValue());
            search = Search.ASKING;
            onReady.run();
          },
          failure -> pause());
    } else if (search == Search.ASKING) {
      pause();
    }
    return List.of();
  }

  private void pause() {
    search = Search.WAITING;
    reactor.after(
        PAUSE,
        () -> {
          search = Search.IDLE;
          onReady.run();
        });
  }

  /**
   * Remembered relays are asked together, so that none can hide the others. Then come members that
   * know this node already, and only if none of those relays, strangers. A gateway that is asked is
   * lost as one, so none is while a remembered relay may just be slow to come back.
   */
  private void lineUp(List<Peer> members, List<Peer> connected) {
    List<NodeId> others = new ArrayList<>(members.stream().map(Peer::id).toList());
    others.remove(node.id());
    List<NodeId> remembered = guards.remembered(others);
    turns.addAll(Lists.partition(remembered, Walk.FIRST_RELAYS));

    connected.forEach(member -> met.add(member.id()));
    if (!remembered.isEmpty()) {
      others.removeAll(Sets.difference(gateways, met));
    }
    Collections.shuffle(others, new Random(reactor.random().nextLong()));
    others.sort(
        Comparator.comparing(guards::isDismissed)
            .thenComparing(id -> !met.contains(id))
            .thenComparing(gateways::contains));
    others.forEach(id -> turns.add(List.of(id)));
  }
}
