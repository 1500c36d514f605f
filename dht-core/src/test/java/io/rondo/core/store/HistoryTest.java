package io.rondo.core.store;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.addOnDisk;
import static io.rondo.core.sim.Sims.awaitPlaced;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.numbered;
import static io.rondo.core.sim.Sims.seconds;
import static io.rondo.core.sim.Sims.total;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Bucket;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.node.RunningNode;
import io.rondo.core.sim.Chaos;
import io.rondo.core.sim.Chaos.Fault;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls the store from every node while faults strike, and checks what the callers saw. */
class HistoryTest {
  private static final Duration TICK = Duration.ofMillis(25);
  private static final Optional<Long> EXCUSING_DOUBT = Optional.of(2 * TICK.toNanos());
  private static final List<String> KEYS = List.copyOf(numbered("k", 48).keySet());

  /** A workload and its record. */
  private static final class Run {
    final Simulation sim;
    final History history;
    final Node client;
    final Map<String, Long> positions = new LinkedHashMap<>();
    int written;

    Run(Simulation sim) {
      this.sim = sim;
      history = new History(() -> sim.elapsed().toNanos());
      client = sim.addClient();
      KEYS.forEach(key -> positions.put(key, bucket(client).positionOf(key)));
    }

    void callFor(Duration time) {
      for (long tick = time.dividedBy(TICK); tick >= 0; tick--) {
        call();
        sim.advance(TICK);
        noteDoubts();
      }
    }

    private void call() {
      RandomGenerator random = sim.random();
      // A few keys are hot, and the rest are written so seldom that a lost write stays lost.
      String key = KEYS.get(random.nextInt(random.nextBoolean() ? 4 : KEYS.size()));
      Bucket<String> bucket = bucket(random.nextInt(8) == 0 ? client : sim.anyNode());
      int kind = random.nextInt(10);
      if (kind < 2) {
        String value = "v" + written++;
        history.write(key, Optional.of(value), bucket.put(key, value));
      } else if (kind < 3) {
        history.write(key, Optional.empty(), bucket.remove(key));
      } else {
        history.read(key, bucket.get(key));
      }
    }

    private void noteDoubts() {
      List<Node> members = sim.nodes();
      positions.forEach(
          (key, position) -> {
            if (members.stream().anyMatch(member -> doubts(member, position))) {
              history.doubt(key);
            }
          });
    }

    private static boolean doubts(Node member, long position) {
      View view = ((RunningNode) member).member().store().holdings.get(position).view();
      return view != null && view.doubt() != null && view.includes(member.self());
    }

    /** Lets the ring settle, reads every key, and returns when it began to. */
    long readAllAtRest() {
      for (int tick = 0; tick < 640; tick++) {
        sim.advance(TICK);
        noteDoubts();
      }
      sim.advanceUntil(
          () -> {
            noteDoubts();
            return sim.isOneRing();
          },
          seconds(120));
      awaitPlaced(sim);
      long since = sim.elapsed().toNanos();
      for (String key : KEYS) {
        CompletableFuture<Optional<String>> read = bucket(sim.anyNode()).get(key);
        history.read(key, read);
        read.join();
      }
      sim.advance(TICK);
      return since;
    }
  }

