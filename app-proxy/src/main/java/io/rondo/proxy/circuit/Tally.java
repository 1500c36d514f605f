package io.rondo.proxy.circuit;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rondo.core.identity.NodeId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What most sources agree on. One alone could hide every gateway but its friends, or show a gateway
 * to a single requester, whose circuits that gateway would then know.
 *
 * @param relays in the order of the ring
 */
record Tally(List<NodeId> relays, NavigableMap<NodeId, Offer> gateways) {
  static final Tally EMPTY = new Tally(List.of(), Collections.emptyNavigableMap());

  /** Counts each source's relays, and its offers that are sound. */
  static Tally of(List<Set<NodeId>> relayLists, List<Map<NodeId, Offer>> offerLists) {
    NavigableMap<NodeId, Offer> gateways = new TreeMap<>();
    inMost(offerLists.stream().map(Map::entrySet).toList())
        .forEach(gateway -> gateways.put(gateway.getKey(), gateway.getValue()));
    return new Tally(inMost(relayLists).sorted().toList(), gateways);
  }

  private static <T> Stream<T> inMost(List<Set<T>> lists) {
    Multiset<T> votes = HashMultiset.create();
    lists.forEach(votes::addAll);
    return votes.elementSet().stream().filter(it -> 2 * votes.count(it) > lists.size());
  }
}
