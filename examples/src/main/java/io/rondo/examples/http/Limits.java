package io.rondo.examples.http;

import static io.rondo.core.Bucket.MAX_VALUE_BYTES;

import com.google.common.primitives.Ints;
import java.time.Duration;

/**
 * What the web server allows all its clients together.
 *
 * @param bytes of the values that are watched, or on their way from and to clients
 * @param reads of the store that may be under way at once
 * @param patience how long a connection stays open with nothing written to it
 */
record Limits(int connections, int watches, int bytes, int reads, Duration patience) {
  static final Limits USUAL = forHeap(Runtime.getRuntime().maxMemory());

  /** Values and reads each get an eighth, since the node has copies of its own of both. */
  private static Limits forHeap(long heapBytes) {
    int largestValues = Ints.saturatedCast(Math.max(2, heapBytes / 8 / MAX_VALUE_BYTES));
    return new Limits(
        1024,
        256,
        Math.min(largestValues, 16) * MAX_VALUE_BYTES,
        largestValues,
        Duration.ofSeconds(60));
  }
}