  private static Run onDisks(Simulation sim, int members) {
    IntStream.range(0, members).forEach(i -> addOnDisk(sim, builder -> builder).ready().join());
    return new Run(sim);
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void nothingAcknowledgedIsLostAndNoReadIsStaleOutsideADegradedRange(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          Run run = onDisks(sim, 5 + (int) (seed % 4));
          boolean skew = seed % 2 == 0;
          Chaos chaos =
              new Chaos(
                  sim,
                  () -> addOnDisk(sim, builder -> builder),
                  Fault.JOIN,
                  Fault.RESTART,
                  Fault.RESTART,
                  Fault.PAUSE,
                  Fault.PARTITION,
                  Fault.CUT,
                  Fault.LOSS,
                  skew ? Fault.SKEW : Fault.HEAL,
                  Fault.HEAL,
                  Fault.HEAL);
          for (int step = 0; step < 25; step++) {
            chaos.strike();
            run.callFor(
                Duration.ofMillis(sim.random().nextInt(sim.random().nextBoolean() ? 200 : 5000)));
          }
          chaos.relent();
          long atRest = run.readAllAtRest();
          assertThat(run.history.answeredReads()).isGreaterThan(200);
          assertThat(run.history.staleReads(0, EXCUSING_DOUBT)).isEmpty();
          if (!skew) {
            // With true clocks the later write wins at a merge too, so at rest nothing is excused.
            assertThat(run.history.staleReads(atRest, Optional.empty())).isEmpty();
          }
          assertThat(total(sim, Status::degradedShare))
              .as("degraded, though every disk is back")
              .isZero();
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void noReadAtAllIsStaleWhileMembersJoinAndLeaveWithAnyNumberOfCopies(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          int copies = new int[] {1, 2, 5, 3, 7, 4}[(int) (seed % 6)];
          Supplier<Node> member = () -> addOnDisk(sim, builder -> builder.replicas(copies));
          Stream.generate(member).limit(8).forEach(node -> node.ready().join());
          Run run = new Run(sim);
          Chaos chaos =
              new Chaos(
                  sim,
                  () -> member.get().ready().join(),
                  Fault.JOIN,
                  Fault.LEAVE,
                  Fault.LEAVE,
                  Fault.SKEW);
          for (int step = 0; step < 20; step++) {
            chaos.strike();
            run.callFor(Duration.ofMillis(sim.random().nextInt(300)));
          }
          sim.advance(seconds(15));
          KEYS.forEach(key -> run.history.read(key, bucket(sim.anyNode()).get(key)));
          sim.advance(seconds(1));
          assertThat(run.history.answeredReads()).isGreaterThan(KEYS.size());
          assertThat(run.history.staleReads(0, Optional.empty())).isEmpty();
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void noReadIsStaleWhileEveryNodeIsReplacedAndTheRingThenTrebles(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Run run = new Run(sim);
          for (Node old : sim.nodes()) {
            CompletableFuture<Void> ready = sim.add().ready();
            while (!ready.isDone()) {
              run.callFor(TICK);
            }
            if (sim.random().nextBoolean()) {
              old.close();
            } else {
              sim.crash(old);
            }
            run.callFor(seconds(1));
          }
          String member = sim.node(0).address();
          IntStream.range(0, 10).forEach(i -> sim.builder().join(member).start());
          run.callFor(seconds(5));
          run.readAllAtRest();
          assertThat(run.history.answeredReads()).isGreaterThan(200);
          assertThat(run.history.staleReads(0, Optional.empty())).isEmpty();
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void killingEveryNodeInTheMiddleOfWritesLosesNoneThatWasAcknowledged(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        0,
        sim -> {
          Run run = onDisks(sim, 5);
          for (int round = 0; round < 5; round++) {
            run.callFor(seconds(2));
            IntStream.range(0, 100).forEach(i -> run.call());
            sim.advance(Duration.ofMillis(sim.random().nextInt(10)));
            List<Node> all = new ArrayList<>(sim.nodes());
            all.forEach(sim::crash);
            Collections.shuffle(all, new Random(seed + round));
            for (Node node : all) {
              sim.restart(node);
              sim.advance(Duration.ofMillis(sim.random().nextInt(3000)));
            }
            run.readAllAtRest();
          }
          assertThat(run.history.staleReads(0, Optional.empty())).isEmpty();
        });
  }

  @Test
  void theCheckerCatchesAPlantedFault() {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          Run run = onDisks(sim, 3);
          run.callFor(seconds(10));
          assertThat(run.history.staleReads(0, EXCUSING_DOUBT)).isEmpty();
          // Disks that claim to have synced what they have not.
          for (Node node : sim.nodes()) {
            ((RunningNode) node)
                .member()
                .store()
                .storage()
                .change(
                    engine ->
                        Slice.of(engine, Span.ALL, entry -> true)
                            .entries()
                            .forEach(engine::remove));
          }
          run.readAllAtRest();
          assertThat(run.history.staleReads(0, EXCUSING_DOUBT)).isNotEmpty();
        });
  }
}
