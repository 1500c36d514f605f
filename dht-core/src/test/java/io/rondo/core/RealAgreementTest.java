package io.rondo.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.Candidacy;
import io.rondo.core.agreement.Command;
import io.rondo.core.agreement.DurableStateMachine;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.agreement.ReplicaContext;
import io.rondo.core.agreement.Snapshot;
import io.rondo.core.error.UnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Agreement groups on real sockets, threads and disks. */
@Timeout(300)
class RealAgreementTest {
  @RegisterExtension final RealNodes nodes = new RealNodes();
  @TempDir Path scratch;

  /** A sum that keeps no files, so that a restart rests on the node's disk alone. */
  private static final class Sum implements DurableStateMachine {
    private final Map<String, long[]> files;
    private final String name;
    private final long[] state;

    Sum(Map<String, long[]> files, ReplicaContext context) {
      this.files = files;
      name = context.storageName();
      state = files.getOrDefault(name, new long[2]).clone();
    }

    @Override
    public byte[] apply(Command command) {
      state[1] += command.bytes().length;
      return query(command.bytes());
    }

    @Override
    public byte[] query(byte[] query) {
      return Longs.toByteArray(state[1]);
    }

    @Override
    public Snapshot snapshot() {
      byte[] sum = query(new byte[0]);
      return out -> out.write(sum);
    }

    @Override
    public void restore(InputStream snapshot) throws IOException {
      state[1] = Longs.fromByteArray(snapshot.readAllBytes());
    }

    @Override
    public long appliedIndex() {
      return state[0];
    }

    @Override
    public void applied(long index) {
      state[0] = index;
    }

    @Override
    public void sync() {
      files.put(name, state.clone());
    }

    @Override
    public void destroy() {
      files.remove(name);
    }
  }

  private Node start(String folder, Map<String, long[]> files, Node... seeds) {
    Node.Builder builder = nodes.builder().dataDirectory(scratch.resolve(folder));
    Stream.of(seeds).forEach(seed -> builder.join(seed.address()));
    Node node = nodes.start(builder);
    node.agreements().host("sum", context -> new Sum(files, context));
    node.ready().join();
    return node;
  }

  @Test
  void oneCandidateLeadsUntilItWithdraws() {
    Atomics jobs = nodes.founder().agreements().atomics("jobs").join();
    Duration lease = Duration.ofMinutes(1);
    Candidacy first = jobs.lead("report", lease, held -> held.ended().join());
    RealNodes.await("the first to lead", first::isLeading);
    try (Candidacy second = jobs.lead("report", lease, held -> held.ended().join())) {
      assertThat(jobs.tryLock("report", lease).join()).isEmpty();
      assertThat(second.isLeading()).isFalse();
      first.close();
      assertThat(first.isLeading()).isFalse();
      RealNodes.await("the second to lead", second::isLeading);
    }
  }

  @Test
  void aBackupHoldsADurableMachineWholeAndDoesNotVoteUntilRecovered() {
    Node node = start("live", new ConcurrentHashMap<>());
    AgreementGroup group = node.agreements().create(GroupSpec.of("sum", "sum")).join();
    IntStream.range(0, 7).forEach(i -> group.submit(new byte[1 << 20]).join());
    node.backup(scratch.resolve("backup")).join();
    group.submit(new byte[1]).join();
    node.halt();

    Agreements restored = start("backup", new ConcurrentHashMap<>()).agreements();
    assertThatThrownBy(restored.open(group.id()).submit(new byte[1], Duration.ofMillis(1500))::join)
        .hasCauseInstanceOf(UnavailableException.class);
    assertThat(Longs.fromByteArray(restored.recover("sum").join().submit(new byte[3]).join()))
        .isEqualTo((7 << 20) + 3);
  }

  @Test
  void aVoterRestoredFromAnOldBackupJoinsAgainAsANewOne() {
    Node first = start("first", new ConcurrentHashMap<>());
    Node second = start("second", new ConcurrentHashMap<>(), first);
    Node third = start("third", new ConcurrentHashMap<>(), first);
    RealNodes.awaitRing(List.of(first, second, third));
    Atomics values = second.agreements().atomics("values").join();
    third.backup(scratch.resolve("backup")).join();
    // Enough to compact the log, so that the newcomer needs a snapshot of several pages.
    IntStream.range(0, 50).forEach(i -> values.set("key " + i, "x".repeat(100_000)).join());
    third.halt();

    Node restored = start("backup", new ConcurrentHashMap<>(), first);
    assertThat(restored.id()).isEqualTo(third.id());
    RealNodes.await(
        "a new seat", () -> values.group().status().join().voters().contains(restored.self()));
    first.close();
    second.close();
    assertThat(restored.agreements().atomics("values").join().get("key 49").join())
        .contains("x".repeat(100_000));
  }
}
