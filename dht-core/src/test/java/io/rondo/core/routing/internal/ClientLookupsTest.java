package io.rondo.core.routing.internal;

import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Node;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientLookupsTest {
  /** More members pass than a client has room for. */
  @Test
  void anIdleClientOutlivesEveryMemberThatItFirstKnew() {
    Simulation sim = Simulation.of(1, Sims.ROUTING, 3);
    Node client = sim.addClient();
    client.ready().join();
    for (int i = 0; i < 40; i++) {
      sim.add().ready().join();
      sim.node(0).close();
      sim.advance(seconds(3));
    }
    assertThat(client.members().join()).hasSize(3);
  }

  @Test
  void aClientWhoseSeedsHaveLeftComesBackFromBeingCutOff() {
    Simulation sim = Simulation.of(1, Sims.ROUTING, 3);
    Node client = sim.addClient();
    client.ready().join();
    for (int i = 0; i < 3; i++) {
      sim.add().ready().join();
      sim.node(0).close();
      sim.advance(seconds(6));
    }
    sim.partition(List.of(client));
    sim.advance(seconds(120));
    sim.heal();
    sim.advance(seconds(10));
    assertThat(client.members().join()).hasSize(3);
  }
}
