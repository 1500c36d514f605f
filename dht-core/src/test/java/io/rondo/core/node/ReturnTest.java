package io.rondo.core.node;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.addOnDisk;
import static io.rondo.core.sim.Sims.assertHolds;
import static io.rondo.core.sim.Sims.awaitHealthy;
import static io.rondo.core.sim.Sims.awaitPlaced;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.inRingOrder;
import static io.rondo.core.sim.Sims.numbered;
import static io.rondo.core.sim.Sims.replicasOf;
import static io.rondo.core.sim.Sims.seconds;
import static io.rondo.core.sim.Sims.total;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Functions;
import com.google.common.collect.Maps;
import io.rondo.core.BlobId;
import io.rondo.core.Blobs;
import io.rondo.core.Bucket;
import io.rondo.core.Change;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.identity.Identity;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A member that was cut off has declared views of its own, and callers may reach it first. */
class ReturnTest {
  private static final List<String> KEYS = IntStream.range(0, 12).mapToObj(i -> "key" + i).toList();

  /** On these seeds a client's first contact after the heal is the member that was away. */
  @ParameterizedTest
  @ValueSource(longs = {4, 5, 12, 34, 47, 87})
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

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void rangesThatTheFewDeclaredLostGoOnAnsweringTheMany(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        seed % 3 == 0 ? 9 : 5,
        sim -> {
          awaitHealthy(sim);
          // Every third, so that each range keeps its majority among the many.
          List<Node> ring = inRingOrder(sim);
          List<Node> few =
              IntStream.range(0, ring.size() / 3).mapToObj(i -> ring.get(3 * i)).toList();
          List<Node> many = ring.stream().filter(node -> !few.contains(node)).toList();
          sim.partition(few);
          sim.advance(seconds(17));
          Map<String, String> theirs = numbered("few", 30);
          bucket(few.get(0)).putAll(theirs).join();
          Map<String, String> ours = numbered("many", 30);
          bucket(many.get(0)).putAll(ours).join();
          List<String> asked = new ArrayList<>(ours.keySet());
          asked.addAll(KEYS);
          sim.delay(Duration.ofMillis(1), Duration.ofMillis(40));
          sim.heal();
          for (int i = 0; !sim.isOneRing() || total(sim, Status::degradedShare) > 0; i++) {
            assertThat(i).as("rounds until the merge").isLessThan(1000);
            assertThat(bucket(many.get(i % many.size())).getAll(asked).join()).isEqualTo(ours);
          }
          awaitHealthy(sim);
          assertHolds(many.get(0), theirs);
          assertHolds(few.get(0), ours);
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void aMajorityThatDiesAsTheFewReturnLeavesBothSidesWritesWithTheRest(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          awaitHealthy(sim);
          Node away = inRingOrder(sim).get(0);
          List<Node> doomed = inRingOrder(sim).subList(2, 4);
          Map<String, String> entries = numbered("before", 50);
          bucket(away).putAll(entries).join();
          sim.advance(seconds(1));
          sim.partition(List.of(away));
          sim.advance(seconds(17));
          bucket(away).putAll(numbered("alone", 50)).join();
          entries.putAll(numbered("alone", 50));
          doomed.forEach(sim::crash);
          sim.heal();
          awaitPlaced(sim);
          sim.advance(seconds(5));
          assertHolds(away, entries);
        });
  }

  /** The replicas really were gone, or did not serve, so the writes since are all there are. */
  @ParameterizedTest
  @ValueSource(longs = {1, 14, 20, 23})
  void replicasThatCrashedOrWereBelowTheMinimumHideNoWriteAsTheyReturn(long seed) {
    boolean crash = seed % 2 == 0;
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          IntStream.range(0, crash ? 5 : 7)
              .forEach(i -> addOnDisk(sim, builder -> builder.minimumMembers(crash ? 1 : 4)));
          awaitHealthy(sim);
          List<Node> replicas = replicasOf(sim, "key");
          Node stays =
              sim.nodes().stream().filter(n -> !replicas.contains(n)).findFirst().orElseThrow();
          if (crash) {
            replicas.forEach(sim::crash);
          } else {
            sim.partition(replicas);
          }
          sim.advance(seconds(30));
          bucket(stays).put("key", "since").join();
          sim.delay(Duration.ofMillis(1), Duration.ofMillis(40));
          if (crash) {
            replicas.forEach(sim::restart);
          }
          sim.heal();
          sim.advanceUntil(
              () -> {
                assertThat(bucket(stays).get("key").join()).contains("since");
                return sim.isOneRing() && total(sim, Status::degradedShare) == 0;
              },
              seconds(180));
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void aWriteThatLostToTheOtherSideLeavesAMarkAtTheMerge(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          awaitHealthy(sim);
          List<Node> replicas = replicasOf(sim, "key");
          List<Node> others = sim.nodes().stream().filter(n -> !replicas.contains(n)).toList();
          Node away = (seed % 2 == 0 ? replicas : others).get(0);
          Node stays = replicas.get(1);
          List<Change<String>> atHome = new ArrayList<>();
          bucket(stays).watch("key", atHome::add).join();
          sim.partition(List.of(away));
          sim.advance(seconds(17));
          bucket(away).put("key", "overwritten").join();
          sim.advance(seconds(1));
          bucket(stays).put("key", "winner").join();
          sim.heal();
          awaitHealthy(sim);
          sim.advance(seconds(5));
          for (String value : List.of("marked", "plain")) {
            bucket(stays).put("key", value).join();
            sim.advance(seconds(1));
          }
          assertThat(atHome)
              .endsWith(
                  new Change<>(Optional.of("winner"), Optional.of("marked"), true),
                  new Change<>(Optional.of("marked"), Optional.of("plain"), false));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBlobThatIsRemovedWhereItsPutHasNotArrivedStaysRemoved(boolean owned) {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          awaitHealthy(sim);
          Identity owner = Identity.generate();
          List<Blobs> blobs =
              sim.nodes().stream()
                  .map(node -> owned ? node.blobs("b", owner) : node.blobs("b"))
                  .toList();
          sim.partition(List.of(sim.node(0)));
          sim.advance(seconds(17));
          BlobId id = blobs.get(0).put(new byte[100]).join();
          sim.advance(seconds(1));
          blobs.get(1).remove(id).join();
          sim.heal();
          awaitHealthy(sim);
          assertThat(blobs).allSatisfy(each -> assertThat(each.size(id).join()).isEmpty());
        });
  }

  @Test
  void aWatchOfADegradedRangeMarksEachChange() {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          awaitHealthy(sim);
          Node away = sim.node(0);
          List<Change<String>> changes = new ArrayList<>();
          bucket(away).watch("key", changes::add).join();
          sim.partition(List.of(away));
          sim.advance(seconds(17));
          for (String value : List.of("first", "second")) {
            bucket(sim.node(1)).put("key", "unseen").join();
            bucket(away).put("key", value).join();
            sim.advance(seconds(1));
          }
          assertThat(changes)
              .containsExactly(
                  new Change<>(Optional.empty(), Optional.of("first"), true),
                  new Change<>(Optional.of("first"), Optional.of("second"), true));
        });
  }
}
