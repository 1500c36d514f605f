package io.rondo.examples.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Positions;
import io.rondo.core.routing.Routing;
import io.rondo.core.sim.Simulation;
import io.rondo.proxy.walk.Walk;
import io.rondo.symphony.Symphony;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How often colluding nodes name both who asked and for what, on the links of simulated rings.
 *
 * <p>Under greedy routing every node on the path sees the URL. The first colluder knows all links,
 * so it knows which nodes' requests would reach it this way, and guesses one of them. In a circuit
 * only the gateway sees the URL. Colluders are granted perfect matching of traffic between a
 * gateway and a first relay, and as relays they offer only links to each other. As first relays
 * they hide as many honest gateways as a requester lets pass, and all if they are all three.
 */
final class Anonymity {
  private static final int NODES = 1000;

  /** A smaller ring has fewer outcomes, and is tried with fewer coalitions. */
  private static final int NODES_A_COALITION = 5;

  private static final int DESTINATIONS_A_COALITION = 5;
  private static final int CIRCUITS_A_COALITION = 5000;
  private static final double PER = 10_000;

  private final int coalitions;
  private final SplittableRandom random;
  private final Graph chord;
  private final Graph symphony;
  private final Graph relays;

  /** A ring's ids in order, and each one's links and neighbours by their place in that order. */
  private record Graph(List<NodeId> ids, List<List<Integer>> links, boolean clockwise) {
    static Graph of(long seed, Routing routing, int nodes, boolean clockwise) {
      Simulation sim = Rings.laidOut(seed, routing, nodes);
      List<Node> ring = sim.nodes().stream().sorted(Comparator.comparing(Node::id)).toList();
      List<NodeId> ids = ring.stream().map(Node::id).toList();
      List<List<Integer>> links = new ArrayList<>();
      for (int i = 0; i < nodes; i++) {
        Stream<Integer> neighbours = Stream.of((i + 1) % nodes, Math.floorMod(i - 1, nodes));
        Stream<Integer> far =
            sim.linksOf(ring.get(i)).stream().map(link -> Collections.binarySearch(ids, link.id()));
        links.add(Stream.concat(neighbours, far).distinct().toList());
      }
      return new Graph(ids, links, clockwise);
    }

    int nextHop(int from, int to) {
      long target = ids.get(to).position();
      Function<Integer, Long> left =
          link ->
              clockwise
                  ? Positions.clockwise(ids.get(link).position(), target)
                  : Positions.shortest(ids.get(link).position(), target);
      return Collections.min(links.get(from), Comparator.comparing(left, Long::compareUnsigned));
    }
  }

  /** Of 10,000 requests: how many were named rightly, and how many of those beyond doubt. */
  private record Score(double named, double certain) {}

  private Anonymity(long seed, int nodes) {
    coalitions = Math.min(nodes, NODES) / NODES_A_COALITION;
    random = new SplittableRandom(seed);
    chord = Graph.of(seed, Chord.paper(), nodes, true);
    symphony = Graph.of(seed, Symphony.paper(4), nodes, false);
    relays = Graph.of(seed, Symphony.routing(), nodes, false);
  }

  static Figure figure(long seed, @Nullable Integer chosenNodes) {
    int nodes = requireNonNullElse(chosenNodes, NODES);
    checkArgument(nodes >= 100, "this figure takes at least 100 nodes, got %s", nodes);
    Anonymity study = new Anonymity(seed, nodes);
    List<Double> percents = List.of(1.0, 10.0, 20.0);
    List<Score> chord = percents.stream().map(p -> study.greedy(study.chord, p)).toList();
    List<Score> symphony = percents.stream().map(p -> study.greedy(study.symphony, p)).toList();
    return new Figure(
        "Colluders among %d nodes name requester and destination".formatted(nodes),
        new Figure.Axis("percent_colluding", "nodes colluding, %", percents),
        "requests in 10,000",
        List.of(
            measured("greedy_chord", "greedy Chord", chord.stream().map(Score::named)),
            measured("greedy_symphony", "greedy Symphony", symphony.stream().map(Score::named)),
            measured("circuits", "circuits", percents.stream().map(study::circuits)),
            new Figure.Column(
                "square_of_share",
                "square of the share",
                Figure.Style.CSV_ONLY,
                percents.stream().map(percent -> percent * percent).toList()),
            certainty("greedy_chord_certain", chord),
            certainty("greedy_symphony_certain", symphony)));
  }

