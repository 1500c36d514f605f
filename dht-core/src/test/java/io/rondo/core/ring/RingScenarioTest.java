package io.rondo.core.ring;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.assertHolds;
import static io.rondo.core.sim.Sims.awaitHealthy;
import static io.rondo.core.sim.Sims.awaitPlaced;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.inRingOrder;
import static io.rondo.core.sim.Sims.numbered;
import static io.rondo.core.sim.Sims.seconds;
import static io.rondo.core.sim.Sims.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Bucket;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UndiallableException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.node.RunningNode;
import io.rondo.core.sim.Chaos;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults that users of other rings have met, each as a story in virtual time. */
class RingScenarioTest {
  private static final String FEW = "io.rondo.core.sim.Sims#fewSeeds";

  @ParameterizedTest
  @MethodSource(FEW)
  void everyCallEndsWhileTheRingGrowsAndShrinksBetweenOneAndTwo(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        1,
        sim -> {
          Bucket<String> bucket = bucket(sim.node(0));
          Map<String, CompletableFuture<Void>> puts = new LinkedHashMap<>();
          Runnable calling =
              () ->
                  IntStream.range(0, 100)
                      .forEach(
                          i -> {
                            String key = "k" + puts.size();
                            puts.put(key, bucket.put(key, key));
                            sim.advance(Duration.ofMillis(10));
                          });
          for (int round = 0; round < 4; round++) {
            Node second = sim.add();
            calling.run();
            if (round % 2 == 0) {
              second.close();
            } else {
              sim.crash(second);
            }
            calling.run();
          }
          sim.advance(seconds(15));
          assertThat(puts.values()).allSatisfy(put -> assertThat(put).isCompleted());
          assertThat(bucket.getAll(puts.keySet()).join()).containsOnlyKeys(puts.keySet());
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void instancesWithTheSameSettingsFormOneRingInAnyOrder(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          List<String> hosts =
              new ArrayList<>(List.of("10.1.0.1", "10.1.0.2", "10.1.0.3", "10.1.0.4", "10.1.0.5"));
          sim.name("ring.test", hosts.toArray(String[]::new));
          Collections.shuffle(hosts, new Random(seed));
          Map<String, String> written = new HashMap<>();
          List<CompletableFuture<Void>> puts = new ArrayList<>();
          for (String host : hosts) {
            Node node = sim.builder().listen(host + ":7400").join("ring.test:7400").start();
            written.put(host, "from " + host);
            puts.add(bucket(node).put(host, "from " + host));
            sim.advance(Duration.ofMillis(sim.random().nextInt(seed % 2 == 0 ? 15 : 2000)));
          }
          puts.forEach(CompletableFuture::join);
          awaitHealthy(sim);
          assertHolds(sim.anyNode(), written);
        });
  }

