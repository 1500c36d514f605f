package io.rondo.core.node;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Group;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.routing.Lookup;
import io.rondo.core.routing.Routing;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class InspectorTest {
  private static final Duration SETTLE = Duration.ofSeconds(30);

  @Test
  void aLookupsPathRunsAlongTheLinksThatItsMembersReport() {
    Simulation ring = Simulation.laidOut(1, Routing.successorsOnly(), 64);
    Node start = ring.node(0);
    Map<Long, Peer> members =
        start.members().join().stream().collect(toMap(Peer::position, peer -> peer));
    long opposite = start.self().position() + Long.MIN_VALUE;

    Lookup lookup = start.lookup(opposite).join();

    assertThat(lookup.owner()).isEqualTo(ring.ownerOf(opposite).self());
    assertThat(lookup.path()).hasSizeGreaterThan(1).startsWith(start.self().position());
    List<Peer> stops =
        Stream.concat(lookup.path().stream().map(members::get), Stream.of(lookup.owner())).toList();
    for (int hop = 0; hop < lookup.hops(); hop++) {
      assertThat(start.linksOf(stops.get(hop)).join().successors()).contains(stops.get(hop + 1));
    }
  }

  @Test
  void anyNodeSeesAGroupsViewAndItsOneParkedToken() {
    Simulation ring = Simulation.of(1, Routing.successorsOnly(), 3);
    List<Group<byte[]>> handles = ring.nodes().stream().map(node -> join(node, "chat")).toList();
    List<Peer> members = ring.anyNode().members().join();
    ring.advance(SETTLE);
    Node client = ring.addClient();

    List<Group.Summary> seats =
        members.stream().flatMap(member -> client.groupsOf(member).join().stream()).toList();

    assertThat(seats)
        .hasSize(3)
        .allMatch(seat -> seat.name().equals("chat") && seat.view().members().size() == 3);
    assertThat(seats).filteredOn(seat -> seat.figures().hasToken()).hasSize(1);
    handles.forEach(Group::close);
    assertThat(client.groupsOf(members.get(0)).join()).isEmpty();
  }

  @Test
  void aGroupIsHiddenFromThoseThatItsRuleKeepsOut() {
    Simulation ring = Simulation.of(1, Routing.successorsOnly(), 1);
    Node outsider = ring.node(0);
    GroupRule rule = new GroupRule("board", id -> !id.equals(outsider.id()), id -> false);
    Node insider = ring.builder().rule(rule).join(outsider.address()).start();
    insider.ready().join();
    join(insider, "board");
    join(insider, "chat");

    assertThat(insider.groupsOf(insider.self()).join())
        .extracting(Group.Summary::name)
        .containsExactly("board", "chat");
    assertThat(outsider.groupsOf(insider.self()).join())
        .extracting(Group.Summary::name)
        .containsExactly("chat");
  }

  @Test
  void onAnOpenNetworkAMemberTellsOnlyItselfOfItsGroups() {
    Simulation ring = Simulation.of(1, Network.open("commons"), Routing.successorsOnly(), 2);
    Node member = ring.node(0);
    join(member, "chat");

    assertThat(member.groupsOf(member.self()).join()).hasSize(1);
    assertThat(ring.node(1).groupsOf(member.self()).join()).isEmpty();
  }

  private static Group<byte[]> join(Node node, String name) {
    Group<byte[]> group = node.group(name);
    group.join((sender, message) -> {}).join();
    return group;
  }
}