  private static Figure.Column measured(String name, String label, Stream<Double> values) {
    return new Figure.Column(name, label, Figure.Style.MEASURED, values.toList());
  }

  private static Figure.Column certainty(String name, List<Score> scores) {
    return new Figure.Column(
        name, name, Figure.Style.CSV_ONLY, scores.stream().map(Score::certain).toList());
  }

  private BitSet coalition(int nodes, double percent) {
    BitSet colluding = new BitSet(nodes);
    random
        .ints(0, nodes)
        .distinct()
        .limit(Math.round(nodes * percent / 100))
        .forEach(colluding::set);
    return colluding;
  }

  private Score greedy(Graph ring, double percent) {
    int nodes = ring.ids().size();
    double requests = 0;
    double named = 0;
    double certain = 0;
    for (int round = 0; round < coalitions; round++) {
      BitSet colluding = coalition(nodes, percent);
      for (int gateway : random.ints(DESTINATIONS_A_COALITION, 0, nodes).toArray()) {
        int[] next = IntStream.range(0, nodes).map(from -> ring.nextHop(from, gateway)).toArray();
        // How many honest nodes' requests a colluder would first see coming from each node.
        int[] suspects = new int[nodes];
        for (int requester = 0; requester < nodes; requester++) {
          if (!colluding.get(requester) && requester != gateway) {
            requests++;
            int last = requester;
            while (last != gateway && !colluding.get(next[last])) {
              last = next[last];
            }
            suspects[last] += last == gateway ? 0 : 1;
          }
        }
        // All suspects are as likely, so the guess is right for one of them.
        named += Arrays.stream(suspects).filter(count -> count > 0).count();
        certain += Arrays.stream(suspects).filter(count -> count == 1).count();
      }
    }
    return new Score(PER * named / requests, PER * certain / requests);
  }

  private double circuits(double percent) {
    List<NodeId> ids = relays.ids();
    int named = 0;
    for (int round = 0; round < coalitions; round++) {
      BitSet colluding = coalition(ids.size(), percent);
      for (int i = 0; i < CIRCUITS_A_COALITION; i++) {
        int requester;
        do {
          requester = random.nextInt(ids.size());
        } while (colluding.get(requester));
        int self = requester;
        int[] firsts =
            IntStream.generate(() -> random.nextInt(ids.size()))
                .filter(id -> id != self)
                .distinct()
                .limit(Walk.FIRST_RELAYS)
                .toArray();
        int gateway = gatewayFor(firsts, colluding);
        if (colluding.get(gateway)
            && guess(requester, firsts[0], gateway, colluding) == requester) {
          named++;
        }
      }
    }
    return PER * named / coalitions / CIRCUITS_A_COALITION;
  }

  /** Draws a gateway from those that the first relays let the requester use. */
  private int gatewayFor(int[] firsts, BitSet colluding) {
    int nodes = relays.ids().size();
    long liars = Arrays.stream(firsts).filter(colluding::get).count();
    int honest = nodes - colluding.cardinality();
    double hidden = liars == 0 ? 0 : Walk.TOLERANCE * nodes / honest;
    while (true) {
      int gateway = random.nextInt(nodes);
      boolean listed =
          colluding.get(gateway) || (liars < firsts.length && random.nextDouble() >= hidden);
      if (listed && gateway != firsts[0]) {
        return gateway;
      }
    }
  }

  /**
   * Builds a circuit to a colluding gateway, and returns whom the colluders take for its opener.
   */
  private int guess(int requester, int first, int gateway, BitSet colluding) {
    List<NodeId> ids = relays.ids();
    List<Integer> links =
        relays.links().get(first).stream().filter(id -> id != requester && id != gateway).toList();
    List<Integer> friends = links.stream().filter(colluding::get).toList();
    List<Integer> offered = colluding.get(first) && !friends.isEmpty() ? friends : links;
    int second =
        Collections.binarySearch(
            ids,
            Walk.next(
                ids.get(first),
                offered.stream().map(ids::get).toList(),
                random.nextLong(),
                random));
    if (colluding.get(first)) {
      return requester;
    }
    // Relays that are known to be in the circuit did not open it, and anyone else might have.
    int guess;
    do {
      guess = random.nextInt(ids.size());
    } while (colluding.get(guess) || guess == second || (guess == first && colluding.get(second)));
    return guess;
  }
}
