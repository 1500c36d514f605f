package io.rondo.core.agreement;

import static io.rondo.core.agreement.Fixtures.atomics;
import static io.rondo.core.agreement.Fixtures.awaitPlaced;
import static io.rondo.core.agreement.Fixtures.leaderOf;
import static io.rondo.core.agreement.Fixtures.onDisks;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Node;
import io.rondo.core.error.HandlerException;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The life of a group among whole simulated nodes. */
class GroupsTest {
  private static final String SEEDS = "io.rondo.core.sim.Sims#fewSeeds";

  @Test
  void valuesAreSetSwappedAndAdded() {
    Simulation sim = onDisks(1, 4);
    Atomics values = atomics(sim.addClient());
    assertThat(values.group().status().join().voters()).hasSize(3);
    assertThat(values.get("k").join()).isEmpty();
    assertThat(values.compareAndSet("k", null, "").join()).isTrue();
    assertThat(values.compareAndSet("k", null, "b").join()).isFalse();
    assertThat(values.set("k", "藍").join()).contains("");
    assertThat(atomics(sim.anyNode()).get("k").join()).contains("藍");
    assertThatThrownBy(values.increment("k", 1)::join)
        .cause()
        .isInstanceOf(HandlerException.class)
        .hasMessageContaining("whole number");
    assertThat(values.compareAndSet("k", "藍", null).join()).isTrue();
    assertThat(values.increment("k", Long.MAX_VALUE).join()).isEqualTo(Long.MAX_VALUE);
    assertThatThrownBy(values.increment("k", 1)::join).hasMessageContaining("overflow");
    assertThatThrownBy(values.set("k", "x".repeat(2 << 20))::join)
        .hasCauseInstanceOf(LimitExceededException.class);
    assertThatThrownBy(values.group().submit(new byte[] {99})::join)
        .hasCauseInstanceOf(HandlerException.class);
    assertThat(values.increment("k", -1).join()).isEqualTo(Long.MAX_VALUE - 1);
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void growsFromOneVoterAndOutlivesEveryNode(long seed) {
    Simulation sim = onDisks(seed, 1);
    Atomics values = atomics(sim.node(0));
    values.increment("n", 1).join();
    Sims.addOnDisk(sim, builder -> builder).ready().join();
    Sims.addOnDisk(sim, builder -> builder).ready().join();
    values = atomics(sim.addClient());
    for (int round = 2; round < 8; round++) {
      awaitPlaced(sim, values.group());
      Sims.awaitHealthy(sim);
      Node old = sim.node(0);
      if (round % 2 == 0) {
        old.close();
        assertThat(values.group().status().join().voters()).hasSize(2).doesNotContain(old.self());
      } else {
        sim.crash(old);
      }
      Sims.addOnDisk(sim, builder -> builder).ready().join();
      assertThat(values.increment("n", 1).join()).isEqualTo(round);
    }
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void theLastMemberKeepsWhatTheOthersHandedOver(long seed) {
    Simulation sim = Simulation.of(seed, Sims.ROUTING, 4);
    atomics(sim.node(0)).set("k", "v").join();
    sim.closeAll(sim.nodes().subList(0, 3));
    sim.advanceUntil(() -> sim.nodes().size() == 1, seconds(10));
    assertThat(atomics(sim.node(0)).set("k", "w").join()).contains("v");
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void writesResumeSoonAfterAQuietLeaderIsKilled(long seed) {
    Simulation sim = onDisks(seed, 3);
    Atomics values = atomics(sim.addClient());
    Node leader = leaderOf(sim, values.group());
    sim.advance(seconds(5));
    sim.crash(leader);
    Duration before = sim.elapsed();
    values.increment("n", 1).join();
    // A split vote alone would take longer.
    assertThat(sim.elapsed().minus(before)).isLessThan(Duration.ofMillis(500));
  }

  @Test
  void aBusyClientOutlivesEveryMemberThatItFirstKnew() {
    Simulation sim = onDisks(1, 3);
    List<Node> first = sim.nodes();
    Atomics values = atomics(sim.addClient());
    values
        .group()
        .moveTo(
            List.of(values.group().status().join().leader(), sim.add().self(), sim.add().self()))
        .join();
    sim.advance(seconds(1));
    values.increment("n", 1).join();
    sim.advance(seconds(1));
    first.forEach(sim::crash);
    assertThat(values.increment("n", 1).join()).isEqualTo(2);
  }

  @Test
  void idleGroupsSendNextToNothing() {
    Simulation sim = onDisks(1, 3);
    long without = bytesInAnIdleMinute(sim);
    IntStream.range(0, 30).forEach(i -> sim.node(0).agreements().atomics("group " + i).join());
    assertThat(bytesInAnIdleMinute(sim) - without).as("bytes for 30 groups").isLessThan(30 * 2000);
  }

  private static long bytesInAnIdleMinute(Simulation sim) {
    sim.advance(seconds(240));
    long before = sim.traffic().bytes();
    sim.advance(seconds(60));
    return sim.traffic().bytes() - before;
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void fiveInstancesThatStartAndCreateAtOnceShareOneGroup(long seed) {
    Simulation sim = Simulation.of(seed, Sims.ROUTING, 0);
    List<String> hosts = IntStream.rangeClosed(1, 5).mapToObj(i -> "10.9.0." + i).toList();
    sim.name("service", hosts.toArray(String[]::new));
    List<CompletableFuture<Atomics>> opened =
        hosts.stream()
            .map(
                host ->
                    sim.builder()
                        .listen(host + ":7400")
                        .join("service:7400")
                        .minimumMembers(3)
                        .start())
            .map(node -> node.agreements().atomics("jobs"))
            .toList();
    assertThat(opened.stream().map(each -> each.join().group().id()).distinct()).hasSize(1);
    assertThat(opened.stream().map(each -> each.join().increment("n", 1).join()))
        .containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void twoGroupsMadeInAPartitionAreAnErrorThatNamesBoth(long seed) {
    Simulation sim = Simulation.of(seed, Sims.ROUTING, 6);
    sim.partition(sim.nodes().subList(0, 3));
    sim.advance(seconds(30));
    sim.node(0).acceptLoss().join();
    sim.node(5).acceptLoss().join();
    Atomics left = atomics(sim.node(0));
    Atomics right = atomics(sim.node(5));
    left.set("side", "left").join();
    right.set("side", "right").join();
    sim.heal();
    sim.advance(seconds(120));

    for (CompletableFuture<?> call :
        List.of(
            sim.node(2).agreements().atomics("test"), left.set("k", "v"), right.set("k", "v"))) {
      assertThatThrownBy(call::join)
          .cause()
          .isInstanceOf(GroupConflictException.class)
          .hasMessageContainingAll(left.group().id().toString(), right.group().id().toString());
    }
    assertThat(right.get("side").join()).contains("right");
    right.group().delete().join();
    assertThat(atomics(sim.node(5)).set("side", "both").join()).contains("left");
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void t6TheMinoritySideReadsNothingStaleAndSaysWhatItDoesNotKnow(long seed) {
    Simulation sim = onDisks(seed, 3);
    Node leader = leaderOf(sim, atomics(sim.node(0)).group());
    Atomics minority = atomics(leader);
    Atomics majority = atomics(sim.node(leader == sim.node(0) ? 1 : 0));
    minority.set("k", "old").join();
    sim.partition(List.of(leader));
    CompletableFuture<?> inDoubt = minority.set("other", "v");
    CompletableFuture<?> early = minority.get("k");
    majority.set("k", "new").join();

    assertThatThrownBy(early::join).hasCauseInstanceOf(UnavailableException.class);
    assertThatThrownBy(minority.get("k")::join).hasCauseInstanceOf(UnavailableException.class);
    assertThatThrownBy(inDoubt::join).hasCauseInstanceOf(OutcomeUnknownException.class);
    assertThatThrownBy(minority.set("k", "never")::join)
        .hasCauseInstanceOf(UnavailableException.class);
    sim.heal();
    assertThat(minority.get("k").join()).contains("new");
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void aNodeThatComesBackEmptyTakesANewSeat(long seed) {
    Simulation sim = Simulation.of(seed, Sims.ROUTING, 3);
    Atomics values = atomics(sim.addClient());
    values.set("k", "v").join();
    for (Node node : sim.nodes()) {
      sim.restart(node).ready().join();
      awaitPlaced(sim, values.group());
    }
    assertThat(values.get("k").join()).contains("v");
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void aGroupWithoutItsMajorityServesAgainOnlyOnceRecovered(long seed) {
    Simulation sim = onDisks(seed, 3);
    Node survivor = sim.node(0);
    Atomics old = atomics(survivor);
    assertThat(survivor.agreements().recover("test").join().id()).isEqualTo(old.group().id());
    old.set("k", "v").join();
    sim.advance(seconds(1));
    sim.partition(List.of(survivor));
    long lostFence = atomics(sim.node(1)).tryLock("lock", seconds(5)).join().orElseThrow().fence();
    sim.nodes().subList(1, 3).forEach(sim::crash);
    sim.heal();
    sim.advance(seconds(40));
    assertThatThrownBy(old.get("k")::join).hasCauseInstanceOf(UnavailableException.class);

    survivor.agreements().recover("test").join();
    assertThat(atomics(survivor).get("k").join()).contains("v");
    assertThat(atomics(survivor).tryLock("lock", seconds(5)).join().orElseThrow().fence())
        .isGreaterThan(lostFence);
    assertThatThrownBy(old.get("k")::join).hasCauseInstanceOf(NoSuchGroupException.class);
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void votersFindEachOtherAfterAllRestartAtNewAddresses(long seed) {
    Simulation sim = Simulation.of(seed, Sims.ROUTING, 0);
    for (int life = 1; life <= 2; life++) {
      sim.nodes().forEach(sim::crash);
      for (int i = 0; i < 3; i++) {
        sim.builder()
            .dataDirectory(Path.of("disk" + i))
            .listen("10.8.%d.%d:7400".formatted(life, i))
            .join("10.8.%d.0:7400".formatted(life))
            .start();
      }
      sim.nodes().forEach(node -> node.ready().join());
      Atomics values = atomics(sim.addClient());
      assertThat(values.increment("n", 1).join()).isEqualTo(life);
      awaitPlaced(sim, values.group());
    }
  }

  /** Sessions, retries, the wire and the journal are in this history, as they are not in Raft's. */
  @ParameterizedTest
  @MethodSource(SEEDS)
  void clientsSeeOneHistoryAndEachIncrementOnceThroughFaults(long seed) {
    Simulation sim = onDisks(seed, 5);
    List<Atomics> clients = Stream.generate(() -> atomics(sim.addClient())).limit(3).toList();
    Linearizability history = new Linearizability();
    List<CompletableFuture<Long>> increments = new ArrayList<>();
    sim.loss(0.02);
    for (int step = 0; step < 400; step++) {
      Atomics client = clients.get(step % clients.size());
      increments.add(client.increment("n", 1));
      readAndSwap(client, history, step + 1);
      sim.advance(Duration.ofMillis(sim.random().nextBoolean() ? 0 : sim.random().nextInt(400)));
      strike(sim);
    }
    sim.heal();
    sim.advance(seconds(40));

    history.check();
    List<Long> sums =
        increments.stream()
            .filter(each -> !each.isCompletedExceptionally())
            .map(CompletableFuture::join)
            .toList();
    long unknown =
        increments.stream()
            .filter(
                each ->
                    each.handle((sum, failure) -> failure instanceof OutcomeUnknownException)
                        .join())
            .count();
    assertThat(sums).doesNotHaveDuplicates().hasSizeGreaterThan(100);
    assertThat(clients.get(0).increment("n", 0).join())
        .isBetween((long) sums.size(), sums.size() + unknown);
    awaitPlaced(sim, clients.get(0).group());
  }

  private static void readAndSwap(Atomics client, Linearizability history, long update) {
    Linearizability.Call read = history.read();
    var unused =
        client
            .get("register")
            .thenAccept(
                value -> {
                  long found = value.map(Long::parseLong).orElse(0L);
                  history.answer(read, found);
                  Linearizability.Call swap = history.swap(found, update);
                  var ignored =
                      client
                          .compareAndSet("register", value.orElse(null), "" + update)
                          .whenComplete(
                              (swapped, failure) -> {
                                if (failure == null && swapped) {
                                  history.answer(swap, found);
                                } else if (!(failure instanceof OutcomeUnknownException)) {
                                  history.refuse(swap);
                                }
                              });
                });
  }

  private static void strike(Simulation sim) {
    switch (sim.random().nextInt(60)) {
      case 0, 1, 2 -> sim.restart(sim.anyNode());
      case 3 -> sim.pause(sim.anyNode(), Duration.ofMillis(sim.random().nextInt(6000)));
      case 4 -> sim.partition(List.of(sim.anyNode()));
      case 5 -> sim.cut(sim.anyNode(), sim.anyNode());
      case 6, 7 -> {
        sim.heal();
        sim.loss(0.02);
      }
      default -> {}
    }
  }
}
