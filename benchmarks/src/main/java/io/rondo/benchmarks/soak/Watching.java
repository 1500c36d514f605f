package io.rondo.benchmarks.soak;

import io.rondo.core.Bucket;
import io.rondo.core.Change;
import io.rondo.core.Node;
import java.time.Duration;
import java.util.SplittableRandom;

/** Counts up under one key, which another node watches from start to end. */
final class Watching extends Workload {
  private final Bucket<Long> writer;
  private long acknowledged;
  private volatile long heard;

  Watching(Node one, Node other, SplittableRandom random) {
    super("watch", Duration.ofMillis(200), random);
    writer = one.bucket("watched", Long.class);
    insist(() -> other.bucket("watched", Long.class).watch("count", this::hear).join());
  }

  private void hear(Change<Long> change) {
    long value = change.value().orElse(0L);
    // A number is put again until it is acknowledged, so it may come twice.
    demand(
        value >= heard && (value <= heard + 1 || change.afterGap()), "%s after %s", change, heard);
    heard = value;
  }

  @Override
  void step() {
    writer.put("count", acknowledged + 1).join();
    acknowledged++;
  }

  @Override
  void audit() throws Exception {
    Thread.sleep(200);
    awaiting(heard == acknowledged, "the watch, at " + heard + " of " + acknowledged);
  }
}
