package io.rondo.core.sim;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.addOnDisk;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Bucket;
import io.rondo.core.Node;
import io.rondo.core.error.NodeClosedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static List<Object> stormyRun(long seed) {
    Simulation sim = Simulation.of(seed, ROUTING, 8);
    Chaos chaos = new Chaos(sim, sim::add, Chaos.Fault.values());
    List<Object> trace = new ArrayList<>();
    for (int step = 0; step < 20; step++) {
      chaos.strike();
      var unused =
          bucket(sim.anyNode())
              .put("k" + step, "v")
              .whenComplete((done, failure) -> trace.add(sim.elapsed()));
      sim.advance(seconds(2));
      trace.add(sim.traffic());
    }
    return trace;
  }

  @Test
  void oneSeedReplaysARunExactlyAndAnotherDoesNot() {
    assertThat(stormyRun(7)).isEqualTo(stormyRun(7)).isNotEqualTo(stormyRun(8));
  }

  @Test
  void aFailingTestNamesItsSeed() {
    assertThatThrownBy(
            () -> Simulation.run(4242, ROUTING, 1, sim -> assertThat(sim.nodes()).isEmpty()))
        .hasMessageContaining("seed 4242");
  }

  @Test
  void aWarmCallTakesOneRoundTripAtTheDelayGiven() {
    Simulation.run(
        1,
        ROUTING,
        24,
        sim -> {
          Bucket<String> bucket = bucket(sim.addClient());
          bucket.put("key", "cold").join();
          sim.advance(seconds(1));
          sim.delay(Duration.ofMillis(10), Duration.ofMillis(10));
          Duration before = sim.elapsed();
          bucket.put("key", "warm").join();
          assertThat(bucket.get("key").join()).contains("warm");
          assertThat(sim.elapsed().minus(before)).isEqualTo(Duration.ofMillis(2 * 20));
        });
  }

  @Test
  void aCallMadeAsItsNodeStopsFails() {
    Simulation sim = Simulation.of(1, ROUTING, 1);
    Bucket<String> bucket = bucket(sim.node(0));
    bucket.put("key", "value").join();
    CompletableFuture<?> first = bucket.get("key");
    CompletableFuture<?> endless = getForEver(bucket);
    first.join(); // The other call's callback is now the next event.
    sim.crash(sim.node(0));
    assertThatThrownBy(endless::join).hasCauseInstanceOf(NodeClosedException.class);
  }

  private static CompletableFuture<?> getForEver(Bucket<String> bucket) {
    return bucket.get("key").thenCompose(value -> getForEver(bucket));
  }

  @Test
  void aPausedNodeAnswersOnlyWhenItWakes() {
    Simulation.run(
        1,
        ROUTING,
        1,
        sim -> {
          Duration before = sim.elapsed();
          sim.pause(sim.node(0), seconds(2));
          assertThat(sim.node(0).members().join()).hasSize(1);
          assertThat(sim.elapsed().minus(before)).isEqualTo(seconds(2));
        });
  }

  @Test
  void aCrashLosesWhatASimulatedDiskHadNotSynced() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          Node node = addOnDisk(sim, builder -> builder);
          bucket(node).put("synced", "value").join();
          CompletableFuture<Void> unsynced = bucket(node).put("unsynced", "value");
          sim.advance(Duration.ZERO);
          Node again = sim.restart(node);
          assertThatThrownBy(unsynced::join).hasCauseInstanceOf(NodeClosedException.class);
          assertThat(bucket(again).getAll(List.of("synced", "unsynced")).join())
              .containsOnlyKeys("synced");
        });
  }
}
