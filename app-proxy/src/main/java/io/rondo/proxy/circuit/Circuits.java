package io.rondo.proxy.circuit;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.http.Reactor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A requester's circuits, one to each last hop: built ahead of need, and replaced as they age. */
public final class Circuits {
  /** With more gateways than this, only the relays of a circuit are joined ahead of need. */
  private static final int MOST_KEPT_OPEN = 16;

  private static final int SPARE_STEMS = 4;
  private static final int STALLED_AFTER_SECONDS = 15;

  private final NodeId self;
  private final Reactor reactor;
  private final Directory directory;
  private final Pioneer pioneer;
  private final Duration lifetime;
  private final Duration stagger;

  private final Set<NodeId> planned = new HashSet<>();
  private final Map<NodeId, Circuit> open = new HashMap<>();
  private final Set<Circuit> unclosed = new LinkedHashSet<>();
  private final Map<NodeId, CompletableFuture<Circuit>> building = new HashMap<>();
  private final List<Pioneer.Stem> spares = new ArrayList<>();
  private final Map<NodeId, Streak> streaks = new HashMap<>();
  private int sparesOrdered;

  /**
   * Creates a set of circuits, each of which takes new requests for {@code lifetime}. One that no
   * request waits for is put off by up to {@code stagger}.
   */
  public Circuits(
      NodeId self,
      Reactor reactor,
      Directory directory,
      Pioneer pioneer,
      Duration lifetime,
      Duration stagger) {
    this.self = self;
    this.reactor = reactor;
    this.directory = directory;
    this.pioneer = pioneer;
    this.lifetime = lifetime;
    this.stagger = stagger;
  }

  /** Returns the circuit to {@code end}, after one attempt to build it if there is none. */
  public CompletableFuture<Circuit> to(NodeId end, Role role) {
    Circuit circuit = open.get(end);
    if (circuit != null && circuit.mux().hasRoom()) {
      return completedFuture(circuit);
    }
    Optional<NodeId> entry =
        directory.entries().stream().findFirst().filter(it -> pioneer.shortageFor(end) == null);
    CompletableFuture<Circuit> built = build(end, role);
    reactor.when(built, it -> {}, failure -> entry.ifPresent(it -> blame(it, end, built)));
    return built;
  }

  /** Builds a circuit that nothing else uses or resembles, for a request that names the user. */
  public CompletableFuture<Circuit> apart(NodeId end, Role role) {
    return pioneer.scatteredStem(end).thenCompose(stem -> pioneer.finish(stem, end, role));
  }

  /** Notes that an exchange came to its end on {@code circuit}. */
  public void onSuccess(Circuit circuit) {
    streaks.remove(circuit.entry());
  }

  /** Notes that {@code circuit} has failed an exchange. */
  public void onFailure(Circuit circuit) {
    blame(circuit.entry(), circuit.end(), circuit);
  }

  private void blame(NodeId entry, NodeId end, Object attempt) {
    if (!directory.lists(end, Role.GATEWAY)) {
      return;
    }
    Streak streak = streaks.computeIfAbsent(entry, first -> new Streak());
    if (!streak.add(end, attempt)) {
      return;
    }
    if (streak.needsAnotherGateway()) {
      pioneer.suspect(end);
    } else if (streak.isLong()) {
      streaks.remove(entry);
      directory.demote(entry);
      discard(entry::equals);
    }
  }

  /** Counts a second, and takes no more requests on circuits that carry nothing back. */
  public void countSilence() {
    for (Circuit circuit : List.copyOf(open.values())) {
      if (circuit.mux().countSilence() >= STALLED_AFTER_SECONDS) {
        retire(circuit);
        onFailure(circuit);
      }
    }
  }

  private void retire(Circuit circuit) {
    open.remove(circuit.end(), circuit);
    circuit.mux().retire();
  }

  /** Gives up the circuits and stems that enter by some first relays. */
  private void discard(Predicate<NodeId> entries) {
    List.copyOf(open.values()).stream()
        .filter(it -> entries.test(it.entry()))
        .forEach(this::retire);
    spares.stream().filter(it -> entries.test(it.path.get(0))).forEach(pioneer::close);
  }

