package io.rondo.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpHeaders;
import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import io.rondo.proxy.circuit.Offer;
import io.rondo.proxy.circuit.SignedOffer;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.local.Requester;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The whole protocol of circuits, TLS included, in virtual time. */
class SimulatedCircuitsTest {
  static LongStream seeds() {
    return LongStream.range(0, Math.max(1, Long.getLong("rondo.seeds", 24) / 24));
  }

  /** The first {@code plain} members relay; the others are gateways, and relay too. */
  private static void play(long seed, int plain, int gateways, Consumer<SimTown> story) {
    Simulation.run(
        seed,
        Chord.routing(),
        plain + gateways,
        sim -> {
          SimTown town = new SimTown(sim);
          sim.nodes().stream().skip(plain).forEach(town::gateway);
          sim.nodes().forEach(town::relay);
          story.accept(town);
        });
  }

  private static void browse(SimTown town, Requester user, int pages) {
    for (int i = 0; i < pages; i++) {
      assertThat(town.get(user, 80, "/" + i)).isEqualTo("/" + i);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void requestsOutliveTheCrashOfEachHopAndNoGatewayIsApproached(long seed) {
    play(
        seed,
        5,
        3,
        town -> {
          Requester user = town.requester(town.sim.node(0), 2);
          for (int hop = 0; hop < 3; hop++) {
            browse(town, user, 8);
            NodeId victim = user.paths().get(0).get(hop);
            town.crash(victim);
            Duration crashed = town.sim.elapsed();
            browse(town, user, 8);
            assertThat(town.sim.elapsed().minus(crashed)).isLessThan(Duration.ofSeconds(2));
            assertThat(user.paths()).noneMatch(path -> path.contains(victim));
          }
          assertThat(town.approached).isNotEmpty().doesNotContainAnyElementsOf(town.gateways);
          assertThat(town.clients.get(0).connectedMembers().join())
              .noneMatch(member -> town.gateways.contains(member.id()));
        });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aGatewayThatHasToBeTheFirstRelayIsNoLongerAGateway(long seed) {
    play(
        seed,
        1,
        3,
        town -> {
          Node plain = town.sim.node(0);
          Requester user = town.requester(town.sim.node(1), 2);
          browse(town, user, 16);
          assertThat(user.paths())
              .allMatch(path -> path.get(0).equals(plain.id()))
              .as("the member that the user joined through is passed over")
              .noneMatch(path -> path.get(2).equals(town.sim.node(1).id()));

          town.sim.crash(plain);
          browse(town, user, 16);
          NodeId entry = user.paths().get(0).get(0);
          assertThat(user.paths()).allMatch(path -> path.lastIndexOf(entry) == 0);

          Node newcomer = town.sim.add();
          town.relay(newcomer);
          town.until(
              () ->
                  !user.paths().isEmpty()
                      && user.paths().stream().allMatch(path -> path.get(0).equals(newcomer.id())));
        });
  }

  @Test
  void theOnlyGatewayForAPortIsRefusedIfItKnowsTheUser() {
    Simulation.run(
        1,
        Chord.routing(),
        3,
        sim -> {
          SimTown town = new SimTown(sim);
          for (int i = 0; i < 3; i++) {
            String rule = "*:" + (8000 + i);
            town.gateway(sim.node(i), it -> it.allow(rule));
            town.relay(sim.node(i));
          }
          Requester user = town.requester(sim.node(0), 2);
          for (int i = 0; i < 3; i++) {
            boolean knows = i == 0 || town.approached.contains(sim.node(i).id());
            assertThat(town.get(user, 8000 + i, "/"))
                .matches(knows ? "503 .*would see both ends.*" : "/");
          }
          assertThat(town.approached).hasSizeBetween(1, 2);
        });
  }

  @Test
  void aUserWhoseOnlyUnmetGatewayIsAwayIsToldToWaitAndServedOnItsReturn() {
    Simulation.run(
        1,
        Chord.routing(),
        5,
        sim -> {
          SimTown town = new SimTown(sim);
          Node seed = sim.node(0);
          Node stranger = sim.node(1);
          town.gateways(List.of(seed, stranger));
          sim.nodes().forEach(town::relay);
          Requester user = town.requester(seed, 2);
          town.until(() -> user.gateways() == 2);

          sim.crash(stranger);
          town.until(() -> user.gateways() == 1);
          assertThat(town.get(user, 80, "/"))
              .startsWith("503")
              .contains("wait for one that is away");

          Node back = sim.restart(stranger);
          town.until(back.ready()::isDone);
          town.gateway(back);
          town.until(() -> user.gateways() == 2);
          assertThat(town.get(user, 80, "/again")).isEqualTo("/again");
          assertThat(town.approached).doesNotContain(stranger.id());
        });
  }

  @Test
  void aSeedIsNeverTheGatewayAndOneThatJoinsLaterIs() {
    play(
        1,
        2,
        1,
        town -> {
          Requester user = town.requester(town.sim.node(2), 2);
          assertThat(town.get(user, 80, "/")).startsWith("503").contains("both ends", "--join");
          assertThat(user.missing()).get().asString().contains("both ends");
          assertThat(user.paths()).isEmpty();

          // The user is short of first relays, and must not take this one for a third.
          Node newcomer = town.sim.add();
          town.gateway(newcomer);
          town.relay(newcomer);
          town.until(() -> user.gateways() == 2);
          browse(town, user, 4);
          assertThat(user.paths()).singleElement().matches(it -> it.get(2).equals(newcomer.id()));

          // Without its seed the user turns to a first relay, and not to the gateway that is left.
          town.sim.crash(town.sim.node(2));
          town.advance(Duration.ofSeconds(12));
          assertThat(town.approached).doesNotContain(newcomer.id());
          browse(town, user, 1);
        });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anOutageDoesNotMakeTheUserMeetTheOnlyGateway(long seed) {
    play(
        seed,
        2,
        1,
        town -> {
          Requester user = town.requester(town.sim.node(0), 2, Duration.ofMinutes(3));
          browse(town, user, 1);
          town.sim.partition(town.clients);
          town.idle(Duration.ofSeconds(5 + town.sim.random().nextInt(25)));
          town.sim.heal();
          town.idle(Duration.ofSeconds(40));
          assertThat(user.missing()).isEmpty();
          browse(town, user, 1);
        });
  }

  @Test
  void aGatewayIsNoFirstRelayThoughItsRingIsLate() {
    Simulation.run(
        1,
        Chord.routing(),
        3,
        sim -> {
          SimTown town = new SimTown(sim);
          Node late = sim.node(2);
          SignedOffer.publish(late, new Offer(List.of(), List.of())).join();
          sim.nodes().forEach(town::relay);
          Requester user = town.requester(sim.node(0), 2, Duration.ofMinutes(3));
          town.until(() -> user.relays() == 3);
          town.gateway(late);
          town.until(() -> user.gateways() == 1);
          browse(town, user, 1);
          assertThat(town.approached).doesNotContain(late.id());
        });
  }

  @Test
  void allCircuitsTogetherKeepToTheBandwidthInEachDirection() {
    Simulation.run(
        1,
        Chord.routing(),
        3,
        sim -> {
          SimTown town = new SimTown(sim);
          town.gateway(sim.node(2), it -> it.bytesASecond(50_000));
          sim.nodes().stream().limit(2).forEach(town::relay);
          List<Requester> users =
              List.of(town.requester(sim.node(0), 2), town.requester(sim.node(0), 2));
          users.forEach(user -> browse(town, user, 1));
          HttpHeaders padding = Fields.empty().add("X", "x".repeat(50_000));

          for (boolean down : List.of(true, false)) {
            Duration start = sim.elapsed();
            List<CompletableFuture<String>> answers = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
              String path = "/bytes/" + (down ? 50_000 + i : i);
              answers.add(town.ask(users.get(i % 2), 80, path, down ? Fields.empty() : padding));
            }
            town.until(() -> answers.stream().allMatch(CompletableFuture::isDone));

            assertThat(answers).allMatch(answer -> answer.join().matches("x*"));
            assertThat(answers.get(3).join()).hasSize(down ? 50_003 : 3);
            assertThat(sim.elapsed().minus(start))
                .as("four seconds' worth, less the burst")
                .isBetween(Duration.ofMillis(3750), Duration.ofMillis(4750));
          }
        });
  }

  @Test
  void longCircuitsReachManyGatewaysAndAreReplaced() {
    Simulation.run(
        1,
        Chord.routing(),
        20,
        sim -> {
          SimTown town = new SimTown(sim);
          town.gateways(sim.nodes().subList(1, 20));
          sim.nodes().stream().limit(5).forEach(town::relay);
          // While their ring is forming the gateways seem few, and then each gets a circuit at
          // once.
          town.idle(Duration.ofSeconds(6));
          Requester user = town.requester(town.sim.node(0), 4);
          town.until(() -> user.gateways() == 19);
          town.advance(Duration.ofSeconds(1));
          assertThat(town.approached).as("no one first relay decides the lists").hasSize(3);
          assertThat(user.paths()).isEmpty();
          browse(town, user, 3);
          assertThat(user.paths())
              .hasSizeGreaterThan(1)
              .allSatisfy(path -> assertThat(path).hasSize(5).doesNotHaveDuplicates());
          town.advance(SimTown.LIFETIME.plusSeconds(1));
          assertThat(user.paths()).isEmpty();
          browse(town, user, 1);
        });
  }

  @Test
  void aSeedReplaysItsCircuits() {
    List<Object> runs = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      play(
          7,
          4,
          2,
          town -> {
            Requester user = town.requester(town.sim.node(0), 3);
            browse(town, user, 4);
            runs.add(List.of(user.paths(), town.sim.elapsed()));
          });
    }
    assertThat(runs.get(0)).isEqualTo(runs.get(1));
  }
}
