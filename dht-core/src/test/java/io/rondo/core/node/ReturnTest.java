package io.rondo.core.node;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Functions;
import com.google.common.collect.Maps;
import io.rondo.core.Bucket;
import io.rondo.core.Change;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A member that was cut off has declared views of its own, and callers may reach it first. */
class ReturnTest {
  private static final List<String> KEYS = IntStream.range(0, 12).mapToObj(i -> "key" + i).toList();

  /** On these seeds a client's first contact after the heal is the member that was away. */
  @ParameterizedTest
  @ValueSource(longs = {4, 5})
  void callersThatCanReachTheMajorityMissNoWrite(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Bucket<Integer> writer = sim.addClient().bucket("test", Integer.class);
          Bucket<Integer> reader = sim.addClient().bucket("test", Integer.class);
          List<Change<Integer>> changes = new ArrayList<>();
          KEYS.forEach(key -> reader.watch(key, changes::add).join());
          sim.partition(List.of(sim.anyNode()));
          sim.advance(seconds(17));
          sim.delay(Duration.ofMillis(1), Duration.ofMillis(200));
          sim.heal();
          for (int count = 1; count <= 5; count++) {
            Map<String, Integer> values = Maps.toMap(KEYS, Functions.constant(count));
            writer.putAll(values).join();
            assertThat(reader.getAll(KEYS).join()).isEqualTo(values);
          }
          assertThat(changes)
              .isNotEmpty()
              .allMatch(
                  change ->
                      change.afterGap()
                          || change.value().orElseThrow() == change.previous().orElse(0) + 1);
        });
  }
}
