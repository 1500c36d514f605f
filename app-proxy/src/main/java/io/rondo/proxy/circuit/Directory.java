package io.rondo.proxy.circuit;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Recent;
import io.rondo.proxy.walk.Walk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * All relays and all gateways, as a requester knows them.
 *
 * <p>A gateway that knew who is online could match them to circuits by their times. So the
 * requester asks nobody but its first relays, which are no gateways if it can be helped, and they
 * send each change unasked. With none remembered, it is introduced by the member that it joined
 * through, which knows of it anyway. It lives on the reactor's thread.
 */
public final class Directory {

  private static final Duration DISGRACE = Duration.ofSeconds(30);
  private static final Duration EXIT_MEMORY = Duration.ofHours(1);
  private static final Duration REVIEW = Duration.ofSeconds(5);

  /** A first relay that holds requests up for so many seconds in one period is dismissed. */
  private static final int DISSENT_SECONDS = 10;

  private static final Duration DISSENT_PERIOD = Duration.ofMinutes(5);

  /** At most one gateway in so many is given up to serve as a standby first relay. */
  private static final int GATEWAYS_A_STANDBY = 4;

  /** A grant may be revoked or expire, so an offer is checked again now and then. */
  private static final Duration CHECK_LASTS = Duration.ofMinutes(1);

  private static final int MAX_CHECKED_CHARS = 8 << 20;

  private final Node node;
  private final Reactor reactor;
  private final Guards guards;
  private final Map<NodeId, Source> sources = new LinkedHashMap<>();

  /**
   * Members that have had a connection to the requester, and could match its times to a circuit's.
   */
  private final Set<NodeId> met = new HashSet<>();

  private final Introducers introducers;
  private final Multiset<NodeId> dissent = HashMultiset.create();

  /** Relays that were lately seen to be gateways. One drops off both lists while the rings mend. */
  private final Set<NodeId> exits;

  private final Set<NodeId> failed;
  private final LoadingCache<Letters.Listed, Optional<Offer>> checked;

  private final List<Runnable> listeners = new ArrayList<>();
  private List<NodeId> entries = List.of();
  private Tally tally = Tally.EMPTY;
  private boolean loaded;
  private boolean heldUp;

  /** Creates a directory that knows nothing until it is started. */
  public Directory(Node node, Reactor reactor, Guards guards) {
    this.node = node;
    this.reactor = reactor;
    this.guards = guards;
    exits = Recent.members(EXIT_MEMORY, reactor.ticker());
    introducers = new Introducers(node, reactor, guards, met, exits, this::review);
    failed = Recent.members(DISGRACE, reactor.ticker());
    checked =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .ticker(reactor.ticker())
            .expireAfterWrite(CHECK_LASTS)
            .maximumWeight(MAX_CHECKED_CHARS)
            .<Letters.Listed, Optional<Offer>>weigher(
                (listed, offer) -> 200 + listed.offer().length())
            .build(CacheLoader.from(it -> SignedOffer.open(node, it.id(), it.offer())));
  }

  /** Has {@code listener} run whenever the lists may have changed. */
  public void onNews(Runnable listener) {
    listeners.add(listener);
  }

  /** Starts looking. */
  public void start() {
    reactor.every(Duration.ofSeconds(1), this::noteConnections);
    reactor.every(REVIEW, this::review);
    reactor.every(Duration.ofSeconds(1), this::countDissent);
    reactor.every(DISSENT_PERIOD, dissent::clear);
  }

  private void noteConnections() {
    reactor.when(
        node.connectedMembers(), all -> all.forEach(member -> met.add(member.id())), closed -> {});
  }

  private void review() {
    for (NodeId relay : List.copyOf(sources.keySet())) {
      if (requireNonNull(sources.get(relay)).isOver()) {
        sources.remove(relay);
        if (!introducers.areBeingAsked()) {
          failed.add(relay);
        }
      }
    }
    if (sources.isEmpty()) {
      publish(List.of(), true);
      loaded |= introducers.areSpent();
      introducers.next().forEach(this::ask);
      return;
    }
    if (sources.values().stream().anyMatch(Source::hasSpoken)) {
      introducers.stop();
    }
    if (sources.values().stream().allMatch(Source::hasSpoken)) {
      List<NodeId> wanted = choose();
      if (sources.keySet().containsAll(wanted)) {
        loaded = true;
        List.copyOf(sources.keySet()).stream()
            .filter(relay -> !wanted.contains(relay))
            .forEach(relay -> requireNonNull(sources.remove(relay)).close());
        guards.forget(Sets.difference(gateways().keySet(), Set.copyOf(wanted)));
        publish(wanted, true);
        node.avoid(Sets.difference(Sets.union(exits, gateways().keySet()), Set.copyOf(wanted)));
        return;
      }
      wanted.forEach(this::ask);
    }
    publish(entries.stream().filter(sources::containsKey).toList(), false);
  }

