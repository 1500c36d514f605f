package io.rondo.benchmarks.soak;

import static java.util.Objects.requireNonNull;

import io.rondo.core.BlobId;
import io.rondo.core.Blobs;
import io.rondo.core.Node;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** Puts and removes a few blobs of one to three parts, and reads them through another node. */
final class BlobShelf extends Workload {
  private static final int BLOBS = 12;

  private final Blobs writer;
  private final Blobs reader;
  private final Map<Integer, BlobId> ids = new HashMap<>();
  private final Ledger<Integer, Boolean> intact = new Ledger<>();
  private int turn;

  BlobShelf(Node one, Node other, SplittableRandom random) {
    super("blobs", Duration.ofSeconds(1), random);
    writer = one.blobs("shelf");
    reader = other.blobs("shelf");
  }

  private static byte[] content(int blob) {
    return Plan.content(blob, 1000 + blob * 50_000);
  }

  /** A change that failed may have left half a blob, so it is made again before any other. */
  @Override
  void step() {
    int blob = turn;
    if (intact.allowed(blob).contains(Optional.empty())) {
      ids.put(blob, writer.put(content(blob)).join());
      intact.acknowledge(blob, Optional.of(true));
    } else {
      writer.remove(requireNonNull(ids.get(blob))).join();
      intact.acknowledge(blob, Optional.empty());
    }
    turn = random.nextInt(BLOBS);
    read(blob);
  }

  private void read(int blob) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    boolean found = reader.get(requireNonNull(ids.get(blob)), out).join();
    check(
        intact,
        blob,
        found ? Optional.of(Arrays.equals(out.toByteArray(), content(blob))) : Optional.empty());
  }

  @Override
  void audit() {
    ids.keySet().forEach(this::read);
  }
}
