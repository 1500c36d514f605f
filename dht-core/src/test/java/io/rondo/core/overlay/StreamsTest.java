package io.rondo.core.overlay;

import static io.rondo.core.overlay.Expect.assertFails;
import static io.rondo.core.overlay.Expect.noise;
import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.fewSeeds;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.ByteStream;
import io.rondo.core.Node;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.StreamResetException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Protocol;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsTest {
  private record Ends(Simulation sim, Node caller, Node callee, List<ByteStream> accepted) {
    List<ByteStream> open() {
      int before = accepted.size();
      ByteStream near = caller.open(callee.id(), "test/1").join();
      sim.advanceUntil(() -> accepted.size() > before, seconds(5));
      return List.of(near, accepted.get(before));
    }
  }

  private static void between(boolean relayed, Consumer<Ends> test) {
    fewSeeds()
        .forEach(
            seed ->
                Simulation.run(
                    seed,
                    ROUTING,
                    4,
                    sim -> {
                      Ends ends =
                          new Ends(
                              sim,
                              sim.addClient(),
                              relayed ? sim.addClient() : sim.node(0),
                              new ArrayList<>());
                      ends.callee().accept("test/1", ends.accepted()::add);
                      test.accept(ends);
                    }));
  }

  private static byte[] readAll(ByteStream stream) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (Optional<byte[]> more = stream.read().join();
        more.isPresent();
        more = stream.read().join()) {
      all.writeBytes(more.get());
    }
    return all.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachDirectionArrivesWholeAndEndsByItself(boolean relayed) {
    between(
        relayed,
        ends -> {
          List<ByteStream> pair = ends.open();
          assertThat(pair)
              .extracting(ByteStream::remote)
              .containsExactly(ends.callee().id(), ends.caller().id());
          assertThat(pair).allMatch(end -> end.isRelayed() == relayed);
          for (int i = 0; i < 2; i++) {
            byte[] bytes = noise((3 << 20) + i);
            CompletableFuture<Void> written = pair.get(i).write(bytes);
            CompletableFuture<Void> finished = pair.get(i).finish();
            assertThat(readAll(pair.get(1 - i))).isEqualTo(bytes);
            written.join();
            finished.join();
            assertFails(pair.get(i).write(bytes), StreamResetException.class, "finished");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void unreadStreamHoldsItsWriterBackAndNobodyElse(boolean relayed) {
    between(
        relayed,
        ends -> {
          List<ByteStream> stalled = ends.open();
          long before = ends.sim().traffic().bytes();
          CompletableFuture<Void> written = stalled.get(0).write(noise(8 << 20));
          ends.sim().advance(Duration.ofMinutes(1));
          assertThat(written).isNotDone();
          assertThat(ends.sim().traffic().bytes() - before).isLessThan(3 << 20);

          List<ByteStream> lively = ends.open();
          lively.get(0).write(noise(100)).join();
          lively.get(0).close();
          assertThat(readAll(lively.get(1))).isEqualTo(noise(100));

          stalled.get(0).close();
          assertThat(readAll(stalled.get(1))).isEqualTo(noise(8 << 20));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void resetAndCloseReachAnEndThatIsWaiting(boolean relayed) {
    between(
        relayed,
        ends -> {
          List<ByteStream> pair = ends.open();
          CompletableFuture<?> reading = pair.get(0).read();
          CompletableFuture<?> writing = pair.get(0).write(noise(2 << 20));
          pair.get(1).reset("out of paper");
          assertFails(reading, StreamResetException.class, "out of paper");
          assertFails(writing, StreamResetException.class, "out of paper");

          pair = ends.open();
          writing = pair.get(0).write(noise(2 << 20));
          pair.get(1).write(noise(9)).join();
          pair.get(1).close();
          assertFails(writing, StreamResetException.class, "has closed");
          assertThat(readAll(pair.get(0))).isEqualTo(noise(9));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void streamThatIsCutNeverSeemsToHaveEnded(boolean relayed) {
    between(
        relayed,
        ends -> {
          List<ByteStream> pair = ends.open();
          ends.sim().partition(List.of(ends.caller()));
          pair.forEach(end -> assertFails(end.read(), UnreachableException.class, "broke"));
          ends.sim().heal();
          ends.sim()
              .advance(Duration.ofMinutes(2)); // Nobody is suspected, so the first relay is used.

          ByteStream near = ends.open().get(0);
          ends.sim()
              .crash(relayed ? ends.sim().ownerOf(ends.callee().id().position()) : ends.callee());
          assertFails(near.read(), UnreachableException.class, "broke");
        });
  }

  @Test
  void streamsAreBoundedInNumberAndClosingFreesThem() {
    between(
        false,
        ends -> {
          List<ByteStream> open =
              Stream.generate(() -> ends.caller().open(ends.callee().id(), "test/1").join())
                  .limit(512)
                  .toList();
          assertFails(
              ends.caller().open(ends.callee().id(), "test/1"),
              OverloadedException.class,
              "too many streams");
          open.forEach(ByteStream::close);
          ends.accepted().forEach(ByteStream::close);
          ends.sim().advance(seconds(1));
          for (int i = 0; i < 512; i++) {
            ends.caller().open(ends.callee().id(), "test/1").join();
          }
        });
  }

  @Test
  void misuseIsToldAndLeavesNoHole() {
    between(
        false,
        ends -> {
          assertFails(
              ends.caller().open(ends.callee().id(), "other/1"),
              RefusedException.class,
              "'other/1'");
          ends.callee()
              .accept(
                  "broken/1",
                  stream -> {
                    throw new IOException("no disk");
                  });
          assertFails(
              ends.caller().open(ends.callee().id(), "broken/1").join().read(),
              StreamResetException.class,
              "no disk");

          List<ByteStream> pair = ends.open();
          CompletableFuture<?> first = pair.get(0).write(new byte[20 << 20]);
          assertFails(pair.get(0).write(new byte[1]), OverloadedException.class, "without waiting");
          assertFails(first, OverloadedException.class, "without waiting");
          assertThatThrownBy(() -> readAll(pair.get(1)))
              .hasCauseInstanceOf(StreamResetException.class);

          ByteStream near = ends.open().get(0);
          CompletableFuture<?> read = near.read();
          assertThatThrownBy(near::read).isInstanceOf(IllegalStateException.class);
          read.cancel(false);
          assertFails(near.read(), StreamResetException.class, "abandoned");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nodeThatClosesFirstSendsWhatItsClosedStreamsHold(boolean relayed) {
    between(
        relayed,
        ends -> {
          List<ByteStream> pair = ends.open();
          CompletableFuture<?> written = pair.get(0).write(noise(900 << 10));
          pair.get(0).close();
          ends.caller().close();
          written.join();
          ends.sim().advance(seconds(10));
          assertThat(readAll(pair.get(1))).isEqualTo(noise(900 << 10));
        });
  }

  @Test
  void streamOutlastsLanesThatOtherMessagesHaveFilled() {
    Simulation.run(
        1,
        ROUTING,
        1,
        sim -> {
          Ends ends = new Ends(sim, sim.addClient(), sim.node(0), new ArrayList<>());
          ends.callee().accept("test/1", ends.accepted()::add);
          List<ByteStream> pair = ends.open();
          List<CompletableFuture<?>> lastOfEach =
              List.of(flood(ends.caller(), ends.callee()), flood(ends.callee(), ends.caller()));
          CompletableFuture<Void> written = pair.get(0).write(noise(100));
          CompletableFuture<Void> finished = pair.get(0).finish();
          lastOfEach.forEach(last -> assertFails(last, OverloadedException.class, "too much"));
          assertThat(readAll(pair.get(1))).isEqualTo(noise(100));
          written.join();
          finished.join();
        });
  }

  private static CompletableFuture<?> flood(Node from, Node to) {
    Protocol<byte[], byte[]> unserved = new Protocol<>("flood/1", byte[].class, byte[].class);
    byte[] large = new byte[6 << 20];
    return Stream.generate(() -> from.request(to.id(), unserved, large)).limit(12).toList().get(11);
  }

  @Test
  void nodeOpensAStreamToItself() {
    Simulation.run(
        1,
        ROUTING,
        1,
        sim -> {
          Ends ends = new Ends(sim, sim.node(0), sim.node(0), new ArrayList<>());
          sim.node(0).accept("test/1", ends.accepted()::add);
          List<ByteStream> pair = ends.open();
          CompletableFuture<?> written =
              pair.get(0).write(noise(3 << 20)).thenRun(pair.get(0)::close);
          assertThat(readAll(pair.get(1))).isEqualTo(noise(3 << 20));
          written.join();
        });
  }
}
