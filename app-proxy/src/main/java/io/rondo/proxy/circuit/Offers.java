package io.rondo.proxy.circuit;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.proxy.http.Reactor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The signed offers of one ring's members, as the store has them. */
final class Offers {
  private static final Duration LASTS = Duration.ofMinutes(5);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** A range of the store may be out for good, and must not take relays with it. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Node node;
  private final Reactor reactor;
  private final boolean expected;
  private Map<Peer, Reading> readings = Map.of();

  private final class Reading {
    final Stopwatch sinceFirst = reactor.stopwatch();
    final Stopwatch sinceLast = reactor.stopwatch().reset();
    Optional<String> word = Optional.empty();
    boolean asking;
    boolean answered;

    void refreshIfDue(NodeId member) {
      boolean unread = !answered || (expected && word.isEmpty());
      if (asking || !(unread || expected)) {
        return;
      }
      if (!sinceLast.isRunning() || sinceLast.elapsed().compareTo(unread ? RETRY : LASTS) > 0) {
        asking = true;
        sinceLast.reset().start();
        reactor.when(
            SignedOffer.fetch(node, member),
            found -> {
              asking = false;
              answered = true;
              word = found;
            },
            failure -> asking = false);
      }
    }
  }

  /** Creates the offers of a ring. Unless they are {@code expected} there, each is read once. */
  Offers(Node node, Reactor reactor, boolean expected) {
    this.node = node;
    this.reactor = reactor;
    this.expected = expected;
  }

  /** Forgets all but {@code members}, and reads those of their offers that are due. */
  void follow(List<Peer> members) {
    readings = Maps.toMap(members, it -> requireNonNullElseGet(readings.get(it), Reading::new));
    readings.forEach((member, reading) -> reading.refreshIfDue(member.id()));
  }

  boolean areRead() {
    return readings.values().stream().allMatch(it -> it.answered);
  }

  /** Returns the members of which it is known whether they have an offer, or will not be. */
  List<NodeId> settled() {
    return Maps.filterValues(
            readings, it -> it.answered || it.sinceFirst.elapsed().compareTo(PATIENCE) > 0)
        .keySet()
        .stream()
        .map(Peer::id)
        .toList();
  }

  /** Returns a new map of the offers that were found, in the order of the ring. */
  Map<NodeId, String> words() {
    Map<NodeId, String> words = new LinkedHashMap<>();
    readings.forEach((member, reading) -> reading.word.ifPresent(it -> words.put(member.id(), it)));
    return words;
  }
}
