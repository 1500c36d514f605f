package io.rondo.core.agreement;

import io.rondo.core.error.HandlerException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Linearizable values, locks and leadership, all in one group. Values and locks have separate keys.
 * Calls fail as those of a {@link AgreementGroup} do. Any thread may use it.
 */
public interface Atomics {
  /** Returns the group that keeps them. */
  AgreementGroup group();

  /** Returns the value of {@code key}. */
  CompletableFuture<Optional<String>> get(String key);

  /** Sets the value, or removes it if that is null, and returns the one before. */
  CompletableFuture<Optional<String>> set(String key, @Nullable String value);

  /** Sets the value if it is {@code expected}, and says whether it was. Null stands for absent. */
  CompletableFuture<Boolean> compareAndSet(
      String key, @Nullable String expected, @Nullable String update);

  /**
   * Adds to a value that is a decimal {@code long}, or absent for 0, and returns the sum. Any other
   * value, and an overflow, fail with a {@link HandlerException}.
   */
  CompletableFuture<Long> increment(String key, long delta);

  /**
   * Takes the lock if it is free and nobody is waiting for it. Locks are not reentrant.
   *
   * @param lease how long the lock outlasts a holder that has died, from a second to a day
   */
  CompletableFuture<Optional<Lease>> tryLock(String key, Duration lease);

  /** Waits its turn for the lock, and gives up once {@code patience} has passed. */
  CompletableFuture<Optional<Lease>> tryLock(String key, Duration lease, Duration patience);

  /**
   * Runs {@code job} on one of the nodes that call this with the same key, and on another when that
   * one dies or is cut off. Each stands in line for the lock; the one that has it runs the job on a
   * thread of its own. The job should go on {@linkplain Lease#isHeld while the lease is held}. When
   * it returns or throws, the lock is released and this node stands in line again.
   */
  Candidacy lead(String key, Duration lease, Consumer<Lease> job);
}
