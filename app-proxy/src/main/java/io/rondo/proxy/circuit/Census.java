package io.rondo.proxy.circuit;

import com.google.common.base.Stopwatch;
import io.netty.channel.Channel;
import io.rondo.core.Node;
import io.rondo.core.OverlaySpec;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.proxy.http.Reactor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final Offers ofRelays;
  private final Offers ofGateways;
  private final Map<Channel, Edition> readers = new LinkedHashMap<>();

  private final Stopwatch awake;
  private final Stopwatch sinceEdition;
  private Edition edition = Edition.NONE;
  private Duration restAt = Duration.ZERO;

  /** The lists at one time. They are compared by identity to see what a reader has had. */
  private static final class Edition {
    static final Edition NONE = new Edition(List.of(), List.of(), Map.of());

    final List<NodeId> relays;
    final List<NodeId> gateways;
    final Map<NodeId, String> offers;

    Edition(List<NodeId> relays, List<NodeId> gateways, Map<NodeId, String> offers) {
      this.relays = relays;
      this.gateways = gateways;
      this.offers = offers;
    }

    Letters.Lists since(Edition last) {
      List<Letters.Listed> listed = new ArrayList<>();
      offers.forEach(
          (id, word) ->
              listed.add(new Letters.Listed(id, word.equals(last.offers.get(id)) ? "" : word)));
      return new Letters.Lists(relays, gateways, listed);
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
      if (walking < MAX_WALKS && (started == 0 || sinceWalk.elapsed().compareTo(period) >= 0)) {
        long number = ++started;
        walking++;
        sinceWalk.reset().start();
        reactor.when(
            node.membersOf(ring),
            found -> {
              walking--;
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
    ofRelays = new Offers(node, reactor, false);
    ofGateways = new Offers(node, reactor, true);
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
    ofRelays.follow(relays.members);
    ofGateways.follow(gateways.members);
    if (!edition.equals(Edition.NONE)
        || isWhole()
        || awake.elapsed().compareTo(FIRST_PATIENCE) > 0) {
      edit();
      tell();
    }
  }

  private boolean isWhole() {
    return relays.known && gateways.known && ofRelays.areRead() && ofGateways.areRead();
  }

  /**
   * A relay is listed once the store has said whether it is a gateway too, which the ring of
   * gateways may show late. A requester that took it for a first relay could not use it as one.
   */
  private void edit() {
    List<NodeId> vetted = ofRelays.settled();
    Map<NodeId, String> serving = ofGateways.words();
    List<NodeId> ids = List.copyOf(serving.keySet());
    Map<NodeId, String> words = ofRelays.words();
    words.putAll(serving);
    if (edition.equals(Edition.NONE)
        || !vetted.equals(edition.relays)
        || !ids.equals(edition.gateways)
        || !words.equals(edition.offers)
        || sinceEdition.elapsed().compareTo(REPEAT) > 0) {
      edition = new Edition(vetted, ids, words);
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
