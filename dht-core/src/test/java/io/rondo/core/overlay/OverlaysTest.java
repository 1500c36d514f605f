package io.rondo.core.overlay;

import static io.rondo.core.overlay.Expect.WHO;
import static io.rondo.core.overlay.Expect.assertFails;
import static io.rondo.core.overlay.Expect.said;
import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.bucket;
import static io.rondo.core.sim.Sims.numbered;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Bucket;
import io.rondo.core.Change;
import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.Overlay;
import io.rondo.core.OverlaySpec;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.error.WrongRoutingException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.routing.Router;
import io.rondo.core.routing.Routing;
import io.rondo.core.routing.RoutingContext;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OverlaysTest {
  private static final String FEW = "io.rondo.core.sim.Sims#fewSeeds";
  private static final OverlaySpec HUBS = OverlaySpec.of("hubs", ROUTING);
  private static final Map<String, String> ENTRIES = numbered("key", 40);

  private static Bucket<String> in(Overlay overlay) {
    return overlay.bucket("test", String.class);
  }

  private static List<Overlay> join(List<Node> nodes, OverlaySpec spec) {
    return nodes.stream().map(node -> node.joinOverlay(spec).join()).toList();
  }

  private static void awaitMembers(Simulation sim, List<Overlay> overlays, List<Node> members) {
    List<NodeId> ids = members.stream().map(Node::id).sorted().toList();
    sim.advanceUntil(
        () ->
            overlays.stream()
                .allMatch(
                    overlay ->
                        overlay.members().exceptionally(failure -> List.of()).join().stream()
                            .map(Peer::id)
                            .toList()
                            .equals(ids)),
        seconds(120));
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void overlayHasItsOwnMembersStoreAndOwners(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        9,
        sim -> {
          List<Node> hubs = sim.nodes().subList(0, 4);
          List<Overlay> overlays = join(hubs, HUBS);
          Overlay other = sim.node(0).joinOverlay(OverlaySpec.of("relays", ROUTING)).join();
          sim.nodes().forEach(Expect::answerWho);
          awaitMembers(sim, overlays, hubs);
          in(overlays.get(0)).putAll(ENTRIES).join();
          assertThat(bucket(sim.node(0)).getAll(ENTRIES.keySet()).join()).isEmpty();
          assertThat(in(other).getAll(ENTRIES.keySet()).join()).isEmpty();

          for (Node user : List.of(sim.node(8), sim.addClient())) {
            Overlay used = user.useOverlay(HUBS).join();
            assertThat(in(used).getAll(ENTRIES.keySet()).join()).isEqualTo(ENTRIES);
            awaitMembers(sim, List.of(used), hubs);
            for (String key : ENTRIES.keySet()) {
              Peer owner =
                  Collections.min(
                      hubs.stream().map(Node::self).toList(),
                      Neighbourhood.clockwiseFrom(Membership.positionOf(key)));
              assertThat(used.requestOwner(key, WHO, key).join())
                  .isEqualTo(said(owner.id(), user.id(), key));
            }
            List<Change<String>> changes = new ArrayList<>();
            in(used).watch(user.toString(), changes::add).join();
            in(overlays.get(1)).put(user.toString(), "here").join();
            sim.advanceUntil(() -> changes.size() == 1, seconds(5));
            used.close();
            assertFails(in(used).get("key0"), NodeClosedException.class, "closed");
            assertFails(used.members(), NodeClosedException.class, "closed");
          }
          sim.advance(Duration.ofMinutes(1));
          awaitMembers(sim, overlays, hubs);
        });
  }

  @ParameterizedTest
  @MethodSource("io.rondo.core.sim.Sims#seeds")
  void membersThatStartTogetherEndInOneOverlay(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          List<CompletableFuture<Overlay>> joining =
              sim.nodes().stream().map(node -> node.joinOverlay(HUBS)).toList();
          awaitMembers(sim, joining.stream().map(CompletableFuture::join).toList(), sim.nodes());
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void dataOutlivesEveryMemberThatFirstHeldIt(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        9,
        sim -> {
          List<Node> nodes = sim.nodes();
          List<Overlay> first = join(nodes.subList(0, 4), HUBS);
          Overlay user = sim.addClient().useOverlay(HUBS).join();
          in(user).putAll(ENTRIES).join();
          sim.advance(seconds(5));
          sim.crash(nodes.get(0));
          assertThat(in(user).getAll(ENTRIES.keySet()).join()).isEqualTo(ENTRIES);
          join(nodes.subList(4, 5), HUBS);
          sim.advance(seconds(60));
          nodes.get(1).close();
          first.get(2).close();
          first.get(3).close();
          awaitMembers(sim, List.of(user), nodes.subList(4, 5));
          assertThat(in(user).getAll(ENTRIES.keySet()).join()).isEqualTo(ENTRIES);
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void membersLeaveAndComeBackAtOnceWithNothingLost(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        4,
        sim -> {
          List<Overlay> overlays = new ArrayList<>(join(sim.nodes(), HUBS));
          in(overlays.get(0)).putAll(ENTRIES).join();
          for (int i = 0; i < 4; i++) {
            overlays.get(i).close();
            overlays.set(i, sim.node(i).joinOverlay(HUBS).join());
            assertThat(in(overlays.get(i)).getAll(ENTRIES.keySet()).join()).isEqualTo(ENTRIES);
          }
          awaitMembers(sim, overlays, sim.nodes());
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void halvesFoundedApartMergeThroughTheirAdverts(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        8,
        sim -> {
          sim.partition(sim.nodes().subList(0, 4));
          sim.advance(seconds(90));
          sim.node(0).acceptLoss().join();
          sim.node(7).acceptLoss().join();
          sim.advance(seconds(5));
          List<Node> hubs = List.of(sim.node(0), sim.node(1), sim.node(6), sim.node(7));
          List<Overlay> overlays = join(hubs, HUBS);
          awaitMembers(sim, overlays.subList(0, 2), hubs.subList(0, 2));
          in(overlays.get(0)).put("left", "1").join();
          in(overlays.get(3)).put("right", "2").join();
          sim.heal();
          awaitMembers(sim, overlays, hubs);
          sim.advance(seconds(30));
          for (Overlay overlay : overlays) {
            assertThat(in(overlay).getAll(List.of("left", "right")).join())
                .isEqualTo(Map.of("left", "1", "right", "2"));
          }
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void overlayIsFoundedAgainAfterAllItsMembersCrash(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          Overlay user = sim.addClient().useOverlay(HUBS).join();
          assertFails(user.members(), UnavailableException.class, "has no members");
          join(List.of(sim.node(0)), HUBS);
          awaitMembers(sim, List.of(user), List.of(sim.node(0)));
          sim.crash(sim.node(0));
          join(List.of(sim.node(0)), HUBS);
          awaitMembers(sim, List.of(user), List.of(sim.node(0)));
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void ruleKeepsOutThoseItDoesNotName(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        6,
        sim -> {
          List<Node> hubs = sim.nodes().subList(0, 3);
          Node guest = sim.node(3);
          Node stranger = sim.node(4);
          OverlaySpec closed =
              HUBS.admittingMembers(hubs.stream().map(Node::id).toList()::contains)
                  .admittingClients(guest.id()::equals);
          // It goes by a rule of its own, and is there first.
          Overlay impostor = sim.node(5).joinOverlay(HUBS).join();
          List<Overlay> overlays = join(hubs, closed);

          assertFails(guest.joinOverlay(closed), RefusedException.class, "does not admit");
          assertFails(
              in(stranger.useOverlay(closed).join()).get("k"),
              RefusedException.class,
              "does not admit");
          in(guest.useOverlay(closed).join()).put("k", "v").join();
          sim.advance(Duration.ofMinutes(2));
          awaitMembers(sim, overlays, hubs);
          assertThat(in(impostor).get("k").join()).isEmpty();
          impostor.close();
          assertFails(sim.node(5).joinOverlay(HUBS), RefusedException.class, "does not admit");
        });
  }

  @Test
  void joinerWithAnotherRoutingIsToldAndMayTryAgain() {
    Routing own =
        new Routing() {
          @Override
          public String name() {
            return "own";
          }

          @Override
          public Router newRouter(RoutingContext context) {
            return ROUTING.newRouter(context);
          }
        };
    Simulation.run(
        1,
        ROUTING,
        3,
        sim -> {
          OverlaySpec spec = OverlaySpec.of("hubs", own);
          assertThat(sim.node(2).membersOf(spec).join()).isEmpty();
          sim.node(0).joinOverlay(spec).join();
          for (Node asker : sim.nodes()) {
            assertThat(asker.membersOf(spec).join())
                .extracting(Peer::id)
                .containsExactly(sim.node(0).id());
          }
          Node client = sim.builder().client().join(sim.node(2).address()).start();
          client.ready().join();
          assertThat(client.connectedMembers().join()).containsExactly(sim.node(2).self());
          client.avoid(Set.of(sim.node(1).id(), sim.node(2).id()));
          sim.advance(Duration.ofSeconds(12));
          assertThat(client.members().join()).hasSize(3);
          assertThat(client.connectedMembers().join()).containsExactly(sim.node(0).self());
          assertFails(sim.node(1).joinOverlay(HUBS), WrongRoutingException.class, "routes by own");
          assertThat(sim.node(1).joinOverlay(spec).join().members().join()).hasSize(2);
          assertThatThrownBy(() -> sim.node(1).useOverlay(spec))
              .hasMessageContaining("open already");
          assertThatThrownBy(() -> sim.addClient().joinOverlay(spec))
              .hasMessageContaining("a client");
        });
  }

  @Test
  void aWatchOutlivesTheLastMemberOfItsOverlay() {
    Simulation.run(
        1,
        ROUTING,
        2,
        sim -> {
          Overlay first = sim.node(0).joinOverlay(HUBS).join();
          in(first).put("key", "before").join();
          List<String> told = new ArrayList<>();
          in(sim.addClient().useOverlay(HUBS).join())
              .watch("key", change -> told.add(change.value().orElse("-")))
              .join();
          first.close();
          sim.advance(seconds(20));
          in(sim.node(1).joinOverlay(HUBS).join()).put("key", "after").join();
          sim.advance(seconds(20));
          assertThat(told).startsWith("before").endsWith("after");
        });
  }
}
