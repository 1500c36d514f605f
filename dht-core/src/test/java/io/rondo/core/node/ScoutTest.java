package io.rondo.core.node;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.awaitPlaced;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Node;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScoutTest {
  private static final String SEEDS = "io.rondo.core.sim.Sims#fewSeeds";
  private static final String NOBODY = "10.9.9.9:7400";

  private static Simulation ring(long seed, int members) {
    Simulation sim = Simulation.of(seed, ROUTING, 0);
    sim.chooseKeys(true);
    for (int i = 0; i < members; i++) {
      sim.add().ready().join();
    }
    return sim;
  }

  private static void assertEven(Simulation sim) {
    awaitPlaced(sim);
    double mean = 3.0 / sim.nodes().size();
    assertThat(sim.nodes())
        .allSatisfy(node -> assertThat(node.status().join().heldShare()).isLessThan(1.5 * mean));
  }

  private static Duration timeOf(Simulation sim, Supplier<Node> start) {
    Duration before = sim.elapsed();
    var unused = start.get();
    return sim.elapsed().minus(before);
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void membersThatJoinOneByOneShareTheLoad(long seed) {
    assertEven(ring(seed, 16));
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void soDoMembersThatAllChooseBeforeAnyHasJoined(long seed) {
    Simulation sim = ring(seed, 0);
    Node first = sim.builder().join(NOBODY).start();
    Node second = sim.builder().join(NOBODY, first.address()).start();
    for (int i = 0; i < 13; i++) {
      sim.builder().join(NOBODY, second.address(), first.address()).start();
    }
    sim.builder().listen(NOBODY).join(NOBODY, first.address()).start();
    assertEven(sim);
  }

  @Test
  void aRingTooLargeToSeeWholeIsEvenedByLookups() {
    assertEven(ring(1, 32));
  }

  @Test
  void aSeedReplaysTheChoices() {
    Supplier<List<NodeId>> ids = () -> ring(7, 4).nodes().stream().map(Node::id).toList();
    assertThat(ids.get()).isEqualTo(ids.get());
  }

  @Test
  void aGivenOrStoredKeyIsKeptAndCostsNoWait() {
    Simulation sim = ring(1, 2);
    String seed = sim.node(0).address();
    Node.Builder onDisk = sim.builder().join(seed).dataDirectory(Path.of("data"));
    Node before = onDisk.start();
    sim.crash(before);
    Identity given = Identity.generate();
    assertThat(timeOf(sim, onDisk::start)).isZero();
    assertThat(timeOf(sim, sim.builder().join(seed).identity(given)::start)).isZero();
    assertThat(sim.nodes()).extracting(Node::id).endsWith(before.id(), given.id());
  }

  @Test
  void seedsThatAreDownOrSilentDelayAStartOnlyBriefly() {
    Simulation sim = ring(1, 2);
    String live = sim.node(0).address();
    String silent = sim.node(1).address();
    sim.pause(sim.node(1), seconds(600));
    assertThat(timeOf(sim, sim.builder().join(NOBODY)::start)).isBetween(seconds(1), seconds(4));
    assertThat(timeOf(sim, sim.builder().join(silent, live)::start)).isLessThan(seconds(2));
    assertThat(timeOf(sim, sim.builder().join(silent)::start)).isLessThanOrEqualTo(seconds(5));
    assertThat(timeOf(sim, sim.builder().join(silent).timeout(seconds(1))::start))
        .isLessThanOrEqualTo(seconds(1));
    assertThat(timeOf(sim, sim.builder().listen(NOBODY).join(NOBODY)::start))
        .isLessThan(Duration.ofMillis(100));
  }

  @Test
  void anUsherRefusesToLookUpMoreThanAScoutOffers() {
    RunningNode node = (RunningNode) ring(1, 1).node(0);
    long[] offered = new long[Usher.MAX_OFFERED + 1];
    assertThatThrownBy(
            node.calls.run(() -> node.transport.request(node.self(), Usher.PLACE, offered))::join)
        .hasCauseInstanceOf(LimitExceededException.class);
  }
}
