package io.rondo.core.agreement;

import static io.rondo.core.agreement.Fixtures.awaitPlaced;
import static io.rondo.core.agreement.Fixtures.bytes;
import static io.rondo.core.agreement.Fixtures.nodeOf;
import static io.rondo.core.agreement.Fixtures.text;
import static io.rondo.core.sim.Sims.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Node;
import io.rondo.core.error.HandlerException;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Peer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Users' own state machines. */
class MachinesTest {
  private static final GroupSpec SPEC = GroupSpec.of("tape", Tape.TYPE);
  private static final byte[] READ = {};

  private final Tape.Drawer drawer = new Tape.Drawer();
  private final Simulation sim = Fixtures.onDisks(1, 6);
  private final Agreements client = sim.addClient().agreements();

  private AgreementGroup create(GroupSpec spec) {
    sim.nodes().forEach(drawer::host);
    return client.create(spec).join();
  }

  private List<Peer> peers(int from, int to) {
    return sim.nodes().subList(from, to).stream().map(Node::self).toList();
  }

  private static void fillTheLog(AgreementGroup group) {
    IntStream.range(0, 5).forEach(i -> group.submit(new byte[1 << 20]).join());
  }

  @Test
  void startsOnChosenMembersWithAStateAndMovesAndIsDeleted() {
    String state = "x".repeat(5 << 20); // More pages than are read or written at once.
    AgreementGroup group =
        create(SPEC.on(peers(0, 3)).startingFrom(out -> out.write(bytes(state))));
    assertThat(group.status().join().voters()).containsExactlyInAnyOrderElementsOf(peers(0, 3));
    group.submit(bytes("y")).join();
    fillTheLog(group);

    group.moveTo(peers(3, 6)).join();
    sim.advance(seconds(1));
    assertThat(group.status().join().leader()).isEqualTo(sim.node(3).self());
    assertThat(drawer.leaders).hasSize(1);
    fillTheLog(group);
    assertThat(drawer.files.values())
        .hasSize(3)
        .allMatch(saved -> saved.text().equals(state + "y"));

    Node away = sim.node(4);
    sim.crash(away);
    group.delete().join();
    sim.advance(seconds(1));
    assertThat(drawer.files).hasSize(1);
    drawer.host(sim.restart(away));
    sim.advanceUntil(drawer.files::isEmpty, seconds(30));
    assertThatThrownBy(group.query(READ)::join).hasCauseInstanceOf(NoSuchGroupException.class);
    AgreementGroup namesake = client.create(SPEC).join();
    assertThat(text(namesake.query(READ))).isEmpty();
    assertThatThrownBy(client.open(group.id()).submit(bytes("z"))::join)
        .hasCauseInstanceOf(NoSuchGroupException.class);
  }

  @Test
  void aDurableMachineIsGivenOnlyWhatItLacksAndNeverAskedForASnapshot() {
    AgreementGroup group = create(SPEC);
    group.submit(bytes("a")).join();
    fillTheLog(group);
    IntStream.range(0, 9).forEach(i -> group.submit(bytes("" + i)).join());
    sim.advance(seconds(1));
    drawer.applies.set(0);
    List<Node> all = sim.nodes();
    all.forEach(sim::crash);
    all.forEach(node -> drawer.host(sim.restart(node)));

    assertThat(text(group.query(READ))).isEqualTo("a012345678");
    assertThat(drawer.applies.get()).isLessThanOrEqualTo(3);
    assertThat(drawer.snapshots).hasValue(0);
  }

  @Test
  void aLogThatGrowsSlowlyIsCompactedByItsAge() {
    AgreementGroup group = create(SPEC);
    sim.advance(seconds(20));
    drawer.syncs.set(0);
    for (int i = 0; i < 14; i++) {
      group.submit(new byte[32 << 10]).join();
      sim.advance(seconds(10));
    }
    assertThat(drawer.syncs).as("compactions, of three replicas").hasValue(3);
  }

  @Test
  void aReplicaWhoseMachineFailsOrLosesItsFilesIsReplaced() {
    AgreementGroup group = create(SPEC);
    assertThatThrownBy(group.submit(new byte[0])::join)
        .cause()
        .isInstanceOf(HandlerException.class)
        .hasMessage("nothing to append");
    drawer.broken = drawer.leaders.iterator().next();
    group.submit(bytes("a")).join();
    sim.advanceUntil(() -> !drawer.files.containsKey(drawer.broken), seconds(60));
    awaitPlaced(sim, group);

    fillTheLog(group);
    sim.advance(seconds(1));
    Node leader = nodeOf(sim, group.status().join().leader());
    drawer.files.remove(drawer.leaders.iterator().next());
    drawer.host(sim.restart(leader));
    assertThat(text(group.query(READ))).isEqualTo("a");
    sim.advance(seconds(60));
    awaitPlaced(sim, group);
    fillTheLog(group);
    assertThat(drawer.files.values()).extracting(Tape.Saved::text).containsExactly("a", "a", "a");
  }

  @Test
  void aSlowQueryHoldsUpNothing() {
    AgreementGroup group = create(SPEC);
    CompletableFuture<byte[]> slow = group.query(bytes("slow"), seconds(120));
    sim.advance(seconds(60));
    group.submit(bytes("a")).join();
    assertThat(text(group.query(READ))).isEqualTo("a");
    drawer.slowAnswer.complete(bytes("done"));
    assertThat(text(slow)).isEqualTo("done");
  }

  @Test
  void resultsTooLargeForOneMessageAllArrive() {
    String state = "x".repeat(3 << 20);
    AgreementGroup group = create(SPEC.startingFrom(out -> out.write(bytes(state))));
    List<CompletableFuture<byte[]>> reads =
        Stream.generate(() -> group.query(READ)).limit(8).toList();
    assertThat(reads).allMatch(read -> text(read).equals(state));
    group.submit(bytes(state)).join();
    assertThatThrownBy(group.query(READ)::join).hasMessageContaining("over the limit");
    assertThatThrownBy(group.submit(new byte[AgreementGroup.MAX_BYTES + 1])::join)
        .hasCauseInstanceOf(LimitExceededException.class);
  }

  @Test
  void onlyMembersThatHostTheTypeAreVoters() {
    assertThatThrownBy(client.create(SPEC)::join)
        .hasMessageContaining("does not serve groups of type 'test/tape'");
    sim.nodes().subList(0, 2).forEach(drawer::host);
    AgreementGroup group = client.create(SPEC).join();
    assertThat(group.status().join().voters()).containsExactlyInAnyOrderElementsOf(peers(0, 2));
    assertThatThrownBy(client.atomics("tape")::join).hasMessageContaining("is of type 'test/tape'");
    drawer.host(sim.node(5));
    sim.advanceUntil(() -> group.status().join().voters().size() == 3, seconds(60));
  }
}
