package io.rondo.proxy.local;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.rondo.core.Membership;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.circuit.Directory;
import io.rondo.proxy.circuit.Offer;
import io.rondo.proxy.circuit.Pioneer;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Recent;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.trustees.Charter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Chooses a request's gateway from the whole list, without asking anyone. */
final class Router {
  /** A hot URL's gateway and the next two share it; they also stand in when it fails. */
  private static final int NEIGHBOURHOOD = 3;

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

  /** Returns those of them that know nothing of the user, or all if there is no such. */
  List<NodeId> preferred() {
    List<NodeId> strangers = usable().stream().filter(id -> !directory.hasMet(id)).toList();
    return strangers.isEmpty() ? usable() : strangers;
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
      return new Refusal(503, "no gateway is known; `rondo node --gateway` runs one");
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
    return pioneer.shortageFor(usable.get(0));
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
    List<NodeId> near = fitNear(key, target.port(), refusers);
    if (near.isEmpty()) {
      throw requireNonNullElse(shortage(), noGatewayFor(target));
    }
    NodeId owner = near.get(0);
    near.removeIf(pioneer::suspects);
    if (near.isEmpty()) {
      return new Choice(owner, false);
    }
    if (shared && near.get(0).equals(owner) && hot.contains(key)) {
      NodeId any = near.get(random.nextInt(near.size()));
      return new Choice(any, !any.equals(owner));
    }
    // A crowd's requests still meet at an owner that was passed over only for knowing the user.
    NodeId first = near(key, target.port(), id -> true).get(0);
    return new Choice(
        near.get(0),
        shared && refusers.isEmpty() && !first.equals(owner) && !pioneer.seesUser(first));
  }

  private Refusal noGatewayFor(Target target) {
    return near(target.host(), target.port(), pioneer::seesUser).isEmpty()
        ? new Refusal(
            403,
            "no gateway allows port " + target.port() + "; an operator can, with --gateway-allow")
        : new Refusal(
            503,
            "the only gateway for port %d is also the first relay, and would see both ends; it takes a relay that is no gateway"
                .formatted(target.port()));
  }

  boolean hasOther(Request request, List<NodeId> refusers) {
    Target target = request.target();
    return !fitNear(target.host(), target.port(), refusers).isEmpty();
  }

  /**
   * A gateway that knows of the user is the last resort, which no other can bring about by
   * refusing. One that is a first relay is never used.
   */
  private List<NodeId> fitNear(String key, int port, List<NodeId> refusers) {
    List<NodeId> strangers = near(key, port, id -> !directory.hasMet(id) && !refusers.contains(id));
    return strangers.isEmpty() && refusers.stream().allMatch(directory::hasMet)
        ? near(key, port, id -> !pioneer.seesUser(id) && !refusers.contains(id))
        : strangers;
  }

  private List<NodeId> near(String key, int port, Predicate<NodeId> fit) {
    NodeId start =
        NodeId.fromBytes(
            ByteBuffer.allocate(NodeId.BYTES).putLong(Membership.positionOf(key)).array());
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
