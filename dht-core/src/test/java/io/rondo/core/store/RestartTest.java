package io.rondo.core.store;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.awaitPlaced;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.numbered;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Peer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What members that come back from their disks can tell each other. */
class RestartTest {
  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void aRingComesBackThoughItsSeedsLeftLongAgo(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        1,
        sim -> {
          Node founder = sim.node(0);
          List<Node> members =
              Stream.generate(
                      () ->
                          sim.builder()
                              .dataDirectory(Path.of("disk-" + sim.random().nextLong()))
                              .join(founder.address())
                              .start())
                  .limit(3)
                  .toList();
          members.forEach(member -> member.ready().join());
          bucket(founder).put("key", "value").join();
          founder.close();
          awaitPlaced(sim);
          members.forEach(sim::crash);
          sim.advance(seconds(60));
          List<Node> back = members.stream().map(sim::restart).toList();
          back.forEach(member -> assertThat(bucket(member).get("key").join()).contains("value"));
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#fewSeeds")
  void aMemberThatBringsBackALostRangeIsReadyOnlyOnceMissesThereAreAnswered(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        1,
        sim -> {
          for (int i = 0; i < 4; i++) {
            sim.builder()
                .dataDirectory(Path.of("disk-" + i))
                .join(sim.node(0).address())
                .start()
                .ready()
                .join();
          }
          awaitPlaced(sim);
          Node survivor = sim.node(0);
          // The three that follow it are all the replicas of one range.
          Node first = sim.ownerOf(survivor.self().position() + 1);
          Node second = sim.ownerOf(first.self().position() + 1);
          Node third = sim.ownerOf(second.self().position() + 1);
          List.of(first, second, third).forEach(sim::crash);
          sim.advance(seconds(60));
          assertThat(sim.nodes()).anyMatch(node -> node.status().join().lostShare() > 0);

          Node back = sim.restart(first);
          back.ready().join();
          assertThat(bucket(back).getAll(numbered("absent", 200).keySet()).join()).isEmpty();
        });
  }

  @Test
  void aCommonViewThatBrokeAsItWasInstalledIsMadeGoodByTheViewBefore() {
    List<Peer> members = Simulation.of(1, ROUTING, 3).nodes().stream().map(Node::self).toList();
    View older = View.founding(1, members, Era.beginning(1, 0));
    View newer = older.next(2, members, null);
    View common = View.common(3, List.of(older, newer));
    Doubt doubt = common.testimonyOf(members.subList(0, 1));

    assertThat(doubt.after(older.testimonyOf(members.subList(1, 2)))).isNotNull();
    assertThat(doubt.after(newer.testimonyOf(members.subList(1, 2)))).isNull();
  }

  @Test
  void aMemberThatNeverHeardOfTheViewInDoubtSaysSoUnlessItHasLostItsDisk() {
    Simulation sim = Simulation.of(1, ROUTING, 2);
    Peer survivor = sim.node(0).self();
    Peer absent = sim.node(1).self();
    View alone = View.founding(1, List.of(survivor), Era.beginning(1, 0));
    View both = alone.next(2, List.of(survivor, absent), null);
    View doubted = View.takenOver(both, 3, List.of(survivor), List.of(survivor), 0, false);

    Holding.Past past = Holding.NOTHING.learn(alone, absent).learn(doubted, absent).past();
    assertThat(doubted.doubt().after(past.testimony())).isNull();

    assertThatThrownBy(() -> both.next(4, List.of(survivor, survivor, absent), null))
        .hasMessageContaining("names a member twice");

    Peer wiped = new Peer(absent.id(), absent.address(), absent.incarnation() + 1);
    assertThat(Holding.NOTHING.learn(alone, wiped).learn(doubted, wiped).past()).isNull();
  }
}
