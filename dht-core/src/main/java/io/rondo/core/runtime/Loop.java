package io.rondo.core.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.random.RandomGenerator;

/**
 * The thread, clock and random source that protocol code is handed. All of a node's protocol state
 * lives on one loop, so none of it is locked.
 */
public interface Loop extends Executor {

  /** A task that has been scheduled. */
  interface Timer {
    /** Keeps the task from running, if it has not run yet. */
    void cancel();
  }

  /** Runs {@code task} on the loop once {@code delay} has passed on the monotonic clock. */
  @CanIgnoreReturnValue
  Timer schedule(Duration delay, Runnable task);

  /** Reads the monotonic clock, on which every timeout rests. Any thread may call it. */
  long nanoTime();

  /** Reads the wall clock, which may step either way. */
  long wallMillis();

  /** Returns the loop's source of randomness, which is not for secrets. */
  RandomGenerator random();

  /** Reports a fault of our own: logged by a real node, fatal to a simulation. */
  void report(Throwable bug);

  /** Runs {@code task} on the loop, unless the node has ended and taken the need for it along. */
  default void post(Runnable task) {
    try {
      execute(task);
    } catch (RejectedExecutionException expected) {
      // It has failed its calls already, and nothing is left to start or stop.
    }
  }

  /** Returns {@code period} give or take a quarter, so that nodes do not act in step. */
  default Duration jitter(Duration period) {
    return Duration.ofNanos((long) (period.toNanos() * random().nextDouble(0.75, 1.25)));
  }

  /** Ends a chain of futures, so that a bug in it is reported instead of swallowed. */
  default void supervise(CompletableFuture<?> work) {
    var unused =
        work.exceptionally(
            failure -> {
              if (!(Futures.cause(failure) instanceof RondoException)) {
                report(Futures.cause(failure));
              }
              return null;
            });
  }
}
