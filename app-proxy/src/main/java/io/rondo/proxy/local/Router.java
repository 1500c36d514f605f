package io.rondo.proxy.local;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.rondo.core.Membership;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.circuit.Directory;
import io.rondo.proxy.circuit.Offer;
import io.rondo.proxy.circuit.Pioneer;
import io.rondo.proxy.circuit.Tally;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Recent;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.trustees.Charter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Chooses a request's gateway from the whole list, without asking anyone. */
final class Router {
  /** A hot URL's gateway and the next two share it; they also stand in when it fails. */
  private static final int NEIGHBOURHOOD = 3;

  private static final String DISPUTE =
      "the first relays disagree about the gateways, so one may be lying; the odd one out of three is replaced, once a day at most";

  private final RandomGenerator random;
  private final Directory directory;
  private final Pioneer pioneer;
  private final List<Charter> charter;
  private final Set<String> hot;

  record Choice(NodeId gateway, boolean spread) {}

  /** Creates a router that uses only the gateways with this charter, or with none. */
  Router(Reactor reactor, Directory directory, Pioneer pioneer, List<Charter> charter) {
    random = reactor.random();
    hot = Recent.urls(Duration.ofMinutes(1), reactor.ticker());
    this.directory = directory;
    this.pioneer = pioneer;
    this.charter = charter;
  }

  void markHot(Target url) {
    hot.add(url.toString());
  }

  /** Returns the gateways whose terms are the user's. */
  List<NodeId> usable() {
    return List.copyOf(Maps.filterValues(directory.gateways(), this::agrees).keySet());
  }

  /** Returns those of them that know nothing of the user. Any other could tell its circuit. */
  List<NodeId> strangers() {
    return usable().stream().filter(id -> !directory.hasMet(id)).toList();
  }

  /**
   * Says whether a refusal is over lists that differ, as they do for a moment after each change.
   */
  static boolean isDispute(Refusal why) {
    return why.text().equals(DISPUTE);
  }

  private boolean agrees(Offer offer) {
    return offer.charter().equals(charter);
  }

  /** Returns why no request can be carried just now, or null if one can. */
  @Nullable Refusal shortage() {
    if (!directory.isLoaded()) {
      return new Refusal(503, "the first relays have not sent their lists yet");
    }
    if (directory.relays().isEmpty()) {
      return new Refusal(503, "too few relays: none is known; every `rondo node` is one");
    }
    if (directory.gateways().isEmpty()) {
      return new Refusal(
          503,
          directory.tally().disputed().isEmpty()
              ? "no gateway is known; `rondo node --gateway` runs one"
              : DISPUTE);
    }
    List<NodeId> usable = usable();
    if (usable.isEmpty()) {
      List<Charter> theirs = directory.gateways().firstEntry().getValue().charter();
      return new Refusal(
          503,
          theirs.isEmpty()
              ? "no gateway has the trustees that were accepted here; see `rondo trustees show`"
              : "the gateways have trustees that are not accepted here (%s); to agree, run `rondo trustees accept %s` and restart"
                  .formatted(theirs.get(0), theirs.get(0).fingerprint()));
    }
    Refusal tooFew = pioneer.shortageFor(usable.get(0));
    return tooFew == null && strangers().isEmpty() ? knowsTheUser("every gateway") : tooFew;
  }

  private Refusal knowsTheUser(String which) {
    return new Refusal(
        503,
        which
            + " has met this user, and would see both ends; "
            + (directory.missesAStranger() ? "wait for one that is away, " : "")
            + "restart the proxy, with --join of a member that is no gateway, or add a gateway");
  }

  /**
   * Returns the gateway for {@code request}, other than those that have refused it.
   *
   * @throws Refusal if there is none
   */
  Choice choose(Request request, List<NodeId> refusers) {
    Target target = request.target();
    boolean shared = request.isAnonymous();
    String key = shared ? target.toString() : target.host();
    NodeId place = placeOf(key, target.port()).orElse(null);
    if (place == null) {
      directory.onDispute();
      throw new Refusal(503, DISPUTE);
    }
    List<NodeId> near = strangersNear(place, target.port(), refusers);
    if (near.isEmpty()) {

      throw requireNonNullElse(shortage(), noGatewayFor(place, target.port()));
    }
    NodeId owner = near.get(0);
    near.removeIf(pioneer::suspects);
    if (near.isEmpty()) {
      return new Choice(owner, false);
    }
    // Its neighbours ask the ring's owner for a hot URL, and that one must not know the user
    // either.
    if (shared
        && near.get(0).equals(owner)
        && hot.contains(key)
        && !directory.hasMet(ownerOnTheRing(key))) {
      NodeId any = near.get(random.nextInt(near.size()));
      return new Choice(any, !any.equals(owner));
    }
    return new Choice(near.get(0), false);
  }

  private NodeId ownerOnTheRing(String key) {
    NavigableMap<NodeId, Offer> all = directory.gateways();
    return requireNonNullElse(
        all.ceilingKey(Tally.idAt(Membership.positionOf(key))), all.firstKey());
  }

  private Optional<NodeId> placeOf(String key, int port) {
    return directory
        .tally()
        .placeOf(
            Membership.positionOf(key),
            (id, offer) ->
                agrees(offer)
                    && offer.allows(port)
                    && !directory.hasMet(id)
                    && (directory.gateways().containsKey(id) || !pioneer.suspects(id)));
  }

  private Refusal noGatewayFor(NodeId place, int port) {
    return near(place, port, directory::hasMet).isEmpty()
        ? new Refusal(
            403, "no gateway allows port " + port + "; an operator can, with --gateway-allow")
        : knowsTheUser("every gateway for port " + port);
  }

  boolean hasOther(Request request, List<NodeId> refusers) {
    return !strangersNear(Tally.idAt(0), request.target().port(), refusers).isEmpty();
  }

  private List<NodeId> strangersNear(NodeId place, int port, List<NodeId> refusers) {
    return near(place, port, id -> !directory.hasMet(id) && !refusers.contains(id));
  }

  private List<NodeId> near(NodeId start, int port, Predicate<NodeId> fit) {
    NavigableMap<NodeId, Offer> all = directory.gateways();
    List<NodeId> near = new ArrayList<>(NEIGHBOURHOOD);
    for (Map.Entry<NodeId, Offer> gateway :
        Iterables.concat(all.tailMap(start).entrySet(), all.headMap(start).entrySet())) {
      if (agrees(gateway.getValue())
          && gateway.getValue().allows(port)
          && fit.test(gateway.getKey())
          && near.add(gateway.getKey())
          && near.size() == NEIGHBOURHOOD) {
        break;
      }
    }
    return near;
  }
}
