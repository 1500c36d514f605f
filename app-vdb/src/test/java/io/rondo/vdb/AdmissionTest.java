package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A database on an open network. */
class AdmissionTest {
  private final Simulation sim = Simulation.of(1, Network.open("commons"), Chord.routing(), 1);

  private Node.Builder under(GroupRule rule) {
    return sim.builder().rule(rule).join(sim.node(0).address());
  }

  private static void isBarred(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.sqlState()).isEqualTo(SqlException.NOT_ADMITTED));
  }

  @Test
  void needsARule() {
    assertThatThrownBy(() -> Databases.host(sim.node(0), Twins.BY_HAND))
        .hasMessageContaining("needs an admission rule");
    assertThatThrownBy(() -> Databases.create(sim.addClient(), "db"))
        .hasMessageContaining("needs an admission rule");
  }

  @Test
  void strangersNeitherUseNorHoldIt() {
    Set<NodeId> members = new HashSet<>();
    Set<NodeId> clients = new HashSet<>();
    GroupRule ours = Databases.rule(members::contains, clients::contains);
    GroupRule lax = Databases.rule(id -> true, id -> true);
    for (int i = 0; i < 3; i++) {
      Node stranger = under(lax).start();
      Databases.host(stranger, Twins.BY_HAND.capacity(Long.MAX_VALUE));
      Node member = under(ours).start();
      members.add(member.id());
      Databases.host(member, Twins.BY_HAND);
      List.of(stranger, member).forEach(node -> node.ready().join());
    }
    Node client = under(ours).client().start();
    isBarred(() -> Databases.create(client, "db"));
    clients.add(client.id());
    Database db = Databases.create(client, "db", 4);
    db.session().execute("CREATE TABLE t AS SELECT 'secret' s");
    db.balance();
    assertThat(db.ranges("t"))
        .flatMap(RangeInfo::voters)
        .hasSize(12)
        .allMatch(voter -> members.contains(voter.id()));
    assertThat(Databases.execute(client, "db", "SELECT * FROM t").toList()).hasSize(1);

    // Its own rule admits it, and trusts the right members, but theirs does not.
    Node intruder = under(Databases.rule(members::contains, id -> true)).client().start();
    isBarred(() -> Databases.open(intruder, "db"));
    isBarred(() -> Databases.execute(intruder, "db", "SELECT * FROM t"));
  }
}
