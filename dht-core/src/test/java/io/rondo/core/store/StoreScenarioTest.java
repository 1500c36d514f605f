package io.rondo.core.store;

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
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rondo.core.Bucket;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The store's promises, each as a story in virtual time. */
class StoreScenarioTest {
  private static final String FEW = "io.rondo.core.sim.Sims#fewSeeds";
  private static final Duration LIFETIME = Duration.ofMinutes(2);

  private static void startOnDisks(Simulation sim, int members) {
    IntStream.range(0, members)
        .forEach(
            i -> addOnDisk(sim, builder -> builder.tombstoneLifetime(LIFETIME)).ready().join());
    awaitHealthy(sim);
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void everyKeyIsKeptThreeTimesAsMembersComeAndGo(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        3,
        sim -> {
          Map<String, String> entries = numbered("k", 2000);
          bucket(sim.node(0)).putAll(entries).join();
          List<Runnable> changes =
              List.of(
                  sim::add,
                  sim::add,
                  sim::add,
                  () -> sim.crash(sim.anyNode()),
                  sim::add,
                  () -> sim.anyNode().close(),
                  () -> sim.crash(sim.anyNode()));
          for (Runnable change : changes) {
            change.run();
            awaitHealthy(sim);
            sim.advance(seconds(1));
            assertThat(total(sim, Status::entries)).isEqualTo(3 * 2000);
          }
          assertHolds(sim.addClient(), entries);
        });
  }

