package io.rondo.examples.sim;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.routing.Routing;
import io.rondo.core.sim.Simulation;
import java.time.Duration;

/** Builds rings at rest, with their upkeep stopped so that a measurement pays only for itself. */
final class Rings {
  static final int MAX_LAID_OUT = 100_000;
  private static final int MAX_GROWN = 4096;

  /** Two of the slowest refreshes: one to mend links, and one to learn where others' now lead. */
  private static final Duration SETTLING = Duration.ofSeconds(150);

  private Rings() {}

  static Simulation laidOut(long seed, Routing routing, int nodes) {
    checkSize(nodes);
    Simulation sim = Simulation.laidOut(seed, routing, nodes);
    sim.stopRepair();
    return sim;
  }

  static Simulation grown(long seed, Routing routing, int nodes) {
    Simulation sim = Simulation.of(seed, routing, checkGrowable(nodes));
    sim.advance(SETTLING);
    sim.stopRepair();
    return sim;
  }

  static int checkGrowable(int nodes) {
    checkSize(nodes);
    checkArgument(
        nodes <= MAX_GROWN, "a ring is grown to at most %s nodes, got %s", MAX_GROWN, nodes);
    return nodes;
  }

  static void checkSize(int nodes) {
    checkArgument(
        nodes >= 2 && nodes <= MAX_LAID_OUT,
        "--nodes must be between 2 and %s, got %s",
        MAX_LAID_OUT,
        nodes);
  }
}
