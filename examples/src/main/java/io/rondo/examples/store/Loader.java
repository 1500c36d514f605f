package io.rondo.examples.store;

import io.rondo.core.Bucket;
import io.rondo.core.async.Futures;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.csv.Row;
import io.rondo.examples.csv.RowReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Stores rows in batches, one at a time so that a later row wins, and reads the next meanwhile. */
final class Loader {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final int MAX_BATCH_BYTES = 4 << 20;

  private final RowReader reader;
  private final Bucket<byte[]> bucket;
  private final Progress progress;
  private long stored;
  private long firstUnsure = 1;
  private long lastSent;

  private record Batch(Map<String, byte[]> entries, int rows, long lastLine) {}

  Loader(RowReader reader, Bucket<byte[]> bucket, Progress progress) {
    this.reader = reader;
    this.bucket = bucket;
    this.progress = progress;
  }

  /** Returns how many rows it stored, or fails with an account of which. */
  long storeAll() {
    try {
      Batch batch = read();
      while (batch.rows() > 0) {
        CompletableFuture<Void> storing = bucket.putAll(batch.entries());
        lastSent = batch.lastLine();
        Batch next = read();
        storing.join();
        stored += batch.rows();
        firstUnsure = batch.lastLine() + 1;
        progress.advance(batch.rows());
        batch = next;
      }
      return stored;
    } catch (CompletionException e) {
      throw stoppedBy(Futures.cause(e));
    } catch (IOException | Failure e) {
      throw stoppedBy(e);
    }
  }

  private Batch read() throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    int rows = 0;
    long bytes = 0;
    long lastLine = 0;
    while (rows < MAX_BATCH_ROWS && bytes < MAX_BATCH_BYTES) {
      Row row = reader.next();
      if (row == null) {
        break;
      }
      entries.put(row.key(), row.value());
      rows++;
      bytes += row.key().length() + row.value().length;
      lastLine = row.line();
    }
    return new Batch(entries, rows, lastLine);
  }

  private Failure stoppedBy(Throwable cause) {
    return new Failure(
            Exit.COULD_NOT_ASK,
            "%s%nStored the %d rows before line %d. Rows up to line %d may be stored too, and no later one is. It is safe to load the file again.",
            cause.getMessage(),
            stored,
            firstUnsure,
            lastSent)
        .causedBy(cause);
  }
}
