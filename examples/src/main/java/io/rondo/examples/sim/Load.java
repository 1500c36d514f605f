package io.rondo.examples.sim;

import com.google.common.math.Quantiles;
import io.rondo.core.identity.Positions;
import io.rondo.core.sim.Simulation;
import java.util.Arrays;

/**
 * How much of the key space members hold with the default three copies, as multiples of the mean.
 * Each has a machine of its own, so it holds its own range and the two before.
 */
record Load(double p99, double fullest) {
  private static final int COPIES = 3;

  static Load of(Simulation sim) {
    long[] positions =
        sim.nodes().stream().mapToLong(node -> node.self().position()).sorted().toArray();
    int members = positions.length;
    if (members <= COPIES) {
      return new Load(1, 1);
    }
    double[] loads = new double[members];
    for (int i = 0; i < members; i++) {
      long held = Positions.clockwise(positions[i], positions[(i + COPIES) % members]);
      loads[i] = Positions.toShare(held) * members / COPIES;
    }
    return new Load(
        Quantiles.percentiles().index(99).compute(loads), Arrays.stream(loads).max().orElseThrow());
  }
}
