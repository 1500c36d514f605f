package io.rondo.proxy.circuit;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.walk.Walk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * What the first relays agree on. Whoever could add a gateway could show it to one requester alone,
 * and whoever could hide some could leave only its friends. So only those that all list are used,
 * and leaving one out gives its requests to nobody in particular.
 *
 * @param relays those that most list, in the order of the ring
 * @param gateways those that all list
 * @param disputed those that only some list
 */
public record Tally(
    List<NodeId> relays,
    NavigableMap<NodeId, Offer> gateways,
    NavigableMap<NodeId, Offer> disputed) {

  static final Tally EMPTY =
      new Tally(List.of(), Collections.emptyNavigableMap(), Collections.emptyNavigableMap());

  /** Counts each source's relays, and its offers that are sound. */
  static Tally of(List<Set<NodeId>> relayLists, List<Map<NodeId, Offer>> offerLists) {
    NavigableMap<NodeId, Offer> gateways = new TreeMap<>();
    NavigableMap<NodeId, Offer> disputed = new TreeMap<>();
    for (Map<NodeId, Offer> offers : offerLists) {
      offers.forEach(
          (id, offer) ->
              (offerLists.stream().allMatch(it -> offer.equals(it.get(id))) ? gateways : disputed)
                  .put(id, offer));
    }
    Multiset<NodeId> votes = HashMultiset.create();
    relayLists.forEach(votes::addAll);
    return new Tally(
        votes.elementSet().stream()
            .filter(id -> 2 * votes.count(id) > relayLists.size())
            .sorted()
            .toList(),
        gateways,
        disputed);
  }

  /** Returns the one source whose gateways differ most from the others', if there is one. */
  static Optional<NodeId> oddOneOut(Map<NodeId, Map<NodeId, Offer>> gatewaysBySource) {
    NavigableMap<Integer, List<NodeId>> byDistance = new TreeMap<>();
    gatewaysBySource.forEach(
        (source, own) -> {
          int distance =
              gatewaysBySource.values().stream()
                  .mapToInt(
                      other -> Sets.symmetricDifference(own.entrySet(), other.entrySet()).size())
                  .sum();
          byDistance.computeIfAbsent(distance, first -> new ArrayList<>()).add(source);
        });
    return byDistance.size() > 1 && byDistance.lastEntry().getValue().size() == 1
        ? Optional.of(byDistance.lastEntry().getValue().get(0))
        : Optional.empty();
  }

  /**
   * Returns where to look for the gateway of a hash, among those that are {@code fit}: at the hash,
   * or if its owner is in dispute, at a hash of that. It is empty if too much is in dispute.
   */
  public Optional<NodeId> placeOf(long hash, BiPredicate<NodeId, Offer> fit) {
    if (disputed.entrySet().stream().noneMatch(it -> fit.test(it.getKey(), it.getValue()))) {
      return Optional.of(idAt(hash));
    }
    NavigableSet<NodeId> ring = new TreeSet<>();
    Stream.concat(gateways.entrySet().stream(), disputed.entrySet().stream())
        .filter(it -> fit.test(it.getKey(), it.getValue()))
        .forEach(it -> ring.add(it.getKey()));
    if (disputedShareOf(ring) > Walk.TOLERANCE) {
      return Optional.empty();
    }
    SplittableRandom rehash = new SplittableRandom(hash);
    NodeId place = idAt(hash);
    while (disputed.containsKey(requireNonNullElse(ring.ceiling(place), ring.first()))) {
      place = idAt(rehash.nextLong());
    }
    return Optional.of(place);
  }

  private double disputedShareOf(NavigableSet<NodeId> ring) {
    double agreed = 0;
    NodeId before = ring.last();
    for (NodeId id : ring) {
      agreed += disputed.containsKey(id) ? 0 : (id.position() - before.position()) >>> 1;
      before = id;
    }
    return 1 - agreed / 0x1p63;
  }

  /** Returns the first id at a position of the ring. */
  public static NodeId idAt(long position) {
    return NodeId.fromBytes(ByteBuffer.allocate(NodeId.BYTES).putLong(position).array());
  }
}
