package io.rondo.core.agreement;

import static io.rondo.core.agreement.Fixtures.bytes;
import static io.rondo.core.agreement.Fixtures.text;
import static io.rondo.core.sim.Sims.seconds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.rondo.core.Node;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Groups while members close, crash, come back and are replaced. */
class ChurnTest {
  private static final byte[] READ = {};

  private final Tape.Drawer drawer = new Tape.Drawer();
  private int members;

  static LongStream seeds() {
    return Sims.seeds().limit(Math.max(1, Sims.seeds().count() / 24));
  }

  /** Snapshots, shipments, seats and a machine's own files are in this history. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aDurableMachineHasEachCommandOnceAndNoReadIsStale(long seed) {
    Simulation sim = Simulation.of(seed, Sims.ROUTING, 0);
    IntStream.range(0, 4).forEach(i -> addMember(sim));
    AgreementGroup group =
        sim.addClient().agreements().create(GroupSpec.of("tape", Tape.TYPE)).join();
    Set<String> done = new HashSet<>();
    Set<String> possible = new HashSet<>();
    Map<String, Set<String>> owedByRead = new HashMap<>();
    for (int step = 0; step < 150; step++) {
      String word = "w" + step;
      possible.add(word);
      Set<String> owed = Set.copyOf(done);
      Consumer<byte[]> note =
          read ->
              owedByRead.merge(
                  new String(read, UTF_8), owed, (a, b) -> a.size() > b.size() ? a : b);
      var unused =
          CompletableFuture.allOf(
              group
                  .submit(bytes(word + " "))
                  .whenComplete(
                      (result, failure) -> {
                        if (failure == null) {
                          done.add(word);
                        } else if (!(failure instanceof OutcomeUnknownException)) {
                          possible.remove(word);
                        }
                      }),
              group.submit(new byte[step % 8 == 0 ? 1 << 20 : 1]),
              group.query(READ).thenAccept(note),
              sim.anyNode().agreements().open(group.id()).queryNearby(READ).thenAccept(note));
      sim.advance(Duration.ofMillis(sim.random().nextInt(sim.random().nextBoolean() ? 10 : 600)));
      strike(sim, group);
    }
    sim.heal();
    sim.advance(seconds(40));

    String tape = text(group.query(READ));
    assertThat(wordsOf(tape)).doesNotHaveDuplicates().containsAll(done).isSubsetOf(possible);
    assertThat(done).hasSizeGreaterThan(30);
    owedByRead.forEach(
        (read, owed) -> {
          assertThat(tape).startsWith(read);
          assertThat(owed).allMatch(wordsOf(read)::contains);
        });
    awaitThreeVoters(sim, group);
  }

  /** Each is among its own seeds, so that whichever are left can found the ring again. */
  private void addMember(Simulation sim) {
    String host = "10.9.0." + ++members;
    sim.name(
        "service",
        Stream.concat(
                Stream.of(host), sim.nodes().stream().map(node -> node.self().address().host()))
            .toArray(String[]::new));
    Node.Builder builder = sim.builder().dataDirectory(Path.of(host)).listen(host + ":7400");
    drawer.host(builder.join("service:7400").start()).ready().join();
  }

  private static List<String> wordsOf(String tape) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(tape);
  }

  private void strike(Simulation sim, AgreementGroup group) {
    Node node = sim.anyNode();
    switch (sim.random().nextInt(60)) {
      case 0, 1, 2 -> drawer.host(sim.restart(node));
      case 3, 4 -> {
        node.close();
        drawer.host(sim.restart(node));
      }
      case 5 -> sim.pause(node, Duration.ofMillis(sim.random().nextInt(6000)));
      case 6 -> sim.partition(List.of(node));
      case 7, 8 -> sim.heal();
      case 9, 10 -> {
        var unused = group.moveTo(List.of(node.self()));
      }
      case 11 -> {
        List<Node> all = sim.nodes();
        all.forEach(sim::crash);
        all.forEach(each -> drawer.host(sim.restart(each)));
      }
      case 12 -> {
        sim.heal();
        sim.advance(seconds(20));
        Sims.awaitHealthy(sim);
        awaitThreeVoters(sim, group);
        sim.crash(node);
        addMember(sim);
        sim.advance(seconds(10));
      }
      default -> {}
    }
  }

  private static void awaitThreeVoters(Simulation sim, AgreementGroup group) {
    sim.advanceUntil(
        () -> {
          GroupStatus status = group.status().join();
          return status.settled() && status.voters().size() == 3;
        },
        seconds(60));
  }

  @Test
  void aMemberThatClosesHandsOverHundredsOfGroups() {
    Simulation sim = Fixtures.onDisks(1, 3);
    Agreements client = sim.addClient().agreements();
    List<Atomics> groups =
        IntStream.range(0, 300).mapToObj(i -> client.atomics("group " + i)).toList().stream()
            .map(CompletableFuture::join)
            .toList();
    Node leaver = sim.node(0);
    sim.delay(Duration.ofMillis(20), Duration.ofMillis(40));
    leaver.close();

    assertThat(groups.stream().map(each -> each.group().status()).toList())
        .allSatisfy(
            status -> assertThat(status.join().voters()).hasSize(2).doesNotContain(leaver.self()));
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void aGroupOutlastsTheClosingOfEveryMember(long seed) {
    Simulation sim = Fixtures.onDisks(seed, 3);
    Atomics values = Fixtures.atomics(sim.addClient());
    for (long round = 1; round <= 3; round++) {
      assertThat(values.increment("n", 1).join()).isEqualTo(round);
      List<Node> all = sim.nodes();
      for (Node node : all) {
        sim.closeAll(List.of(node));
        sim.advance(Duration.ofMillis(sim.random().nextInt(round == 1 ? 1 : 80)));
      }
      sim.advanceUntil(() -> sim.nodes().isEmpty(), seconds(60));
      all.forEach(sim::restart);
      awaitThreeVoters(sim, values.group());
    }
  }
}
