package io.rondo.examples.sim;

import static io.rondo.examples.sim.Figure.Style.CSV_ONLY;
import static io.rondo.examples.sim.Figure.Style.MEASURED;
import static io.rondo.examples.sim.Figure.Style.PUBLISHED;
import static java.lang.Double.NaN;

import io.rondo.chord.Chord;
import io.rondo.core.routing.Routing;
import io.rondo.core.sim.Simulation;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.sim.Figure.Axis;
import io.rondo.examples.sim.Figure.Column;
import io.rondo.symphony.Symphony;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The experiments of the Chord paper (Stoica et al., 2003) and Symphony's (Manku et al., 2003). */
final class Experiments {
  private static final int CHORD_NODES = 1000;
  private static final int CHORD_SUCCESSORS = 20;
  private static final int CHORD_LARGEST = 16_384;
  private static final int SYMPHONY_NODES = 32_768;
  private static final int SCALE_NODES = 1000;
  private static final int PLACED_NODES = 16;

  private final long seed;
  private final @Nullable Integer chosenNodes;
  private final Terminal terminal;

  /** Without {@code chosenNodes}, each experiment runs at its paper's size. */
  Experiments(long seed, @Nullable Integer chosenNodes, Terminal terminal) {
    this.seed = seed;
    this.chosenNodes = chosenNodes;
    this.terminal = terminal;
  }

  Figure anonymity() {
    return Anonymity.figure(seed, chosenNodes);
  }

  Figure scale() {
    return new Scale(seed, nodes(SCALE_NODES), terminal).figure();
  }

  Figure placement() {
    return Placement.figure(seed, Rings.checkGrowable(nodes(PLACED_NODES)));
  }

  Figure chordPath() {
    int largest = nodes(CHORD_LARGEST);
    List<Double> powers = Stream.iterate(1.0, i -> Math.pow(2, i) <= largest, i -> i + 1).toList();
    Axis x = new Axis("log2_nodes", "nodes, as a power of 2", powers);
    List<LookupFigures> paper = sweep(x, power -> atRest(Chord.paper(), 1 << (int) power));
    List<LookupFigures> tuned = sweep(x, power -> atRest(Chord.routing(), 1 << (int) power));
    return new Figure(
        "Chord: path length against size",
        x,
        "mean hops to the owner",
        List.of(
            new Column("mean_hops", "paper's form", MEASURED, each(paper, LookupFigures::meanHops)),
            // The paper's lookup ends at the owner's predecessor.
            new Column(
                "published_mean_hops_plus_1",
                "published ½ log₂ N, plus 1",
                PUBLISHED,
                each(powers, power -> power / 2 + 1)),
            new Column(
                "default_mean_hops", "default", MEASURED, each(tuned, LookupFigures::meanHops)),
            unplotted("p99_hops", each(paper, LookupFigures::p99Hops)),
            unplotted("failed", each(paper, LookupFigures::failed)),
            unplotted("default_failed", each(tuned, LookupFigures::failed))));
  }

  Figure chordFailures() {
    int nodes = nodes(CHORD_NODES);
    Axis x =
        new Axis(
            "percent_crashed", "nodes crashed at once, %", List.of(0., 10., 20., 30., 40., 50.));
    List<LookupFigures> runs = sweep(x, percent -> afterCrashes(nodes, percent));
    return new Figure(
        "Chord: %d nodes, %d successors, no repair".formatted(nodes, CHORD_SUCCESSORS),
        x,
        "mean hops",
        List.of(
            new Column("mean_hops", "Rondo", MEASURED, each(runs, LookupFigures::meanHops)),
            published("mean_hops", CHORD_NODES, 3.84, 4.03, 4.22, 4.44, 4.69, 5.09),
            unplotted("p99_hops", each(runs, LookupFigures::p99Hops)),
            unplotted("failed", each(runs, LookupFigures::failed))));
  }

  private LookupFigures afterCrashes(int nodes, double percent) {
    Simulation sim = Rings.laidOut(seed, Chord.paper(CHORD_SUCCESSORS), nodes);
    Roster roster = new Roster(sim.nodes());
    for (int left = (int) (nodes * percent / 100); left > 0; left--) {
      sim.crash(roster.removeAny(sim.random()));
    }
    return LookupFigures.of(sim);
  }

  Figure chordChurn() {
    int nodes = nodes(CHORD_NODES);
    Axis x = new Axis("rate", "joins a second, and as many leaves", List.of(.05, .1, .2, .3, .4));
    List<Tally> runs =
        sweep(
            x,
            rate ->
                Churn.run(Simulation.laidOut(seed, Chord.paper(CHORD_SUCCESSORS), nodes), rate));
    return new Figure(
        "Chord: %d nodes, %d successors, under churn".formatted(nodes, CHORD_SUCCESSORS),
        x,
        "failed lookups in 10,000",
        List.of(
            new Column("failed", "Rondo", MEASURED, each(runs, Tally::failed)),
            published("failed", CHORD_NODES, NaN, NaN, NaN, NaN, 15),
            unplotted("mean_hops", each(runs, Tally::meanHops)),
            unplotted("p99_hops", each(runs, Tally::p99Hops))));
  }

  Figure symphonyLinks() {
    int nodes = nodes(SYMPHONY_NODES);
    Axis x = new Axis("links", "long links drawn by each node", List.of(1., 2., 4., 8., 15.));
    List<LookupFigures> runs = sweep(x, links -> atRest(Symphony.paper((int) links), nodes));
    return new Figure(
        "Symphony: %d nodes, links used both ways, lookahead".formatted(nodes),
        x,
        "mean hops to the owner",
        List.of(
            new Column("mean_hops", "Rondo", MEASURED, each(runs, LookupFigures::meanHops)),
            published("mean_hops", SYMPHONY_NODES, NaN, NaN, 7.56, NaN, 4.4),
            unplotted("p99_hops", each(runs, LookupFigures::p99Hops)),
            unplotted("failed", each(runs, LookupFigures::failed))));
  }

  private int nodes(int inPaper) {
    return Objects.requireNonNullElse(chosenNodes, inPaper);
  }

  private LookupFigures atRest(Routing routing, int nodes) {
    return LookupFigures.of(Rings.laidOut(seed, routing, nodes));
  }

  private <T> List<T> sweep(Axis x, DoubleFunction<T> run) {
    List<T> results = new ArrayList<>();
    for (double value : x.values()) {
      terminal.note("Running with %s %s", x.name(), Figure.format(value));
      results.add(run.apply(value));
    }
    return results;
  }

  /** Published values say nothing about a ring of another size, and are left out there. */
  private Column published(String name, int atNodes, double... values) {
    boolean apply = nodes(atNodes) == atNodes;
    return new Column(
        "published_" + name,
        "published",
        apply ? PUBLISHED : CSV_ONLY,
        Arrays.stream(values).mapToObj(value -> apply ? value : NaN).toList());
  }

  private static Column unplotted(String name, List<Double> values) {
    return new Column(name, name, CSV_ONLY, values);
  }

  private static <T> List<Double> each(List<T> runs, ToDoubleFunction<T> measure) {
    return runs.stream().map(measure::applyAsDouble).toList();
  }
}
