package io.rondo.proxy.circuit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.netty.channel.Channel;
import io.rondo.core.Node;
import io.rondo.core.OverlaySpec;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.proxy.http.Reactor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A relay's lists of all relays and gateways, which it sends to the requesters that have it as a
 * first relay. It looks on a timer alone, and goes on for a random time after the last of them has
 * left, so those who are asked learn nothing of any one requester.
 */
final class Census {
  private static final Logger log = LoggerFactory.getLogger(Census.class);
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration PERIOD = Duration.ofMillis(500);
  private static final Duration PERIOD_A_MEMBER = Duration.ofMillis(50);
  private static final Duration OFFER_LASTS = Duration.ofMinutes(5);
  private static final Duration LONGEST_LINGER = Duration.ofMinutes(10);

  /** The first lists wait so long for a ring whose members have all crashed. */
  private static final Duration FIRST_PATIENCE = Duration.ofSeconds(5);

  /** Keeps a stream on which nothing changes from seeming idle. */
  private static final Duration REPEAT = Duration.ofMinutes(5);

  private static final Duration WALK_PATIENCE = Duration.ofSeconds(1);
  private static final int MAX_WALKS = 4;

  private final Node node;
  private final Reactor reactor;
  private final Listing relays;
  private final Listing gateways;
  private final Map<Peer, Reading> offers = new LinkedHashMap<>();
  private final Map<Channel, Edition> readers = new LinkedHashMap<>();

  /** How many walks of the gateways had begun when each relay was first seen. */
  private final Map<NodeId, Long> arrivals = new HashMap<>();

  private final Stopwatch awake;
  private final Stopwatch sinceEdition;
  private Edition edition = Edition.NONE;
  private Duration restAt = Duration.ZERO;

  /** The lists at one time. They are compared by identity to see what a reader has had. */
  private static final class Edition {
    static final Edition NONE = new Edition(List.of(), Map.of());

    final List<NodeId> relays;
    final Map<NodeId, String> offers;

    Edition(List<NodeId> relays, Map<NodeId, String> offers) {
      this.relays = relays;
      this.offers = offers;
    }

    Letters.Lists since(Edition last) {
      List<Letters.Listed> listed = new ArrayList<>();
      offers.forEach(
          (id, word) ->
              listed.add(new Letters.Listed(id, word.equals(last.offers.get(id)) ? "" : word)));
      return new Letters.Lists(relays, listed);
    }
  }

  /** One gateway's offer, as the store had it. */
  private final class Reading {
    final Stopwatch age = reactor.stopwatch();
    Optional<String> word = Optional.empty();
    boolean asking;
    boolean answered;

    void refresh(NodeId gateway) {
      asking = true;
      age.reset().start();
      reactor.when(
          SignedOffer.fetch(node, gateway),
          found -> {
            asking = false;
            answered = true;
            word = found;
          },
          failure -> {
            asking = false;
            answered = true;
          });
    }

    boolean isDue() {
      return !asking && age.elapsed().compareTo(word.isPresent() ? OFFER_LASTS : WALK_PATIENCE) > 0;
    }
  }

  /** One overlay's members. */
  private final class Listing {
    private final OverlaySpec ring;
    private final Stopwatch sinceWalk = reactor.stopwatch();
    private List<Peer> members = List.of();
    private boolean known;
    private long started;
    private long applied;
    private long ended;
    private boolean urgent = true;
    private int walking;

    Listing(OverlaySpec ring) {
      this.ring = ring;
    }

    /** A walk that waits for a dead member must not keep the next from finding it gone. */
    void walkIfDue() {
      Duration period = known ? PERIOD.plus(PERIOD_A_MEMBER.multipliedBy(members.size())) : TICK;
      if (walking > 0) {
        period = period.plus(WALK_PATIENCE);
      }
      if (walking < MAX_WALKS && (urgent || sinceWalk.elapsed().compareTo(period) >= 0)) {
        urgent = false;
        long number = ++started;
        walking++;
        sinceWalk.reset().start();
        reactor.when(
            node.membersOf(ring),
            found -> {
              walking--;
              ended = Math.max(ended, number);
              if (number > applied) {
                applied = number;
                known = true;
                members = found;
              }
            },
            failure -> {
              // Trouble on the main ring is no reason to give up circuits that work.
              log.debug("Cannot list {}: {}", ring.name(), failure.toString());
              walking--;
              ended = Math.max(ended, number);
            });
      }
    }
  }

