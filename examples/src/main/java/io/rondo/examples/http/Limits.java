package io.rondo.examples.http;

import java.time.Duration;

/**
 * What the web server allows all its clients together.
 *
 * @param bytes of the values that are on their way from and to clients
 * @param patience how long a connection stays open with no answer or event written out in full
 */
record Limits(int connections, int watches, int bytes, Duration patience) {
  static final Limits USUAL = new Limits(1024, 256, 128 << 20, Duration.ofSeconds(60));
}