  @Test
  void aNodeWhoseSeedIsDownWaitsAndNeverAnswersAbsent() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          Node early = sim.builder().join("10.1.0.1:7400").start();
          assertThatThrownBy(bucket(early).get("key")::join)
              .hasCauseInstanceOf(UnreachableException.class)
              .hasMessageContaining("10.1.0.1:7400");
          assertThatThrownBy(early.ready()::join).hasCauseInstanceOf(UnreachableException.class);
          CompletableFuture<Void> put = bucket(early).put("key", "kept");
          sim.advance(seconds(5));
          Node seed = sim.builder().listen("10.1.0.1:7400").start();
          put.join();
          early.ready().join();
          assertThat(bucket(seed).get("key").join()).contains("kept");
        });
  }

  @Test
  void aSeedNameIsResolvedAgainOnEachTry() {
    Simulation.run(
        1,
        ROUTING,
        1,
        sim -> {
          Node joiner = sim.builder().join("later.test:7400").start();
          sim.advance(seconds(5));
          sim.name("later.test", sim.node(0).self().address().host());
          joiner.ready().join();
          assertThat(joiner.members().join()).hasSize(2);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aChainOfJoinsSurvivesTheRestartOfEachLink(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        1,
        sim -> {
          for (int i = 0; i < 5; i++) {
            sim.builder().join(sim.node(i).address()).start().ready().join();
          }
          Map<String, String> entries = numbered("k", 200);
          bucket(sim.node(0)).putAll(entries).join();
          for (Node node : sim.nodes()) {
            sim.crash(node);
            sim.advance(Duration.ofMillis(sim.random().nextInt(3000)));
            sim.restart(node);
            awaitHealthy(sim);
          }
          assertHolds(sim.anyNode(), entries);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void messagesReachTheRightNodeWhenIdentitiesAndPortsAreReused(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Map<String, String> entries = numbered("k", 200);
          bucket(sim.node(0)).putAll(entries).join();
          String first = sim.node(0).address();
          List<Function<Node, Node>> returns =
              List.of(
                  old ->
                      sim.builder()
                          .identity(sim.identityOf(old))
                          .listen(old.address())
                          .join(first)
                          .start(),
                  old -> sim.builder().identity(sim.identityOf(old)).join(first).start(),
                  old -> sim.builder().listen(old.address()).join(first).start());
          for (Function<Node, Node> comeBack : returns) {
            Node old = sim.node(1);
            sim.crash(old);
            Node fresh = comeBack.apply(old);
            awaitHealthy(sim);
            for (Node node : sim.nodes()) {
              assertThat(node.lookup(fresh.id().position()).join().owner()).isEqualTo(fresh.self());
            }
            assertHolds(fresh, entries);
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aNodeCutOffForLongerThanEveryTimeoutRejoinsUnaided(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          Node loner = sim.node(0); // The founder, which has no seeds to go back to.
          sim.partition(List.of(loner));
          sim.advance(Duration.ofMinutes(20));
          assertThat(loner.members().join()).containsExactly(loner.self());
          bucket(sim.node(1)).put("meanwhile", "news").join();
          sim.heal();
          awaitHealthy(sim);
          assertThat(bucket(loner).get("meanwhile").join()).contains("news");
        });
  }

  @Test
  void aNodeBehindAPortForwarderAdvertisesTheOutsideAddress() {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          sim.forward("192.0.2.1:9000", "10.9.0.1:7400");
          Node inside =
              sim.builder()
                  .listen("10.9.0.1:7400")
                  .advertise("192.0.2.1:9000")
                  .join(sim.node(0).address())
                  .start();
          awaitHealthy(sim);
          assertThat(sim.addClient().members().join()).contains(inside.self());
          assertThat(inside.address()).isEqualTo("192.0.2.1:9000");
        });
  }

  @Test
  void aWrongAdvertisedAddressIsNamedAndKeptOffTheRing() {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          Node wrong =
              sim.builder().advertise("192.0.2.1:9000").join(sim.node(0).address()).start();
          assertThatThrownBy(wrong.ready(Duration.ofMillis(100))::join)
              .hasCauseInstanceOf(UndiallableException.class);
          assertThatThrownBy(wrong.ready()::join)
              .hasCauseInstanceOf(RefusedException.class)
              .hasMessageContaining("advertised address 192.0.2.1:9000");
          assertThat(sim.node(0).members().join()).hasSize(3);
        });
  }

  @Test
  void aJoinerWithAnotherNumberOfCopiesIsToldSo() {
    Simulation.run(
        1,
        ROUTING,
        2,
        sim -> {
          Node odd = sim.builder().replicas(5).join(sim.node(0).address()).start();
          assertThatThrownBy(bucket(odd).get("key")::join)
              .hasCauseInstanceOf(RefusedException.class)
              .hasMessageContaining("keeps 3 copies");
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aSteppedClockEvictsNobodyAndPinsNoVersion(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Node ahead = sim.node(0);
          Node behind = sim.node(1);
          sim.skewClock(ahead, Duration.ofDays(1));
          sim.skewClock(behind, Duration.ofDays(-1));
          for (int round = 0; round < 30; round++) {
            if (round == 15) {
              sim.skewClock(ahead, Duration.ofDays(-2));
            }
            bucket(sim.node(round % 3)).put("key", "round " + round).join();
            assertThat(bucket(sim.anyNode()).get("key").join()).contains("round " + round);
            sim.advance(seconds(1));
            assertThat(sim.isOneRing()).isTrue();
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aPausedNodeStallsNoCallAndComesBackWithoutDoubtingAnyone(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Map<String, String> entries = numbered("k", 100);
          Node sleeper = sim.node(4);
          bucket(sleeper).putAll(entries).join();
          bucket(sim.node(0)).getAll(entries.keySet()).join();
          sim.pause(sleeper, seconds(60));
          entries.replaceAll((key, value) -> "changed");
          Duration before = sim.elapsed();
          assertThat(bucket(sim.node(0)).getAll(entries.keySet()).join()).hasSize(100);
          bucket(sim.node(0)).putAll(entries).join();
          assertThat(sim.elapsed().minus(before)).isLessThan(Duration.ofMillis(200));
          sim.advance(seconds(60));
          assertHolds(sleeper, entries);
          awaitHealthy(sim);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void closingUnderLoadDuringAJoinFromACallbackOrTwiceEndsEveryFuture(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        4,
        sim -> {
          Node busy = sim.node(3);
          List<CompletableFuture<Void>> puts =
              numbered("k", 500).keySet().stream().map(key -> bucket(busy).put(key, "v")).toList();
          busy.close();
          busy.close();
          sim.advance(Duration.ZERO);
          assertThat(puts).allSatisfy(put -> assertThat(put).isCompleted());
          assertThatThrownBy(bucket(busy).get("k0")::join)
              .hasCauseInstanceOf(NodeClosedException.class);
          assertThatThrownBy(busy.members()::join).hasCauseInstanceOf(NodeClosedException.class);

          Node joining = sim.add();
          CompletableFuture<Void> ready = joining.ready();
          sim.advance(Duration.ofMillis(sim.random().nextInt(80)));
          joining.close();
          sim.advance(Duration.ZERO);
          assertThat(ready).isDone();

          Node last = sim.node(2);
          bucket(last).put("k", "v").thenRun(last::close).join();
          awaitHealthy(sim);
          assertThat(sim.nodes()).hasSize(2);
          assertThat(total(sim, Status::entries)).isEqualTo(2 * 501);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void thirtyTwoNodesStartedAtOnceFormOneRingWithBoundedMessages(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        1,
        sim -> {
          Map<String, String> entries = numbered("k", 300);
          bucket(sim.node(0)).putAll(entries).join();
          String first = sim.node(0).address();
          IntStream.range(0, 32).forEach(i -> sim.builder().join(first).start());
          awaitHealthy(sim);
          assertThat(sim.traffic().packets() / 32).isLessThan(1500);
          assertHolds(sim.anyNode(), entries);
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void linksThatWorkOneWayOrNotAtAllCauseNoEndlessReconfiguration(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        3 + (int) (seed % 5),
        sim -> {
          Map<String, String> entries = numbered("k", 100);
          bucket(sim.node(0)).putAll(entries).join();
          List<Node> ring = inRingOrder(sim);
          Node a = ring.get(0);
          Node c = ring.get(1 + (int) (seed / 3 % 2));
          if (seed % 3 == 0) {
            sim.firewall(a, c);
            sim.loss(0.3); // So that the connection that they have breaks.
            sim.advance(seconds(20));
            sim.loss(0);
          } else {
            sim.cut(a, c);
            if (seed % 3 == 1) {
              sim.cut(c, a);
            }
          }
          sim.advance(seconds(90));
          AtomicInteger changes = new AtomicInteger();
          sim.nodes()
              .forEach(
                  node ->
                      ((RunningNode) node)
                          .member()
                          .ring()
                          .onChange((before, now) -> changes.incrementAndGet()));
          List<Status> settled = sim.nodes().stream().map(node -> node.status().join()).toList();
          for (int second = 0; second < 180; second++) {
            sim.advance(seconds(1));
            assertThat(sim.nodes().stream().map(node -> node.status().join())).isEqualTo(settled);
          }
          assertThat(changes).hasValue(0);
          sim.nodes().forEach(node -> assertHolds(node, entries));
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void interleavedRingsMergeIntoOne(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        seed % 2 == 0 ? 4 : 20,
        sim -> {
          List<Node> ring = inRingOrder(sim);
          sim.partition(
              IntStream.range(0, ring.size() / 2).mapToObj(i -> ring.get(2 * i)).toList());
          sim.advance(seconds(60));
          assertThat(ring.get(0).members().join())
              .hasSize(ring.size() / 2)
              .doesNotContainAnyElementsOf(ring.get(1).members().join());
          sim.heal();
          awaitHealthy(sim);
          assertThat(ring.get(0).members().join())
              .isEqualTo(ring.stream().map(Node::self).toList());
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void thereIsOneOrderedRingAfterChurnLossAndPartitions(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        12,
        sim -> {
          String anchor = "ring.test:7400";
          Runnable publish =
              () ->
                  sim.name(
                      "ring.test",
                      sim.nodes().stream()
                          .map(node -> node.self().address().host())
                          .toArray(String[]::new));
          Chaos chaos =
              new Chaos(
                  sim,
                  () -> sim.builder().join(anchor).start(),
                  Chaos.Fault.JOIN,
                  Chaos.Fault.JOIN,
                  Chaos.Fault.LEAVE,
                  Chaos.Fault.CRASH,
                  Chaos.Fault.PAUSE,
                  Chaos.Fault.PARTITION,
                  Chaos.Fault.CUT,
                  Chaos.Fault.LOSS,
                  Chaos.Fault.HEAL);
          for (int step = 0; step < 30; step++) {
            publish.run();
            chaos.strike();
            sim.advance(Duration.ofMillis(sim.random().nextInt(4000)));
          }
          chaos.relent();
          publish.run();
          awaitPlaced(sim);
          assertThat(sim.anyNode().members().join())
              .isEqualTo(inRingOrder(sim).stream().map(Node::self).toList());
        });
  }
}
