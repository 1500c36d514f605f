package io.rondo.core.node;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Keeps a thread awake for a reply that is moments away. Waking an idle core costs more than a
 * round trip on a fast network, and a lone caller would pay that for each call.
 *
 * <p>Only one thread of a process spins, and it yields to any other. Each spin in vain doubles the
 * number of waits that go without, so slow calls and busy machines waste next to nothing.
 */
final class Spinner {
  private static final long LONGEST_NANOS = 250_000;
  private static final int MOST_SKIPPED = 4096;
  private static final AtomicInteger WAITERS = new AtomicInteger();

  // Threads may race for these, which at worst changes when the next spin is.
  private int penalty;
  private int toSkip;

  /** Returns once {@code over} is true. {@code sleep} must block until it may be. */
  void await(BooleanSupplier over, Runnable sleep) {
    try {
      if (WAITERS.incrementAndGet() == 1 && !over.getAsBoolean() && --toSkip < 0) {
        spin(over);
      }
      while (!over.getAsBoolean()) {
        sleep.run();
      }
    } finally {
      WAITERS.decrementAndGet();
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
  private void spin(BooleanSupplier over) {
    long start = System.nanoTime();
    boolean inTime;
    do {
      Thread.yield();
      inTime = System.nanoTime() - start < LONGEST_NANOS;
    } while (inTime && !over.getAsBoolean() && WAITERS.get() == 1);
    penalty = inTime ? penalty / 2 : Math.min(2 * penalty + 1, MOST_SKIPPED);
    toSkip = inTime ? 0 : penalty;
  }
}
