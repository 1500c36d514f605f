package io.rondo.core.agreement;

import static io.rondo.core.agreement.Fixtures.bytes;
import static io.rondo.core.agreement.Fixtures.text;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.error.RefusedException;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Peer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Groups under a rule, on a ring where most members are strangers who host the same type. */
class GroupRuleTest {
  private static final String NAME = "test/ours";

  private final Simulation sim = Simulation.of(1, Sims.ROUTING, 6);
  private final List<Node> strangers = sim.nodes();
  private final Set<NodeId> members = new HashSet<>();
  private final Set<NodeId> clients = new HashSet<>();
  private final GroupRule rule = new GroupRule("test/", members::contains, clients::contains);
  private final Tape.Drawer drawer = new Tape.Drawer();
  private final List<Node> holders = new ArrayList<>();
  private final AgreementGroup group;

  GroupRuleTest() {
    strangers.forEach(drawer::host);
    for (int i = 0; i < 4; i++) {
      Node holder = drawer.host(ruled().start());
      members.add(holder.id());
      holders.add(holder);
      holder.ready().join();
    }
    Node client = ruled().client().start();
    clients.add(client.id());
    group = client.agreements().create(GroupSpec.of(NAME, Tape.TYPE)).join();
    group.submit(bytes("a")).join();
  }

  private Node.Builder ruled() {
    return sim.builder().rule(rule).join(strangers.get(0).address());
  }

  private List<NodeId> voters() {
    return group.status().join().voters().stream().map(Peer::id).toList();
  }

  private static void isRefused(CompletableFuture<?> call) {
    assertThatThrownBy(call::join)
        .cause()
        .isInstanceOfSatisfying(
            RefusedException.class,
            e -> assertThat(e.reason()).isEqualTo(RefusedException.Reason.NOT_ADMITTED));
  }

  @Test
  void aStrangerCannotReadChangeMoveOrDelete() {
    Agreements theirs = strangers.get(0).agreements();
    AgreementGroup seen = theirs.find(NAME).join().orElseThrow();
    isRefused(seen.query(bytes("")));
    isRefused(seen.submit(bytes("b")));
    isRefused(seen.status());
    assertThatThrownBy(seen.moveTo(List.of(strangers.get(0).self()))::join).isNotNull();
    assertThatThrownBy(theirs.recover(NAME)::join).hasMessageContaining("no member has a working");

    // Both write to the store, which takes anyone's word.
    seen.delete().join();
    theirs.create(GroupSpec.of(NAME, Tape.TYPE)).join().submit(bytes("theirs")).join();
    sim.advance(seconds(150));

    AgreementGroup found = holders.get(0).agreements().find(NAME).join().orElseThrow();
    assertThat(found.id()).isEqualTo(group.id());
    found.submit(bytes("c")).join();
    assertThat(text(group.query(bytes("")))).isEqualTo("ac");
  }

  @Test
  void onlyItsMembersHoldAGroupAndOnlyItsGroupsHaveItsTypes() {
    assertThat(voters()).hasSize(3).isSubsetOf(members);
    NodeId dismissed = voters().get(1);
    members.remove(dismissed);
    sim.advanceUntil(() -> Set.copyOf(voters()).equals(members), seconds(60));

    List<Peer> chosen = holders.stream().map(Node::self).toList();
    GroupSpec elsewhere = GroupSpec.of("free", Tape.TYPE).on(chosen);
    GroupStatus status = strangers.get(0).agreements().create(elsewhere).join().status().join();
    assertThat(status.voters()).doesNotContainAnyElementsOf(chosen);

    isRefused(ruled().client().start().agreements().create(GroupSpec.of("test/new", Tape.TYPE)));
    group.delete().join();
    assertThat(holders.get(0).agreements().find(NAME).join()).isEmpty();
  }

  @Test
  void aStrangerGetsIntoNoViewOfATokenGroup() {
    List<Group.View> views = new ArrayList<>();
    for (Node holder : holders) {
      Group<byte[]> token = holder.group(NAME);
      token.coordination().leadership(term -> views.add(new Group.View(0, term.members())));
      token.join((sender, message) -> {}).join();
    }
    var unused = strangers.get(0).group(NAME).join((sender, message) -> {});
    sim.advance(seconds(20));
    assertThat(views).allMatch(view -> members.containsAll(view.members()));
    assertThat(views.get(views.size() - 1).members()).hasSize(4);
  }

  @Test
  void rulesMayNotOverlap() {
    assertThatThrownBy(() -> ruled().rule(new GroupRule("test/more", id -> true, id -> true)))
        .hasMessageContaining("overlap");
  }
}
