package io.rondo.examples.http;

import io.rondo.core.error.OverloadedException;
import java.util.concurrent.Semaphore;

/**
 * The memory that values may take while clients send, read and watch them. Any thread may use it.
 */
final class Budget {
  private final int limit;
  private final Semaphore free;

  Budget(int limit) {
    this.limit = limit;
    free = new Semaphore(limit);
  }

  /** Takes {@code bytes}, or throws {@link OverloadedException}. */
  void take(int bytes) {
    if (!free.tryAcquire(bytes)) {
      throw new OverloadedException(
          "values that are watched or on their way are at the limit of %d MiB; try again"
              .formatted(limit >> 20));
    }
  }

  void giveBack(int bytes) {
    free.release(bytes);
  }
}
