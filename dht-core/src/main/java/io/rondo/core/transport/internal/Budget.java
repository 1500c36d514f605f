package io.rondo.core.transport.internal;

/** The memory that all of a node's connections share, in one direction. */
final class Budget {
  private final long limit;
  private long used;

  Budget(long limit) {
    this.limit = limit;
  }

  /** Counts bytes as held, or as freed if they are negative. */
  void add(long bytes) {
    used += bytes;
  }

  /** Returns what is left, which the message that was taken last may have made negative. */
  long free() {
    return limit - used;
  }

  boolean isHalfUsed() {
    return used > limit / 2;
  }
}
