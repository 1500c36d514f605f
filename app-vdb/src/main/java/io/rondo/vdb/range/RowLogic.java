package io.rondo.vdb.range;

import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that a range needs of SQL. To the range itself, rows are only bytes. */
public interface RowLogic {
  /**
   * Returns the values of these columns in the order of keys.
   *
   * @throws IllegalArgumentException if the row has no such columns
   */
  byte[] keyOf(byte[] row, List<Integer> columns);

  /** A condition on rows. In doubt it passes a row, for the caller to test again. */
  interface Filter extends Predicate<byte[]>, AutoCloseable {
    /** Says whether the row that it last passed is known to meet the condition. */
    boolean isSure();

    @Override
    void close();
  }

  /** Compiles the condition that a caller sent. */
  Filter filter(String definition, byte[] condition);

  /** Runs the query that a caller sent, or returns null if it fails or its result is too large. */
  @Nullable List<byte[]> evaluate(String definition, byte[] query, Iterator<byte[]> rows);
}
