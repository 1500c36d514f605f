package io.rondo.core.overlay;

import static io.rondo.core.overlay.Expect.assertFails;
import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.awaitPlaced;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.Topic;
import io.rondo.core.Topic.Message;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TopicsTest {
  private static final String FEW = "io.rondo.core.sim.Sims#fewSeeds";

  private static Topic<Integer> news(Node node) {
    return node.topic("news", Integer.class);
  }

  private static List<Message<Integer>> subscribe(Node node) {
    List<Message<Integer>> heard = new ArrayList<>();
    news(node).subscribe(heard::add).join();
    return heard;
  }

  private static Node owner(Simulation sim) {
    return sim.ownerOf(Membership.positionOf("news"));
  }

  private static List<Integer> from(Node publisher, List<Message<Integer>> heard) {
    return heard.stream()
        .filter(message -> message.publisher().equals(publisher.id()))
        .map(Message::value)
        .toList();
  }

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void everySubscriberGetsWhatFollowsItsSubscriptionInOrder(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          List<Node> nodes = List.of(owner(sim), sim.addClient(), sim.add());
          awaitPlaced(sim);
          news(nodes.get(1)).publish(-1).join();
          List<List<Message<Integer>>> heard = nodes.stream().map(TopicsTest::subscribe).toList();
          List<Message<Integer>> closed = new ArrayList<>();
          news(nodes.get(1)).subscribe(closed::add).join().close();
          List<CompletableFuture<Void>> sent = new ArrayList<>();
          upTo(500).forEach(i -> nodes.forEach(node -> sent.add(news(node).publish(i))));
          sent.forEach(CompletableFuture::join);
          sim.advance(Duration.ofMinutes(2));
          nodes.forEach(node -> news(node).publish(500).join());
          sim.advance(seconds(1));
          for (List<Message<Integer>> each : heard) {
            nodes.forEach(node -> assertThat(from(node, each)).isEqualTo(upTo(501)));
            assertThat(each).noneMatch(Message::afterGap);
          }
          assertThat(closed).isEmpty();
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void throughCrashesAndLossNothingComesTwiceOrGoesMissingUnannounced(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          Node publisher = sim.addClient();
          List<Message<Integer>> heard = subscribe(sim.addClient());
          sim.loss(0.02);
          List<CompletableFuture<Void>> sent = new ArrayList<>();
          for (int i = 0; i < 400; i++) {
            sent.add(news(publisher).publish(i));
            sim.advance(Duration.ofMillis(sim.random().nextInt(20)));
            if (i == 100 || i == 200) {
              sim.crash(owner(sim));
            } else if (i == 150) {
              // With few seeds, the next crash might take the only one.
              sim.builder()
                  .join(sim.nodes().stream().map(Node::address).toArray(String[]::new))
                  .start();
            }
          }
          sim.heal();
          sent.forEach(CompletableFuture::join);
          sim.advanceUntil(sim::isOneRing, seconds(60));
          news(publisher).publish(400).join();
          sim.advanceUntil(() -> from(publisher, heard).contains(400), seconds(10));
          int last = -1;
          for (Message<Integer> message : heard) {
            assertThat(message.value()).isGreaterThan(last);
            assertThat(message.afterGap() || message.value() == last + 1)
                .as("%s", message)
                .isTrue();
            last = message.value();
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void subscriberThatIsLateToTheNewOwnerCatchesUp(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          Node publisher = sim.addClient();
          Node subscriber = sim.addClient();
          List<Message<Integer>> heard = subscribe(subscriber);
          sim.pause(subscriber, seconds(10));
          sim.crash(owner(sim));
          upTo(20).forEach(i -> news(publisher).publish(i).join());
          sim.advanceUntil(() -> heard.size() == 20, seconds(30));
          assertThat(from(publisher, heard)).isEqualTo(upTo(20));
          assertThat(heard.get(0).afterGap()).isTrue();
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void eachSideOfAPartitionGoesOnAndTheyRejoin(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          Node left = sim.node(0);
          Node right = sim.node(5);
          List<Message<Integer>> atLeft = subscribe(left);
          List<Message<Integer>> atRight = subscribe(right);
          news(left).publish(0).join();
          sim.advance(seconds(1));
          sim.partition(sim.nodes().subList(0, 3));
          sim.advance(seconds(30));
          news(left).publish(1).join();
          news(right).publish(1).join();
          sim.advance(seconds(40));
          assertThat(from(left, atLeft)).containsExactly(0, 1);
          assertThat(from(right, atRight)).containsExactly(1);
          sim.heal();
          sim.advanceUntil(sim::isOneRing, seconds(120));
          news(left).publish(2).join();
          sim.advance(seconds(2));
          assertThat(from(left, atRight)).containsExactly(0, 2);
          assertThat(atRight).last().matches(Message::afterGap);
        });
  }

  @Test
  void slowSubscriberLosesTheOldestAndDelaysNobody() {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          Node slow = sim.addClient();
          List<Boolean> gapsOfSlow = new ArrayList<>();
          List<Boolean> gapsOfQuick = new ArrayList<>();
          slow.topic("big", byte[].class)
              .subscribe(message -> gapsOfSlow.add(message.afterGap()))
              .join();
          sim.addClient()
              .topic("big", byte[].class)
              .subscribe(message -> gapsOfQuick.add(message.afterGap()))
              .join();
          sim.pause(slow, seconds(10));
          Topic<byte[]> topic = sim.addClient().topic("big", byte[].class);
          upTo(200).forEach(i -> topic.publish(new byte[100 << 10]).join());
          sim.advance(seconds(1));
          assertThat(gapsOfQuick).hasSize(200).containsOnly(false);
          assertThat(gapsOfSlow).isEmpty();
          sim.advance(seconds(10));
          assertThat(gapsOfSlow).hasSizeBetween(75, 90).contains(true);
        });
  }

  @Test
  void nodeThatClosesFirstSendsWhatItPublished() {
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          List<Message<Integer>> heard = subscribe(sim.node(0));
          Node brief = sim.addClient();
          List<CompletableFuture<Void>> sent = upTo(10).stream().map(news(brief)::publish).toList();
          brief.close();
          sent.forEach(CompletableFuture::join);
          sim.advance(seconds(1));
          assertThat(from(brief, heard)).isEqualTo(upTo(10));
        });
  }

  @Test
  void badMessagesAndListenersCostOnlyThemselves() {
    Simulation.run(
        1,
        ROUTING,
        2,
        sim -> {
          Node node = sim.node(0);
          List<Message<Integer>> heard = new ArrayList<>();
          news(node)
              .subscribe(
                  message -> {
                    heard.add(message);
                    throw new IllegalStateException("on purpose");
                  })
              .join();
          Topic<byte[]> raw = node.topic("news", byte[].class);
          news(node).publish(1).join();
          raw.publish(new byte[] {-1}).join();
          news(node).publish(2).join();
          sim.advance(seconds(1));
          assertThat(heard)
              .containsExactly(
                  new Message<>(node.id(), 1, false), new Message<>(node.id(), 2, true));
          assertFails(
              raw.publish(new byte[Topic.MAX_MESSAGE_BYTES + 1]),
              LimitExceededException.class,
              "limit");

          Topic<byte[]> flooded = sim.addClient().topic("flood", byte[].class);
          List<CompletableFuture<Void>> sent =
              Stream.generate(() -> flooded.publish(new byte[1 << 20])).limit(65).toList();
          assertFails(sent.get(64), OverloadedException.class, "64 MiB");
          sent.get(63).join();
          flooded.publish(new byte[1]).join();
        });
  }

  @Test
  void aMessageHasItsWholeTimeoutThoughItWaitsBesideOlderOnes() {
    Simulation.run(
        1,
        ROUTING,
        1,
        sim -> {
          Node client = sim.addClient();
          List<Message<Integer>> heard = subscribe(sim.node(0));
          news(client).publish(0).join();
          sim.partition(List.of(client));
          CompletableFuture<Void> first = news(client).publish(1);
          sim.advance(seconds(1));
          CompletableFuture<Void> second = news(client).publish(2);
          sim.advance(seconds(13));
          CompletableFuture<Void> recent = news(client).publish(3);
          sim.advance(seconds(3));
          assertThat(first).isCompletedExceptionally();
          assertThat(second).isCompletedExceptionally();
          sim.heal();
          recent.join();
          sim.advance(seconds(1));
          assertThat(from(client, heard)).isSorted().doesNotHaveDuplicates().endsWith(3);
        });
  }
}