  @CanIgnoreReturnValue
  private CompletableFuture<Circuit> build(NodeId end, Role role) {
    CompletableFuture<Circuit> running = building.get(end);
    if (running != null) {
      return running;
    }
    CompletableFuture<Circuit> built = new CompletableFuture<>();
    building.put(end, built);
    reactor.when(
        stemFor(end).thenCompose(stem -> pioneer.finish(stem, end, role)),
        circuit -> {
          building.remove(end);
          adopt(end, circuit);
          built.complete(circuit);
        },
        failure -> {
          building.remove(end);
          built.completeExceptionally(failure);
        });
    return built;
  }

  private CompletableFuture<Pioneer.Stem> stemFor(NodeId end) {
    for (Pioneer.Stem spare : spares) {
      if (spare.channel.isActive() && !spare.path.contains(end)) {
        spares.remove(spare);
        return completedFuture(spare);
      }
    }
    return pioneer.stem(end);
  }

  private void adopt(NodeId end, Circuit circuit) {
    Circuit old = open.put(end, circuit);
    if (old != null) {
      old.mux().retire();
    }
    unclosed.add(circuit);
    circuit
        .channel
        .closeFuture()
        .addListener(
            closed -> {
              open.remove(end, circuit);
              unclosed.remove(circuit);
            });
    keepEndsApart();
  }

  /** A gateway that has come to know the requester must not go on seeing both ends. */
  private void keepEndsApart() {
    for (Circuit circuit : List.copyOf(unclosed)) {
      if (directory.hasMet(circuit.end()) && directory.lists(circuit.end(), Role.GATEWAY)) {
        circuit.close();
      }
    }
  }

  /** Replaces what has aged, and builds what {@code gateways} will need. */
  public void tend(List<NodeId> gateways) {
    keepEndsApart();
    discard(directory::isLeftBehind);
    boolean few = gateways.size() <= MOST_KEPT_OPEN;
    for (NodeId end : List.copyOf(open.keySet())) {
      Circuit circuit = requireNonNull(open.get(end));
      // One that is being replaced serves meanwhile, but a relay must not prolong that at will.
      Duration limit = few && gateways.contains(end) ? lifetime.multipliedBy(2) : lifetime;
      if (isOlder(circuit.age, limit)) {
        retire(circuit);
      }
    }
    for (Pioneer.Stem spare : List.copyOf(spares)) {
      if (!spare.channel.isActive() || isOlder(spare.age, lifetime)) {
        spares.remove(spare);
        pioneer.close(spare);
      }
    }
    if (few) {
      gateways.forEach(this::plan);
    } else {
      for (int i = spares.size() + sparesOrdered; i < SPARE_STEMS; i++) {
        orderSpare();
      }
    }
  }

  /** Builds at a random moment, so that no gateway is told when the user has come. */
  private void plan(NodeId gateway) {
    if (isWanted(gateway) && planned.add(gateway)) {
      reactor.after(
          Duration.ofNanos(reactor.random().nextLong(stagger.toNanos())),
          () -> {
            planned.remove(gateway);
            if (isWanted(gateway)) {
              build(gateway, Role.GATEWAY);
            }
          });
    }
  }

  private boolean isWanted(NodeId gateway) {
    Circuit circuit = open.get(gateway);
    return (circuit == null || isOlder(circuit.age, lifetime))
        && directory.lists(gateway, Role.GATEWAY)
        && !directory.hasMet(gateway);
  }

  private void orderSpare() {
    sparesOrdered++;
    reactor.when(
        pioneer.stem(self),
        stem -> {
          sparesOrdered--;
          spares.add(stem);
        },
        failure -> sparesOrdered--);
  }

  private static boolean isOlder(Stopwatch age, Duration limit) {
    return age.elapsed().compareTo(limit) > 0;
  }

  /** Returns the hops of each circuit that takes requests. */
  public List<List<NodeId>> paths() {
    return open.values().stream().map(Circuit::path).toList();
  }
}
