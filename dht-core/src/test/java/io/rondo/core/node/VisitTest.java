package io.rondo.core.node;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.addOnDisk;
import static io.rondo.core.sim.Sims.awaitHealthy;
import static io.rondo.core.sim.Sims.bucket;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Node;
import io.rondo.core.agreement.Atomics;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A short program joins a small ring as a member, and closes while it is being given its share. */
class VisitTest {
  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void visitorsTakeNoMajorityWithThem(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        1,
        sim -> {
          bucket(sim.node(0)).put("tomo", "Saitama").join();
          Atomics counts = sim.node(0).agreements().atomics("counts").join();
          for (int visit = 1; visit <= 5; visit++) {
            List<Node> visitors =
                Stream.generate(() -> seed % 2 == 0 ? sim.add() : addOnDisk(sim, identity()))
                    .limit(sim.random().nextInt(1, 4))
                    .toList();
            visitors.forEach(
                visitor -> assertThat(bucket(visitor).get("tomo").join()).contains("Saitama"));
            sim.advance(Duration.ofMillis(sim.random().nextInt(1 << visit)));
            sim.closeAll(visitors);
            awaitHealthy(sim);
            assertThat(counts.increment("visits", 1).join()).isEqualTo(visit);
          }
        });
  }
}