  /** Returns the first relays that are to be used. A gateway is one only for want of any other. */
  private List<NodeId> choose() {
    Set<NodeId> listed = new TreeSet<>(sources.keySet());
    Set<NodeId> gateways = new HashSet<>();
    for (Source source : sources.values()) {
      listed.addAll(source.relays());
      exits.addAll(offersOf(source).keySet());
      gateways.addAll(gatewaysOf(source).keySet());
    }
    listed.remove(node.id());

    listed.removeIf(guards::isDismissed);
    for (Set<NodeId> some : List.of(gateways, exits)) {
      Set<NodeId> strangers = Sets.difference(some, met);
      if (strangers.size() == 1) {
        listed.removeAll(strangers); // As a first relay it would have no gateway to lead to.
      }
    }
    List<NodeId> working = listed.stream().filter(id -> !failed.contains(id)).toList();
    List<NodeId> plain = working.stream().filter(id -> !exits.contains(id)).toList();
    if (working.isEmpty()) {
      return guards.among(List.copyOf(sources.keySet()), 1, reactor.random());
    }
    List<NodeId> chosen = new ArrayList<>(guards.among(plain, Walk.FIRST_RELAYS, reactor.random()));
    int spare = (plain.isEmpty() ? 1 : 0) + gateways.size() / GATEWAYS_A_STANDBY;
    chosen.addAll(
        guards.among(
            working.stream().filter(exits::contains).toList(),
            Math.min(spare, Walk.FIRST_RELAYS - chosen.size()),
            reactor.random()));
    return chosen;
  }

  private Map<NodeId, Offer> offersOf(Source source) {
    Map<NodeId, Offer> sound = new HashMap<>();
    source
        .offers()
        .forEach(
            (id, word) ->
                checked
                    .getUnchecked(new Letters.Listed(id, word))
                    .ifPresent(it -> sound.put(id, it)));
    sound.remove(node.id());
    return sound;
  }

  private Map<NodeId, Offer> gatewaysOf(Source source) {
    Map<NodeId, Offer> offers = offersOf(source);
    offers.keySet().retainAll(source.gateways());
    return offers;
  }

  /** While a first relay is being replaced, the rest cannot change the gateways by themselves. */
  private void publish(List<NodeId> voters, boolean complete) {
    entries = voters;
    List<Source> heard = voters.stream().map(id -> requireNonNull(sources.get(id))).toList();
    Tally counted =
        Tally.of(
            heard.stream()
                .<Set<NodeId>>map(it -> Sets.difference(it.relays(), Set.of(node.id())))
                .toList(),
            heard.stream().map(this::gatewaysOf).toList());
    tally = complete ? counted : new Tally(counted.relays(), tally.gateways(), tally.disputed());
    listeners.forEach(Runnable::run);
  }

  private void ask(NodeId relay) {
    if (!sources.containsKey(relay)) {
      met.add(relay);
      Source source = new Source(() -> reactor.loop().execute(this::review));
      sources.put(relay, source);
      source.open(node, reactor, relay);
    }
  }

  /** Says whether the first relays have sent their lists, or none could be found. */
  public boolean isLoaded() {
    return loaded;
  }

  /** Returns what the first relays have said. */
  public Tally tally() {
    return tally;
  }

  /** Returns the relays but this node, in the order of the ring. */
  public List<NodeId> relays() {
    return tally.relays();
  }

  /** Returns the gateways but this node, in the order of the ring. */
  public NavigableMap<NodeId, Offer> gateways() {
    return tally.gateways();
  }

  /** Returns the first relays, oldest first. Circuits enter by one, and the others stand by. */
  List<NodeId> entries() {
    return entries;
  }

  /** Says whether a node knows of the requester: as its seed, or as a first relay of this run. */
  public boolean hasMet(NodeId member) {
    return met.contains(member);
  }

  /** Says whether a gateway that has not met the requester has lately dropped off the list. */
  public boolean missesAStranger() {
    return exits.stream().anyMatch(id -> !hasMet(id) && !gateways().containsKey(id));
  }

  /** Notes that a request has to wait, as the first relays disagree. */
  public void onDispute() {
    heldUp = true;
  }

  private void countDissent() {
    if (heldUp) {
      heldUp = false;
      Tally.oddOneOut(Maps.toMap(entries, id -> gatewaysOf(requireNonNull(sources.get(id)))))
          .ifPresent(this::onDissent);
    }
  }

  private void onDissent(NodeId entry) {
    dissent.add(entry);
    if (dissent.count(entry) >= DISSENT_SECONDS
        && guards.dismiss(entry, reactor.clock().instant())) {
      requireNonNull(sources.remove(entry)).close();
      review();
    }
  }

  /** Has circuits enter by the next first relay from now on, with {@code entry} as the last. */
  void demote(NodeId entry) {
    if (entries.contains(entry)) {
      guards.moveBehind(entry, entries.get(entries.size() - 1));
      reactor.loop().execute(this::review);
    }
  }

  /** Says whether a first relay was given up because it has lied, or become a gateway. */
  boolean isLeftBehind(NodeId entry) {
    return (guards.isDismissed(entry) || gateways().containsKey(entry)) && !entries.contains(entry);
  }

  /** Has another relay stand in for a first relay, for a while. */
  void passOver(NodeId entry) {
    failed.add(entry);
    reactor.loop().execute(this::review);
  }

  boolean lists(NodeId id, Role role) {
    return switch (role) {
      case ENTRY, LISTS -> entries.contains(id);
      case MIDDLE -> Collections.binarySearch(relays(), id) >= 0;
      case GATEWAY, SIBLING -> gateways().containsKey(id);
      case DESK -> true;
    };
  }
}
