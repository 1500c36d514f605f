package io.rondo.sns;

import io.rondo.chord.Chord;
import io.rondo.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run a club on three simulated members. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class SimulatedTown {
  protected final Simulation sim = Simulation.of(11, Chord.routing(), 3);
  protected @TempDir Path folder;

  /** Founds a club. */
  protected Town town(Governance governance) {
    return new Town(sim::anyNode, folder.resolve("town-" + sim.random().nextLong()), governance);
  }

  /** Lets watches fire and upkeep end. */
  protected void settle() {
    sim.advance(Duration.ofSeconds(2));
  }
}
