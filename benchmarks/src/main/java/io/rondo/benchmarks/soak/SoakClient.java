package io.rondo.benchmarks.soak;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.agreement.Atomics;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** The process that uses every application, through clients that live as long as the run. */
final class SoakClient {
  private final Node one = Plan.node(Plan.MEMBERS).client().start();
  private final Node other = Plan.node(Plan.MEMBERS).client().start();
  private final List<Workload> workloads = new ArrayList<>();
  private String health = "";
  private String slowest = "";

  private SoakClient() {}

  /** Takes the seed. */
  public static void main(String[] args) {
    Orders.serve(() -> new SoakClient().start(new SplittableRandom(Long.parseLong(args[0]))));
  }

  private Map<String, Callable<?>> start(SplittableRandom random) throws Exception {
    awaitHealth();
    Atomics atomics = Workload.insist(() -> one.agreements().atomics("soak").join());
    Atomics rival = Workload.insist(() -> other.agreements().atomics("soak").join());
    Database bank = Teller.openBank(one);
    workloads.addAll(
        List.of(
            new Records(one, other, random),
            new Watching(one, other, random),
            new BlobShelf(one, other, random),
            new Counting(atomics, random),
            new Locking(atomics, rival, random),
            new Certificates(one, other, random),
            new Searching(one, other, random),
            new Teller(bank, 0, random),
            new Teller(Databases.open(other, bank.name()), 1, random),
            new Posting(one, other, random),
            new Browsing(random),
            new Frames(one, one.members().join(), random)));
    workloads.forEach(Workload::start);
    return Map.of(
        "degrade", this::degrade,
        "health", this::awaitHealth,
        "audit", this::audit,
        "tally", () -> workloads.stream().map(Workload::tally).collect(Collectors.joining(" ")));
  }

  private String degrade() {
    workloads.forEach(Workload::expectDegradedRanges);
    return "";
  }

  @CanIgnoreReturnValue
  private String awaitHealth() throws InterruptedException {
    Orders.expect(() -> "the ring is not healthy: " + health, this::isHealthy);
    return "";
  }

  private boolean isHealthy() {
    try {
      List<Status> all =
          one.members().join().stream().map(peer -> one.statusOf(peer).join()).toList();
      health = all.toString();
      return all.size() == Plan.MEMBERS.size() && all.stream().allMatch(Status::isHealthy);
    } catch (CompletionException e) {
      health = e.toString();
      return false;
    }
  }

  private String audit() throws InterruptedException {
    workloads.forEach(Workload::requestAudit);
    Orders.expect(
        () ->
            workloads.stream()
                .filter(Workload::isAuditDue)
                .map(Workload::trouble)
                .toList()
                .toString(),
        () -> {
          Optional<Workload> due = workloads.stream().filter(Workload::isAuditDue).findAny();
          due.ifPresent(workload -> slowest = workload.name);
          return due.isEmpty();
        });
    return slowest;
  }
}
