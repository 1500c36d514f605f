package io.rondo.examples.sim;

import static io.rondo.examples.sim.Figure.Style.CSV_ONLY;
import static io.rondo.examples.sim.Figure.Style.MEASURED;
import static java.util.Comparator.comparing;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.routing.Routing;
import io.rondo.core.sim.Simulation;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.sim.Figure.Axis;
import io.rondo.examples.sim.Figure.Column;
import io.rondo.symphony.Symphony;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What a member pays as its ring grows a hundredfold: hops, links, upkeep and load. */
final class Scale {
  /** Upkeep takes minutes of virtual time to see, so only this many members are kept at it. */
  private static final int AT_WORK = 1000;

  /** Routers slow down to one refresh in this time. */
  private static final Duration PERIOD = Duration.ofMinutes(1);

  /**
   * What a member of an idle ring sends in a second. It answers as often as it is answered, so that
   * is also the traffic which each causes in a stretch of the ring, while the rest only answer.
   */
  private record Upkeep(double packets, double bytes) {
    static Upkeep of(Simulation sim) {
      sim.nodes().stream().sorted(comparing(Node::id)).skip(AT_WORK).forEach(sim::stopRepair);
      sim.advance(PERIOD.multipliedBy(2));
      Simulation.Traffic before = sim.traffic();
      sim.advance(PERIOD);
      Simulation.Traffic after = sim.traffic();
      double memberSeconds = Math.min(AT_WORK, sim.nodes().size()) * (double) PERIOD.toSeconds();
      return new Upkeep(
          (after.packets() - before.packets()) / memberSeconds,
          (after.bytes() - before.bytes()) / memberSeconds);
    }
  }

  private record Run(LookupFigures lookups, Upkeep upkeep, Load load) {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "  %.2f hops (99%%: %d), %d failed, %.1f links, %.2f packets and %.0f bytes a second",
          lookups.meanHops(),
          lookups.p99Hops(),
          lookups.failed(),
          lookups.meanLinks(),
          upkeep.packets(),
          upkeep.bytes());
    }
  }

  private final long seed;
  private final Terminal terminal;
  private final List<Integer> sizes;

  Scale(long seed, int largest, Terminal terminal) {
    this.seed = seed;
    this.terminal = terminal;
    sizes =
        IntStream.rangeClosed(-4, 0)
            .mapToObj(step -> (int) Math.round(largest * Math.pow(10, step / 2.0)))
            .filter(size -> size >= 2)
            .toList();
  }

  Figure figure() {
    List<Run> chord = new ArrayList<>();
    List<Run> symphony = new ArrayList<>();
    for (int size : sizes) {
      chord.add(run(Chord.routing(), size));
      symphony.add(run(Symphony.routing(), size));
    }
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("nodes", "", CSV_ONLY, sizes.stream().map(Double::valueOf).toList()));
    columns.addAll(columns("chord", "Chord", chord));
    columns.addAll(columns("symphony", "Symphony", symphony));
    columns.add(unplotted("p99_load", chord, run -> run.load().p99()));
    columns.add(unplotted("fullest_load", chord, run -> run.load().fullest()));
    return new Figure(
        "Path length against size, with default settings",
        new Axis(
            "log10_nodes", "nodes, as a power of 10", sizes.stream().map(Math::log10).toList()),
        "mean hops to the owner",
        columns);
  }

  private Run run(Routing routing, int size) {
    terminal.note("Running %s with %s nodes", routing.name(), size);
    Simulation sim = Simulation.laidOut(seed, routing, size);
    // Lookups come first, as the stretch that is kept at work breaks off from the rest.
    Run run = new Run(LookupFigures.of(sim), Upkeep.of(sim), Load.of(sim));
    // The largest rings take many minutes, so what is known is told at once.
    terminal.note("%s", run);
    return run;
  }

  private static List<Column> columns(String name, String label, List<Run> runs) {
    return List.of(
        new Column(name + "_hops", label, MEASURED, each(runs, run -> run.lookups().meanHops())),
        unplotted(name + "_p99_hops", runs, run -> run.lookups().p99Hops()),
        unplotted(name + "_failed", runs, run -> run.lookups().failed()),
        unplotted(name + "_links", runs, run -> run.lookups().meanLinks()),
        unplotted(name + "_packets_a_second", runs, run -> run.upkeep().packets()),
        unplotted(name + "_bytes_a_second", runs, run -> run.upkeep().bytes()));
  }

  private static Column unplotted(String name, List<Run> runs, ToDoubleFunction<Run> measure) {
    return new Column(name, name, CSV_ONLY, each(runs, measure));
  }

  private static List<Double> each(List<Run> runs, ToDoubleFunction<Run> measure) {
    return runs.stream().map(measure::applyAsDouble).toList();
  }
}
