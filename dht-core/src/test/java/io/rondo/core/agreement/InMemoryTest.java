package io.rondo.core.agreement;

import static io.rondo.core.agreement.Fixtures.bytes;
import static io.rondo.core.agreement.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import io.rondo.core.Node;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Members without disks keep no image beside a machine, and yet can hand its state on. */
class InMemoryTest {
  private final Simulation sim = Simulation.of(1, Sims.ROUTING, 3);
  private final Agreements client = sim.addClient().agreements();
  private int snapshots;

  private final class Count implements StateMachine {
    private int commands;

    @Override
    public byte[] apply(Command command) {
      commands++;
      return query(new byte[0]);
    }

    @Override
    public byte[] query(byte[] query) {
      return bytes("" + commands);
    }

    @Override
    public Snapshot snapshot() {
      snapshots++;
      byte[] copy = Ints.toByteArray(commands);
      return out -> out.write(copy);
    }

    @Override
    public void restore(InputStream snapshot) throws IOException {
      commands = Ints.fromByteArray(snapshot.readAllBytes());
    }
  }

  private Node host(Node node) {
    node.agreements().host("test/count", context -> new Count());
    return node;
  }

  private void fillTheLog(AgreementGroup group) {
    IntStream.range(0, 5).forEach(i -> group.submit(new byte[1 << 20]).join());
    sim.advance(Duration.ofSeconds(1));
  }

  @Test
  void theStateIsCopiedOnlyForANewcomerOrARecovery() {
    sim.nodes().forEach(this::host);
    AgreementGroup group = client.create(GroupSpec.of("count", "test/count")).join();
    fillTheLog(group);
    assertThat(snapshots).isZero();

    List<Node> old = sim.nodes().stream().filter(node -> node.self().isMember()).toList();
    Node newcomer = host(sim.add());
    newcomer.ready().join();
    group.moveTo(List.of(newcomer.self(), old.get(0).self(), old.get(1).self())).join();
    fillTheLog(group);
    assertThat(snapshots).isOne();

    group.submit(new byte[1]).join();
    sim.advance(Duration.ofSeconds(1));
    old.subList(0, 2).forEach(sim::crash);
    sim.advance(Duration.ofSeconds(60));
    assertThat(text(client.recover("count").join().submit(new byte[1]))).isEqualTo("12");
  }
}
