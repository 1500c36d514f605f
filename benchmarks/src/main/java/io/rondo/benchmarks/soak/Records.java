package io.rondo.benchmarks.soak;

import io.rondo.core.Bucket;
import io.rondo.core.Node;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** Puts and removes through one node, and reads through another. */
final class Records extends Workload {
  private static final int KEYS = 400;

  private final Bucket<String> writer;
  private final Bucket<String> reader;
  private final Ledger<String, String> ledger = new Ledger<>();

  Records(Node one, Node other, SplittableRandom random) {
    super("store", Duration.ofMillis(50), random);
    writer = one.bucket("records", String.class);
    reader = other.bucket("records", String.class);
  }

  @Override
  void step() {
    String key = "key" + random.nextInt(KEYS);
    if (random.nextInt(4) == 0) {
      ledger.write(key, Optional.empty(), () -> writer.remove(key));
    } else {
      String value = Long.toHexString(random.nextLong());
      ledger.write(key, Optional.of(value), () -> writer.put(key, value));
    }
    String read = random.nextBoolean() ? key : "key" + random.nextInt(KEYS);
    check(ledger, read, reader.get(read).join());
  }

  @Override
  void audit() {
    Map<String, String> all = reader.getAll(ledger.keys()).join();
    ledger.keys().forEach(key -> check(ledger, key, Optional.ofNullable(all.get(key))));
  }
}
