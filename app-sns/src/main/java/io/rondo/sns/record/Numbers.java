package io.rondo.sns.record;

import java.time.Duration;

/** Numbers for replies, which must sort after what they answer whatever the two clocks say. */
public final class Numbers {
  private static final int SPARE_BITS = 20;

  private Numbers() {}

  /**
   * Returns {@code fresh}, from {@link Feeds#nextNumber}, or else a number just above {@code
   * answered}. One that is over a day ahead is not followed.
   */
  public static long after(long answered, long fresh) {
    long day = Duration.ofDays(1).toMillis() << SPARE_BITS;
    if (answered < fresh || answered - fresh > day) {
      return fresh;
    }
    // Two answers to the same thing must differ, so the step is made of both time and device.
    return answered + 1 + ((fresh ^ (fresh >>> SPARE_BITS)) & ((1 << SPARE_BITS) - 1));
  }
}
