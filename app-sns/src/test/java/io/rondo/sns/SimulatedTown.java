package io.rondo.sns;

import io.rondo.bloom.SearchIndex;
import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run a club on three simulated members. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class SimulatedTown {
  protected final Simulation sim = ring();
  protected @TempDir Path folder;

  private static Simulation ring() {
    Simulation sim = Simulation.of(11, Chord.routing(), 0);
    for (int i = 0; i < 3; i++) {
      String[] seeds = sim.nodes().stream().map(Node::address).toArray(String[]::new);
      sim.builder().rule(SearchIndex.rule()).join(seeds).start().ready().join();
    }
    return sim;
  }

  /** Founds a club. */
  protected Town town(Governance governance) {
    return new Town(sim::anyNode, folder.resolve("town-" + sim.random().nextLong()), governance);
  }

  /** Lets watches fire and upkeep end. */
  protected void settle() {
    sim.advance(Duration.ofSeconds(2));
  }
}
