package io.rondo.core.runtime;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** Delays that double up to a ceiling. */
public final class Backoff {
  private final Duration first;
  private final Duration ceiling;
  private Duration next;

  /** Creates a series that starts at {@code first}. */
  public Backoff(Duration first, Duration ceiling) {
    this.first = first;
    this.ceiling = ceiling;
    this.next = first;
  }

  /** Returns the next delay. */
  public Duration next() {
    Duration delay = next;
    next = Comparators.min(next.plus(next), ceiling);
    return delay;
  }

  /** Starts the series again. */
  public void reset() {
    next = first;
  }
}
