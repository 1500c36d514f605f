package io.rondo.core.sim;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.BatchedStorage;
import io.rondo.core.store.Engine;
import io.rondo.core.store.MemoryEngine;
import io.rondo.core.store.Storage;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A simulated data directory. It outlives its node, less whatever had not been synced. */
final class SimDisk {
  final Engine engine = new MemoryEngine();
  final Identity identity;
  final long incarnation;

  SimDisk(RandomGenerator random, Function<RandomGenerator, Secret> newKey) {
    identity = Identity.of(newKey.apply(random));
    incarnation = random.nextLong();
  }

  /** A batch takes a few milliseconds to reach the disk, and a crash before then loses it. */
  Storage mount(Loop loop) {
    Executor slowly =
        batch -> loop.schedule(Duration.ofNanos(loop.random().nextLong(200_000, 5_000_000)), batch);
    return new BatchedStorage(loop, slowly, engine);
  }
}
