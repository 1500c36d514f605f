package io.rondo.examples.store;

import io.rondo.core.Bucket;
import io.rondo.core.error.LimitExceededException;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.csv.Row;
import io.rondo.examples.csv.RowReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A first pass over a file, so that a bad row is found before any row is stored. */
final class Inspection {
  /** Each takes eight bytes. */
  private static final int MAX_KEYS_COMPARED = 2_000_000;

  private static final Pattern COLUMN_NAME = Pattern.compile("(?i)\\s*(key|id|name)\\s*");

  private final LongStream.Builder keyHashes = LongStream.builder();
  private final List<String> doubts = new ArrayList<>();
  private boolean sawPadding;
  private long rows;

  Inspection(RowReader reader, Bucket<byte[]> bucket, Progress progress) throws IOException {
    Row title = null;
    for (Row row = reader.next(); row != null; row = reader.next()) {
      check(row, bucket);
      if (rows == 0 && !reader.hasHeader() && COLUMN_NAME.matcher(row.key()).matches()) {
        doubts.add(
            "Line %d was stored under the key '%s'. If it is a header, remove that key, and give --header."
                .formatted(row.line(), row.key()));
      }
      if (rows == 0 && row.value().length == 0 && !reader.hasHeader()) {
        title = row;
      } else if (title != null && row.value().length == 0) {
        title = null; // Empty values are usual in this file.
      }
      if (row.padded() && !sawPadding) {
        sawPadding = true;
        doubts.add(
            "Spaces round keys and values, as on line %d, were kept; --trim drops them."
                .formatted(row.line()));
      }
      rows++;
      progress.advance(1);
    }
    if (title != null && rows > 1) {
      doubts.add(
          "Line %d alone has no value, and was stored under the key '%s'. If it is a title, remove that key."
              .formatted(title.line(), title.key()));
    }
    countRepeats();
    if (reader.leavesOutColumns()) {
      doubts.add("Only the columns key and value were stored.");
    }
  }

  private void check(Row row, Bucket<byte[]> bucket) {
    if (row.value().length > Bucket.MAX_VALUE_BYTES) {
      throw Failure.badInput(
          "line %d: a value of %d bytes is over the limit of %d bytes",
          row.line(), row.value().length, Bucket.MAX_VALUE_BYTES);
    }
    try {
      long hash = bucket.positionOf(row.key());
      if (rows < MAX_KEYS_COMPARED) {
        keyHashes.add(hash);
      }
    } catch (LimitExceededException e) {
      throw Failure.badInput("line %d: %s", row.line(), e.getMessage()).causedBy(e);
    }
  }

  private void countRepeats() {
    long[] sorted = keyHashes.build().sorted().toArray();
    long repeats =
        IntStream.range(1, sorted.length).filter(i -> sorted[i] == sorted[i - 1]).count();
    if (repeats > 0) {
      doubts.add(
          "Rows that repeat an earlier key: %s%d. Each key has the value of its last row."
              .formatted(rows > MAX_KEYS_COMPARED ? "at least " : "", repeats));
    }
  }

  long rows() {
    return rows;
  }

  /** Returns what is allowed, and may not be what the user meant. */
  List<String> doubts() {
    return doubts;
  }
}
