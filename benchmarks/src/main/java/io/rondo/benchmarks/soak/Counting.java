package io.rondo.benchmarks.soak;

import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.OutcomeUnknownException;
import io.rondo.core.async.Futures;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;

/** Increments a counter, which must count each acknowledged call once, whatever the fault. */
final class Counting extends Workload {
  private final Atomics atomics;
  private long last;
  private long acknowledged;
  private long unknown;

  Counting(Atomics atomics, SplittableRandom random) {
    super("counter", Duration.ofMillis(100), random);
    this.atomics = atomics;
  }

  @Override
  void step() {
    long sum;
    try {
      sum = atomics.increment("count", 1).join();
    } catch (CompletionException e) {
      unknown += Futures.cause(e) instanceof OutcomeUnknownException ? 1 : 0;
      throw e;
    }
    acknowledged++;
    demand(
        sum > last && sum <= acknowledged + unknown,
        "%s after %s, with %s acknowledged and %s unknown",
        sum,
        last,
        acknowledged,
        unknown);
    last = sum;
    long read = atomics.get("count").join().map(Long::parseLong).orElse(0L);
    demand(read >= last, "read %s after %s", read, last);
  }
}
