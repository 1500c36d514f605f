package io.rondo.core.store;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.addOnDisk;
import static io.rondo.core.sim.Sims.assertHolds;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.numbered;
import static io.rondo.core.sim.Sims.seconds;
import static io.rondo.core.sim.Sims.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.node.RunningNode;
import io.rondo.core.sim.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the store costs as it grows, counted in bytes and virtual time. */
class ScaleTest {
  /** A million in the long profile. */
  private static final int KEYS = Long.getLong("rondo.seeds", 24) >= 1000 ? 1_000_000 : 100_000;

  private static long bytesOver(Simulation sim, Duration time) {
    long before = sim.traffic().bytes();
    sim.advance(time);
    return sim.traffic().bytes() - before;
  }

  private static Duration slowestOfAHundredReads(Simulation sim) {
    return IntStream.range(0, 100)
        .mapToObj(
            i -> {
              Duration before = sim.elapsed();
              assertThat(bucket(sim.node(0)).get("k" + i).join()).isPresent();
              return sim.elapsed().minus(before);
            })
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  @Test
  void idleTrafficAndLatencyStayFlatAndRepairCostsWhatDiffers() {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          bucket(sim.node(0)).putAll(numbered("k", 1000)).join();
          long idleWhenSmall = bytesOver(sim, seconds(200));
          Duration slowestWhenSmall = slowestOfAHundredReads(sim);
          bucket(sim.node(0)).putAll(numbered("k", KEYS)).join();
          sim.advance(seconds(1));
          assertThat(bytesOver(sim, seconds(200))).isLessThan(idleWhenSmall * 5 / 4);
          assertThat(slowestOfAHundredReads(sim))
              .isLessThan(slowestWhenSmall.multipliedBy(3).dividedBy(2));

          byte[] prefix = Key.prefixOf(Key.Kind.PLAIN, "test");
          ((RunningNode) sim.node(2))
              .member()
              .store()
              .storage()
              .change(
                  engine ->
                      IntStream.range(0, 100)
                          .forEach(i -> engine.remove(engine.get(Key.of(prefix, "k" + i)))));
          assertThat(total(sim, Status::entries)).isEqualTo(3.0 * KEYS - 100);
          long repairing = bytesOver(sim, seconds(30));
          assertThat(total(sim, Status::entries)).isEqualTo(3.0 * KEYS);
          System.out.printf(
              "Repairing 100 of %d keys moved %d bytes; idle, %d bytes a second%n",
              KEYS, repairing, idleWhenSmall / 200);
          assertThat(repairing).isLessThan(1_000_000);
        });
  }

  @Test
  void rangesAreJoinedAgainSoThatChurnLeavesNoMoreUpkeepThanBefore() {
    Simulation.run(
        1,
        ROUTING,
        4,
        sim -> {
          sim.advance(seconds(60));
          long before = bytesOver(sim, seconds(200));
          for (int i = 0; i < 40; i++) {
            sim.add().ready().join();
            sim.node(4).close();
          }
          sim.advance(seconds(60));
          assertThat(bytesOver(sim, seconds(200))).isLessThan(before * 3 / 2);
        });
  }

  @Test
  void aMemberWhoseDiskFillsLeavesTheRingAndSaysWhy() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          IntStream.range(0, 4).forEach(i -> addOnDisk(sim, builder -> builder).ready().join());
          Map<String, String> entries = numbered("k", 500);
          Node full = sim.node(3);
          CompletableFuture<Void> puts = bucket(sim.node(0)).putAll(entries);
          ((RunningNode) full)
              .member()
              .store()
              .storage()
              .change(
                  engine -> {
                    throw new UncheckedIOException("No space left on device", new IOException());
                  });
          puts.join();
          for (CompletableFuture<?> call : List.of(full.status(), full.ready())) {
            assertThatThrownBy(call::join)
                .hasCauseInstanceOf(UnavailableException.class)
                .hasMessageContaining("No space left on device");
          }
          sim.advance(seconds(5));
          assertThat(sim.node(0).members().join()).hasSize(3).doesNotContain(full.self());
          assertThat(sim.nodes().subList(0, 3))
              .allSatisfy(node -> assertThat(node.status().join().entries()).isEqualTo(500));
          assertHolds(full, entries);
        });
  }
}