  @Test
  void membersThatCloseOneAfterAnotherLeaveEverythingWithTheLast() {
    Simulation.run(
        1,
        ROUTING,
        8,
        sim -> {
          Map<String, String> entries = numbered("k", 500);
          bucket(sim.node(0)).putAll(entries).join();
          sim.nodes().subList(0, 7).forEach(Node::close);
          awaitHealthy(sim);
          assertHolds(sim.node(0), entries);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aCrashFailsNoCallAndHoldsNoneUpForLong(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Bucket<String> bucket = bucket(sim.addClient());
          bucket.putAll(numbered("k", 1000)).join();
          sim.crash(sim.anyNode());
          for (int i = 0; i < 200; i++) {
            Duration before = sim.elapsed();
            bucket.put("k" + i, "new").join();
            assertThat(bucket.get("k" + i).join()).contains("new");
            assertThat(sim.elapsed().minus(before)).isLessThan(Duration.ofMillis(200));
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void oneNodesWritesToAKeyTakeEffectInTheOrderOfTheCalls(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          sim.skewClock(sim.node(1), Duration.ofHours(1));
          for (int round = 0; round < 20; round++) {
            bucket(sim.node(1)).put("key", "from the future").join();
            if (round % 5 == 0) {
              sim.add();
            }
            List<CompletableFuture<Void>> puts = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
              puts.add(bucket(sim.node(0)).put("key", "v" + i));
              sim.advance(Duration.ofMillis(sim.random().nextInt(4)));
            }
            puts.forEach(CompletableFuture::join);
            assertThat(bucket(sim.node(2)).get("key").join()).contains("v9");
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void nothingIsLostWhenNearlyAllMembersCloseAtOnce(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          IntStream.range(0, seed % 3 == 0 ? 28 : 16).forEach(i -> sim.add().ready().join());
          Map<String, String> entries = numbered("k", 500);
          bucket(sim.node(0)).putAll(entries).join();
          sim.closeAll(sim.nodes().subList(1 + (int) (seed % 3), sim.nodes().size()));
          awaitHealthy(sim);
          assertHolds(sim.node(0), entries);
        });
  }

  @Test
  void aLoneFounderIsHealthyAndClosingItWaitsForABulkCall() {
    Simulation.run(
        1,
        ROUTING,
        1,
        sim -> {
          Node founder = sim.node(0);
          assertThat(founder.status().join().isHealthy()).isTrue();
          sim.add().ready().join();
          Map<String, String> entries = numbered("k", 5000);
          CompletableFuture<Void> bulk = bucket(founder).putAll(entries);
          founder.close();
          bulk.join();
          assertHolds(sim.node(0), entries);
        });
  }

  @Test
  void aNewcomerIsNotHealthyUntilItHasItsCopies() {
    Simulation.run(
        1,
        ROUTING,
        2,
        sim -> {
          bucket(sim.node(0)).putAll(numbered("k", 100)).join();
          sim.delay(Duration.ofMillis(50), Duration.ofMillis(50));
          Node newcomer = sim.add();
          sim.advanceUntil(
              () -> sim.isOneRing() && newcomer.status().join().isHealthy(), seconds(30));
          Status status = newcomer.status().join();
          assertThat(status.heldShare()).isCloseTo(1, within(1e-9));
          assertThat(status.entries()).isEqualTo(100);
        });
  }

  @Test
  void allMembersCanCloseAtOnceWithoutWaitingForEachOther() {
    Simulation.run(
        1,
        ROUTING,
        20,
        sim -> {
          Duration before = sim.elapsed();
          sim.closeAll(sim.nodes());
          assertThat(sim.nodes()).isEmpty();
          assertThat(sim.elapsed().minus(before)).isLessThan(seconds(5));
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void anOldDiskThatRunsAloneBeforeItReturnsBringsNothingBack(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          startOnDisks(sim, 4);
          Map<String, String> removed = numbered("k", 100);
          bucket(sim.node(0)).putAll(removed).join();
          Node away = sim.node(0);
          away.close();
          bucket(sim.node(0)).removeAll(removed.keySet()).join();
          sim.advance(LIFETIME.multipliedBy(3));
          sim.partition(List.of(away));
          sim.restart(away);
          sim.advance(seconds(60));
          sim.heal();
          awaitHealthy(sim);
          sim.advance(seconds(60));
          assertThat(bucket(sim.node(0)).getAll(removed.keySet()).join()).isEmpty();
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void aSeedWithANewDiskFoundsNoEmptyStoreBesideSeedsWithAHistory(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          String[] seeds = {"10.9.0.1:7400", "10.9.0.2:7400", "10.9.0.3:7400"};
          Stream.of(seeds)
              .forEach(
                  each ->
                      sim.builder()
                          .listen(each)
                          .join(seeds)
                          .dataDirectory(Path.of("old" + each.hashCode()))
                          .start());
          Map<String, String> entries = numbered("k", 100);
          bucket(sim.node(0)).putAll(entries).join();
          awaitHealthy(sim);
          List<Node> old = sim.nodes();
          old.forEach(sim::crash);
          old.subList(0, 2).forEach(sim::restart);
          assertHolds(
              sim.builder().listen(seeds[2]).join(seeds).dataDirectory(Path.of("new")).start(),
              entries);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void withAMinimumAboveHalfAHealNeverHidesAWrite(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          IntStream.range(0, 5).forEach(i -> addOnDisk(sim, builder -> builder.minimumMembers(3)));
          awaitHealthy(sim);
          List<Node> ring = inRingOrder(sim);
          sim.partition(ring.subList(0, 2));
          sim.advance(seconds(30));
          Map<String, String> entries = numbered("k", 100);
          bucket(ring.get(3)).putAll(entries).join();
          sim.heal();
          for (int i = 0; i < 500; i++) {
            assertHolds(ring.get(3), entries);
            sim.advance(Duration.ofMillis(20));
          }
          awaitHealthy(sim);
        });
  }

  @Test
  void copiesGoToDifferentHostsWhereThereAreEnough() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          for (int i = 0; i < 6; i++) {
            sim.builder()
                .listen("10.1.0." + (1 + i % 3) + ":" + (7400 + i))
                .join("10.1.0.1:7400")
                .start()
                .ready()
                .join();
          }
          Map<String, String> entries = numbered("k", 300);
          bucket(sim.node(0)).putAll(entries).join();
          awaitHealthy(sim);
          sim.advance(seconds(1));
          for (int host = 0; host < 3; host++) {
            assertThat(
                    sim.node(host).status().join().entries()
                        + sim.node(host + 3).status().join().entries())
                .isEqualTo(300);
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aRemovedKeyStaysRemovedWhenItsOwnerDiesOrAPartitionHeals(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          bucket(sim.node(0)).putAll(Map.of("a", "1", "b", "2")).join();
          bucket(sim.node(0)).remove("a").join();
          sim.crash(replicasOf(sim, "a").get(0));
          awaitHealthy(sim);
          List<Node> replicas = replicasOf(sim, "b");
          sim.partition(replicas.subList(0, 1));
          bucket(replicas.get(1)).remove("b").join();
          sim.advance(seconds(30));
          sim.heal();
          awaitHealthy(sim);
          sim.nodes()
              .forEach(node -> assertThat(bucket(node).getAll(List.of("a", "b")).join()).isEmpty());
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void anOldDiskDoesNotBringBackKeysWhoseTombstonesHaveExpired(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          startOnDisks(sim, 3 + (int) (seed % 3));
          Map<String, String> kept = numbered("kept", 300);
          Map<String, String> removed = numbered("removed", 300);
          bucket(sim.node(0)).putAll(kept).join();
          bucket(sim.node(0)).putAll(removed).join();
          sim.advance(seconds(1));
          Node old = sim.node(1);
          if (seed % 2 == 0) {
            old.close();
          } else {
            sim.crash(old);
          }
          bucket(sim.node(0)).removeAll(removed.keySet()).join();
          sim.advance(LIFETIME.multipliedBy(3));
          assertThat(total(sim, Status::entries))
              .as("the tombstones are gone")
              .isEqualTo(300.0 * Math.min(3, sim.nodes().size()));
          Node back = sim.restart(old);
          awaitHealthy(sim);
          sim.advance(seconds(60));
          assertThat(bucket(back).getAll(removed.keySet()).join()).isEmpty();
          assertHolds(back, kept);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aMemberCutOffPastTheLifetimeStillHandsInWhatItWroteAlone(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          startOnDisks(sim, 3);
          Node laptop = sim.node(2);
          bucket(laptop).put("removed", "old").join();
          sim.partition(List.of(laptop));
          sim.advance(seconds(15));
          bucket(laptop).put("offline", "mine").join();
          bucket(sim.node(0)).remove("removed").join();
          sim.advance(LIFETIME.multipliedBy(3));
          sim.heal();
          awaitHealthy(sim);
          assertThat(bucket(sim.node(0)).getAll(List.of("removed", "offline")).join())
              .isEqualTo(Map.of("offline", "mine"));
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void everythingIsStillThereAfterAllNodesWereOffForLongerThanTombstonesLive(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          startOnDisks(sim, 5);
          Map<String, String> entries = numbered("k", 500);
          bucket(sim.node(0)).putAll(entries).join();
          List<Node> all = sim.nodes();
          all.forEach(seed % 2 == 0 ? Node::close : sim::crash);
          sim.advance(Duration.ofDays(30));
          for (Node node : all) {
            sim.restart(node);
            sim.advance(seconds(sim.random().nextInt(60)));
          }
          awaitHealthy(sim);
          sim.advance(LIFETIME.multipliedBy(2));
          assertHolds(sim.anyNode(), entries);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void bothSidesOfAPartitionGoOnAndTheLaterWriteWins(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        8,
        sim -> {
          Node left = sim.node(0);
          Node right = sim.node(7);
          sim.partition(sim.nodes().subList(0, 4));
          sim.advance(seconds(20));
          Map<String, String> expected = numbered("left", 200);
          bucket(left).putAll(expected).join();
          Map<String, String> later = numbered("right", 200);
          later.putAll(Map.of("left0", "overwritten", "left1", "overwritten"));
          bucket(right).putAll(later).join();
          expected.putAll(later);
          sim.heal();
          awaitHealthy(sim);
          // Copies made for a move that fell through are collected within the hour.
          sim.advanceUntil(
              () -> total(sim, Status::entries) == 3.0 * expected.size(), Duration.ofHours(1));
          assertHolds(left, expected);
        });
  }

  @Test
  void aRangeThatLostItsMajorityIsDegradedUntilOneOfThemReturns() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          startOnDisks(sim, 6);
          bucket(sim.node(0)).put("key", "value").join();
          sim.advance(seconds(1));
          List<Node> gone = replicasOf(sim, "key").subList(0, 2);
          gone.forEach(sim::crash);
          assertThat(bucket(sim.node(0)).get("key").join()).contains("value");
          awaitPlaced(sim);
          assertThat(total(sim, Status::degradedShare)).isPositive();
          assertThat(total(sim, Status::lostShare)).isZero();
          gone.forEach(sim::restart);
          awaitHealthy(sim);
        });
  }

  @Test
  void aMissWhereNoCopySurvivesIsUnavailableUntilTheLossIsAccepted() {
    Simulation.run(
        1,
        ROUTING,
        7,
        sim -> {
          bucket(sim.node(0)).put("key", "value").join();
          replicasOf(sim, "key").forEach(sim::crash);
          awaitPlaced(sim);
          Node node = sim.node(0);
          assertThatThrownBy(bucket(node).get("key")::join)
              .hasCauseInstanceOf(UnavailableException.class)
              .hasMessageContaining("was lost");
          assertThat(total(sim, Status::lostShare)).isPositive();
          node.acceptLoss().join();
          awaitHealthy(sim);
          assertThat(bucket(node).get("key").join()).isEmpty();
        });
  }

  @Test
  void aRingBelowItsMinimumRefusesToServe() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          Supplier<Node> instance =
              () ->
                  sim.builder()
                      .minimumMembers(3)
                      .listen("10.1.0." + (1 + sim.nodes().size()) + ":7400")
                      .join("10.1.0.1:7400")
                      .start();
          Node first = Stream.generate(instance).limit(2).toList().get(0);
          assertThatThrownBy(bucket(first).get("key")::join)
              .hasCauseInstanceOf(UnavailableException.class)
              .hasMessageContaining("minimum");
          IntStream.range(0, 3).forEach(i -> instance.get().ready().join());
          bucket(first).put("key", "before").join();
          sim.partition(sim.nodes().subList(0, 2));
          sim.advance(seconds(30));
          assertThatThrownBy(bucket(first).put("key", "minority")::join)
              .hasCauseInstanceOf(RondoException.class);
          bucket(sim.node(4)).put("other", "majority").join();
          sim.heal();
          awaitHealthy(sim);
          assertHolds(first, Map.of("key", "before", "other", "majority"));
        });
  }
}
