package io.rondo.benchmarks.soak;

import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.Lease;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Two nodes take turns at a lock, and each tries for it while the other has it. */
final class Locking extends Workload {
  private static final Duration LEASE = Duration.ofSeconds(4);

  private final List<Atomics> rivals;
  private long fence;

  Locking(Atomics one, Atomics other, SplittableRandom random) {
    super("lock", Duration.ofMillis(100), random);
    rivals = List.of(one, other);
  }

  @Override
  void step() throws Exception {
    int first = random.nextInt(2);
    Optional<Lease> granted = take(first, LEASE);
    awaiting(granted.isPresent(), "the lock");
    try (Lease held = granted.orElseThrow()) {
      Optional<Lease> second = take(1 - first, Duration.ofMillis(300));
      demand(second.isEmpty() || !held.isHeld(), "two hold it, at fence %s", fence);
      second.ifPresent(Lease::close);
    }
  }

  private Optional<Lease> take(int rival, Duration patience) {
    Optional<Lease> lease = rivals.get(rival).tryLock("lock", LEASE, patience).join();
    lease.ifPresent(
        granted -> {
          demand(granted.fence() > fence, "fence %s after %s", granted.fence(), fence);
          fence = granted.fence();
        });
    return lease;
  }
}