  Census(Node node, Reactor reactor) {
    this.node = node;
    this.reactor = reactor;
    awake = reactor.stopwatch().reset();
    sinceEdition = reactor.stopwatch();
    relays = new Listing(Rings.RELAYS);
    gateways = new Listing(Rings.GATEWAYS);
  }

  /** Sends the lists on {@code channel} once they are known, and again whenever they change. */
  void serve(Channel channel) {
    readers.put(channel, Edition.NONE);
    channel
        .closeFuture()
        .addListener(
            closed -> {
              readers.remove(channel);
              restAt =
                  awake.elapsed().plusMillis(reactor.random().nextLong(LONGEST_LINGER.toMillis()));
            });
    if (awake.isRunning()) {
      tell();
    } else {
      awake.start();
      tick();
    }
  }

  private void tick() {
    if (readers.isEmpty() && awake.elapsed().compareTo(restAt) > 0) {
      awake.reset();
      edition = Edition.NONE;
      relays.known = false;
      gateways.known = false;
      return;
    }
    reactor.after(TICK, this::tick);
    relays.walkIfDue();
    gateways.walkIfDue();
    readOffers();
    if (!edition.equals(Edition.NONE)
        || isWhole()
        || awake.elapsed().compareTo(FIRST_PATIENCE) > 0) {
      edit();
      tell();
    }
  }

  private void readOffers() {
    offers.keySet().retainAll(new HashSet<>(gateways.members));
    for (Peer gateway : gateways.members) {
      if (!offers.containsKey(gateway) || offers.get(gateway).isDue()) {
        offers.computeIfAbsent(gateway, unread -> new Reading()).refresh(gateway.id());
      }
    }
  }

  private boolean isWhole() {
    return relays.known && gateways.known && offers.values().stream().noneMatch(it -> it.asking);
  }

  /**
   * A new relay is listed once it is known whether it is a gateway too. A requester that took it
   * for a first relay meanwhile could not use it as a gateway.
   */
  private List<NodeId> vettedRelays() {
    List<NodeId> ids = relays.members.stream().map(Peer::id).toList();
    arrivals.keySet().retainAll(new HashSet<>(ids));
    for (NodeId id : ids) {
      if (edition.equals(Edition.NONE)) {
        arrivals.put(id, Long.MIN_VALUE);
      } else if (arrivals.putIfAbsent(id, gateways.started) == null) {
        gateways.urgent = true;
      }
    }
    Set<NodeId> unread = new HashSet<>();
    Maps.filterValues(offers, it -> !it.answered).keySet().forEach(it -> unread.add(it.id()));
    return ids.stream()
        .filter(id -> requireNonNull(arrivals.get(id)) < gateways.ended && !unread.contains(id))
        .toList();
  }

  private void edit() {
    List<NodeId> ids = vettedRelays();
    Map<NodeId, String> words = new LinkedHashMap<>();
    offers.forEach((gateway, reading) -> reading.word.ifPresent(it -> words.put(gateway.id(), it)));
    if (edition.equals(Edition.NONE)
        || !ids.equals(edition.relays)
        || !words.equals(edition.offers)
        || sinceEdition.elapsed().compareTo(REPEAT) > 0) {
      edition = new Edition(ids, words);
      sinceEdition.reset().start();
    }
  }

  /** A reader that is behind is passed over, and gets a later edition. */
  private void tell() {
    for (Channel channel : List.copyOf(readers.keySet())) {
      Edition last = readers.get(channel);
      if (last != null && !last.equals(edition) && channel.isWritable()) {
        readers.put(channel, edition);
        Letters.send(channel, edition.since(last));
      }
    }
  }
}
