package io.rondo.core.token;

import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Sims;
import io.rondo.core.token.Witness.Note;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every story ends with the {@link Court}'s judgement, which includes that of one token a view. */
class GroupFaultsTest {
  private static final int BODY = Packet.MAX_BODY_BYTES;

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 1, 3})
  void tokenOfAPausedHolderIsNeverUsedBesideANewOne(double timeouts) {
    Court.run(
        1,
        4,
        court -> {
          court.at(0).say(0, false);
          court.sim.advance(Duration.ofMillis(200));
          Witness holder = court.holder;
          Witness other = court.at(holder.equals(court.at(1)) ? 2 : 1);
          View before = holder.stay().view;
          Duration pause = Duration.ofMillis((long) (Circulation.TIMEOUT.toMillis() * timeouts));
          court.sim.pause(holder.node, pause);
          holder.say(0, false);
          other.say(0, true);
          court.sim.advance(pause.minusMillis(1));

          assertThat(other.stay().view.members()).hasSize(timeouts < 1 ? 4 : 3);
          court.await(() -> holder.heard().contains(holder.sent.get(holder.sent.size() - 1)));
          court.awaitOneView();
          assertThat(holder.stay().view.equals(before)).isEqualTo(timeouts < 1);
        });
  }

  enum Harm {
    CRASH,
    /** All that is on its way to or from the member is lost with its connections. */
    DROP
  }

  @ParameterizedTest
  @EnumSource
  void theRestReachAViewWhateverStepOfAViewChangeFails(Harm harm) {
    List<Integer> interrupted = new ArrayList<>();
    int stride = Sims.seeds().count() >= 100 ? 1 : 5; // A long run takes every packet in turn.
    for (int step = 0; interrupted.size() == step; step++) {
      int packets = step * stride;
      Court.run(
          2,
          4,
          court -> {
            court.present().forEach(each -> each.say(0, true));
            court.sim.advance(Duration.ofMillis(9));
            court.present().forEach(each -> each.say(BODY, false));
            court.sim.advance(Duration.ofMillis(9));
            court.sim.crash(court.at(0).node);
            long start = court.sim.traffic().packets();
            while (court.sim.traffic().packets() - start < packets && !court.isOneView()) {
              court.sim.advance(Duration.ofNanos(100_000));
            }
            if (!court.isOneView()) {
              interrupted.add(packets);
            }
            Witness victim = court.at(packets % 3);
            Witness other = court.at((packets + 1) % 3);
            if (harm == Harm.CRASH) {
              court.sim.crash(victim.node);
            } else {
              court.sim.partition(List.of(victim.node));
            }
            court.sim.advanceUntil(() -> other.stay().view.members().size() == 2, seconds(15));
          });
    }
    assertThat(interrupted).hasSizeGreaterThan(30 / stride);
  }

  @Test
  void messagesAroundEverySizeLimitArriveWhole() {
    Court.run(
        3,
        3,
        court -> {
          for (int limit : new int[] {16, 8 << 10, BODY / 2, BODY, 2 * BODY}) {
            IntStream.rangeClosed(limit - 14, limit - 6)
                .forEach(padding -> court.at(padding % 2).say(padding, padding % 3 == 0));
          }
          court.await(() -> court.at(2).heard().size() == 45);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLongMessageIsDeliveredWholeOrNotAtAll(boolean senderDies) {
    List<Integer> heard = new ArrayList<>();
    for (int millis = 0; millis < 160; millis += 16) {
      Duration delay = Duration.ofMillis(millis);
      Court.run(
          4,
          3,
          court -> {
            court.at(0).say(3 << 20, false);
            court.sim.advance(delay);
            court.sim.crash(court.at(senderDies ? 0 : 1).node);
            court.sim.advance(seconds(2));
            heard.add(court.at(1).heard().size());
          });
    }
    assertThat(heard).endsWith(1).startsWith(senderDies ? 0 : 1);
  }

  @Test
  void membersThatCannotReachEachOtherAreServedThroughTheRing() {
    Court.run(
        5,
        4,
        court -> {
          View view = court.at(0).stay().view;
          Witness one = court.withId(view.members().get(0));
          Witness opposite = court.withId(view.members().get(2));
          court.sim.cut(one.node, opposite.node);
          court.sim.cut(opposite.node, one.node);
          one.say(3 * BODY, true);
          one.whisper(opposite.node.id());
          court.sim.advance(seconds(12));
          opposite.say(0, true);
          court.sim.advance(Duration.ofMillis(300));

          assertThat(opposite.stay().view).isEqualTo(view);
          assertThat(opposite.heard())
              .extracting(Note::author)
              .containsExactly(one.index, opposite.index);
          assertThat(opposite.unicastsHeard).containsEntry(one.node.id(), 1);
          Witness helper = court.withId(view.members().get(1));
          assertThat(helper.group.figures().join().retransmissions()).isGreaterThanOrEqualTo(4);
        });
  }

  @Test
  void neighboursThatCannotReachEachOtherSettleInTwoViews() {
    Court.run(
        6,
        4,
        court -> {
          List<NodeId> ring = court.at(0).stay().view.members();
          Witness one = court.withId(ring.get(0));
          Witness next = court.withId(ring.get(1));
          court.sim.cut(one.node, next.node);
          court.sim.cut(next.node, one.node);
          court.sim.advance(seconds(30));
          List<View> settled = court.present().stream().map(each -> each.stay().view).toList();
          court.sim.advance(seconds(150));

          assertThat(court.present()).extracting(each -> each.stay().view).isEqualTo(settled);
          assertThat(settled)
              .extracting(view -> view.members().size())
              .containsExactlyInAnyOrder(3, 3, 3, 1);
        });
  }

  @Test
  void theHeapStaysFlatOverAThousandViewChanges() {
    Court.run(
        7,
        2,
        court -> {
          Node visitor = court.addNode();
          List<Group<byte[]>> stayers = new ArrayList<>();
          court.present().forEach(each -> stayers.add(each.node.group("churn")));
          stayers.forEach(group -> group.join((sender, message) -> {}).join());
          Runnable twoChanges =
              () -> {
                try (Group<byte[]> group = visitor.group("churn")) {
                  assertThat(group.join((sender, message) -> {}).join().members()).hasSize(3);
                  group.send(new byte[20_000]).join();
                }
                stayers.get(0).sendSafe(new byte[20_000]).join();
              };
          IntStream.range(0, 50).forEach(i -> twoChanges.run());
          long before = settledHeap(court);
          IntStream.range(0, 500).forEach(i -> twoChanges.run());

          assertThat(settledHeap(court) - before).isLessThan(1 << 20);
        });
  }

  private static long settledHeap(Court court) {
    court.sim.advance(seconds(60)); // Timers that were cancelled are dropped when they fall due.
    System.gc();
    // The present usage would count each thread's next allocation buffer, of some megabytes.
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }
}
