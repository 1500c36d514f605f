package io.rondo.vdb;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave: rows, read one at a time, or a count. It stays readable while its session
 * runs other statements. Rows may be far more than fit in memory; close it if some are left unread.
 *
 * <p>A large result that needs no sorting or grouping is found as it is read. So {@link #next} may
 * fail with {@link SqlException}, and will if the session was rolled back or closed meanwhile.
 *
 * <p>Values are {@code Boolean}, {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code
 * Float}, {@code Double}, {@code BigDecimal}, {@code String}, {@code byte[]}, {@code UUID}, {@code
 * LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code OffsetTime}, {@code OffsetDateTime}
 * and, for arrays and rows, {@code List}. Any other type comes as its text.
 */
public interface Result extends AutoCloseable {
  /** Returns what the statement did, as {@link Statement#command} does. */
  String command();

  /** Returns the columns, or none if the statement was no query. */
  List<Column> columns();

  /** Returns how many rows the statement changed or, for a query, finds in all. */
  long count();

  /** Moves to the next row, and says whether there is one. */
  boolean next();

  /** Returns a value of the present row. Columns count from 0. */
  @Nullable Object get(int column);

  /** Returns a value of the present row as H2 writes it. */
  @Nullable String text(int column);

  /** Reads all the rows that are left. */
  default List<List<@Nullable Object>> toList() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    int width = columns().size();
    while (next()) {
      List<@Nullable Object> row = new ArrayList<>(width);
      for (int i = 0; i < width; i++) {
        row.add(get(i));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  void close();
}
