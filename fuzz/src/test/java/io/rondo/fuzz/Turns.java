package io.rondo.fuzz;

import io.rondo.core.runtime.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A loop on which no timer ever rings, and a reported fault is a finding. */
public final class Turns implements Loop {
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private final RandomGenerator random = new SplittableRandom(1);
  private Throwable bug;

  /** Runs all that is waiting. */
  public void run() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
    if (bug != null) {
      Throwable reported = bug;
      bug = null;
      throw new AssertionError("a fault was reported", reported);
    }
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    return () -> {};
  }

  @Override
  public long nanoTime() {
    return 0;
  }

  @Override
  public long wallMillis() {
    return Town.NOW.toEpochMilli();
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public void report(Throwable thrown) {
    bug = thrown;
  }
}
