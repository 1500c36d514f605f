package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two of three members are gone for good. */
class LostMajorityTest {
  @Test
  void theLastCopyGoesOnAndIsCopiedAgain() {
    Simulation sim = Simulation.of(1, Chord.routing(), 3);
    List<Node> members = sim.nodes();
    members.forEach(node -> Databases.host(node, Twins.BY_HAND));
    Node client = sim.addClient();
    Database before = Databases.create(client, "db", 3);
    Bank bank = new Bank(before);
    for (int i = 0; i < 5; i++) {
      bank.transfer(before, sim.random());
    }
    sim.advance(Duration.ofSeconds(1));

    members.subList(0, 2).forEach(sim::crash);
    sim.advance(Duration.ofSeconds(60));
    Databases.host(sim.add(), Twins.BY_HAND);
    Databases.host(sim.add(), Twins.BY_HAND);
    sim.advance(Duration.ofSeconds(10));
    assertThatThrownBy(() -> Databases.open(client, "db"))
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.sqlState()).isEqualTo(SqlException.UNAVAILABLE));

    Database after = Databases.recover(client, "db");
    bank.transfer(after, sim.random());
    assertThat(bank.acknowledged).hasSize(6);
    bank.close(after);
    assertThat(after.ranges("accounts")).allMatch(range -> range.voters().size() == 3);
  }
}
