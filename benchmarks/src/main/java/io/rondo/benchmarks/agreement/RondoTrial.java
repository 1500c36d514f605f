package io.rondo.benchmarks.agreement;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.benchmarks.failover.MemberProcess;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Line;
import io.rondo.benchmarks.harness.Load;
import io.rondo.benchmarks.harness.Pace;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.GroupStatus;
import io.rondo.core.identity.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A client of three members, each a process of its own with TLS and default settings. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class RondoTrial implements Callable<Integer> {
  private static final int IDLE_GROUPS = 300;

  /** Long enough to take in the members' periodic work, which comes in bursts. */
  private static final Duration IDLE_ROUND = Duration.ofSeconds(20);

  @Parameters Path results;
  @Mixin Pace pace;
  @Mixin Workload workload;

  private final List<MemberProcess> members = new ArrayList<>();
  private final Figures figures = new Figures();
  private final String[][] written = new String[Workload.IN_FLIGHT][Workload.KEYS_A_CALLER];

  public static void main(String[] args) {
    System.exit(new CommandLine(new RondoTrial()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Secret.generate().write(secret());
    try {
      while (members.size() < 3) {
        addMember();
      }
      Node.Builder builder = Node.builder(Network.withSecret(secret()), Chord.routing()).client();
      members.forEach(member -> builder.join(member.address()));
      try (Node client = builder.start()) {
        Atomics values = client.agreements().atomics("benchmark").join();
        awaitThreeVoters(values);
        if (workload.includes(Workload.Part.rondo)) {
          measureCalls(values);
        }
        if (workload.includes(Workload.Part.idle)) {
          measureIdleGroups(client);
        }
        for (int round = 0;
            workload.includes(Workload.Part.failover) && round < pace.rounds();
            round++) {
          measureFailover(values);
        }
      }
    } finally {
      members.forEach(MemberProcess::kill);
    }
    figures.save(results);
    return 0;
  }

  private Path secret() {
    return results.resolveSibling("secret");
  }

  private void addMember() throws IOException {
    members.add(
        MemberProcess.start(secret(), members.stream().map(MemberProcess::address).toList()));
  }

  private void awaitThreeVoters(Atomics values) throws InterruptedException {
    Set<String> all = members.stream().map(MemberProcess::address).collect(Collectors.toSet());
    for (int tries = 0; ; tries++) {
      GroupStatus status = values.group().status().join();
      if (status.settled()
          && all.equals(
              status.voters().stream()
                  .map(voter -> voter.address().toString())
                  .collect(Collectors.toSet()))) {
        return;
      }
      checkState(tries < 600, "the group is not on its three members: %s", status);
      Thread.sleep(100);
    }
  }

  private void measureCalls(Atomics values) throws Exception {
    IntFunction<Load.Caller> writers = lane -> new Caller(values, lane, true);
    IntFunction<Load.Caller> readers = lane -> new Caller(values, lane, false);
    for (int pass = 0; pass < 2; pass++) {
      Load.callsPerSecond(Workload.IN_FLIGHT, writers, pace.warmup().dividedBy(3));
      Load.callsPerSecond(Workload.IN_FLIGHT, readers, pace.warmup().dividedBy(6));
    }
    measure(Workload.WRITES, Workload.IN_FLIGHT, writers);
    measure(Workload.READS, Workload.IN_FLIGHT, readers);
    measure(Workload.LONE_WRITES, 1, writers);
    measure(Workload.LONE_READS, 1, readers);
  }

  private void measure(Line line, int lanes, IntFunction<Load.Caller> callers) throws Exception {
    pace.profile(
        "rondo-" + line.label(),
        () -> {
          for (int round = 0; round < pace.rounds(); round++) {
            figures.add("rondo", line, Load.callsPerSecond(lanes, callers, pace.round()));
          }
        });
  }

  private void measureIdleGroups(Node client) throws InterruptedException {
    IntStream.range(0, IDLE_GROUPS)
        .mapToObj(
            i ->
                client
                    .agreements()
                    .atomics("idle " + i)
                    .thenCompose(group -> group.set("key", "value")))
        .toList()
        .forEach(CompletableFuture::join);
    for (int i = 0; i < IDLE_GROUPS; i++) {
      awaitThreeVoters(client.agreements().atomics("idle " + i).join());
    }
    Thread.sleep(pace.warmup().toMillis());
    for (int round = 0; round < pace.rounds(); round++) {
      List<Duration> before = members.stream().map(RondoTrial::cpuOf).toList();
      Thread.sleep(IDLE_ROUND.toMillis());
      long most =
          IntStream.range(0, members.size())
              .mapToLong(i -> cpuOf(members.get(i)).minus(before.get(i)).toNanos())
              .max()
              .orElseThrow();
      figures.add(
          "rondo",
          Line.cost("busiest member in " + IDLE_GROUPS + " idle groups, % of a core", 2),
          100.0 * most / IDLE_ROUND.toNanos());
    }
  }

  private static Duration cpuOf(MemberProcess member) {
    return member.process().info().totalCpuDuration().orElseThrow();
  }

  private void measureFailover(Atomics values) throws IOException, InterruptedException {
    long count = values.increment("kills", 0).join();
    String leader = values.group().status().join().leader().address().toString();
    MemberProcess victim =
        members.stream().filter(member -> member.address().equals(leader)).findAny().orElseThrow();
    members.remove(victim);
    long began = System.nanoTime();
    victim.kill();
    victim.process().waitFor();
    checkState(values.increment("kills", 1).join() == count + 1, "the count is wrong");
    figures.add(
        "rondo",
        Line.cost("from the leader's kill -9 to a write, ms", 0),
        (System.nanoTime() - began) / 1e6);
    addMember();
    awaitThreeVoters(values);
  }

  /** Goes round its keys. A write returns the value before, so both kinds of call are checked. */
  private final class Caller implements Load.Caller {
    private final Atomics values;
    private final String[] own;
    private final String prefix;
    private final boolean writes;
    private @Nullable String expected;
    private int calls;

    Caller(Atomics values, int lane, boolean writes) {
      this.values = values;
      this.writes = writes;
      own = written[lane];
      prefix = lane + "/";
    }

    @Override
    public CompletableFuture<?> begin() {
      int key = calls++ % own.length;
      expected = own[key];
      if (!writes) {
        return values.get(prefix + key);
      }
      String number = Long.toString(System.nanoTime());
      own[key] = number + ".".repeat(Workload.VALUE_BYTES - number.length());
      return values.set(prefix + key, own[key]);
    }

    @Override
    public void check(@Nullable Object result) {
      checkState(Optional.ofNullable(expected).equals(result), "a value is not as it was written");
    }
  }
}
