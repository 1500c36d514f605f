package io.rondo.vdb.node;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.vdb.Column;
import io.rondo.vdb.Result;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Unpacker;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A VDB node's reply: a whole result, the statement's failure, or word to go to the ranges. */
final class Answer implements Result {
  static final int MAX_BYTES = 1 << 20;
  private static final int DECLINED = 0;
  private static final int FAILED = 1;
  private static final int ROWS = 2;

  private record Cell(@Nullable Object value, @Nullable String text) {}

  private final List<Column> columns;
  private final List<List<Cell>> rows = new ArrayList<>();
  private int position = -1;

  private Answer(Unpacker in) {
    columns = in.list(Answer::readColumn);
    while (in.flag()) {
      rows.add(columns.stream().map(column -> readCell(in)).toList());
    }
  }

  static byte[] declined() {
    return new Packer().number(DECLINED).done();
  }

  static byte[] of(SqlException failure) {
    return new Packer()
        .number(FAILED)
        .text(failure.sqlState())
        .text(failure.getMessage() + "")
        .done();
  }

  /** Writes a result, or declines if it is too large. */
  static byte[] of(Result result) {
    Packer out = new Packer().number(ROWS).list(result.columns(), Answer::writeColumn);
    while (result.next()) {
      out.flag(true);
      for (int i = 0; i < result.columns().size(); i++) {
        Object value = result.get(i);
        String text = result.text(i);
        Values.write(value, out);
        boolean other = text != null && !text.equals(String.valueOf(value));
        out.flag(other);
        if (text != null && other) {
          out.text(text);
        }
      }
      if (out.size() > MAX_BYTES) {
        return declined();
      }
    }
    return out.flag(false).done();
  }

  /** Returns the result, or none if it was declined, or throws the statement's failure. */
  static Optional<Result> read(byte[] reply) {
    Unpacker in = new Unpacker(reply);
    return switch (in.integer()) {
      case ROWS -> Optional.of(new Answer(in));
      case FAILED -> throw new SqlException(in.text(), in.text());
      default -> Optional.empty();
    };
  }

  private static Cell readCell(Unpacker in) {
    Object value = Values.read(in);
    return new Cell(value, in.flag() ? in.text() : value == null ? null : value.toString());
  }

  private static void writeColumn(Column column, Packer out) {
    out.text(column.name())
        .text(column.type().name())
        .text(column.typeName())
        .number(column.precision())
        .number(column.scale())
        .flag(column.nullable());
  }

  private static Column readColumn(Unpacker in) {
    return new Column(
        in.text(), JDBCType.valueOf(in.text()), in.text(), in.number(), in.integer(), in.flag());
  }

  @Override
  public String command() {
    return "SELECT";
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long count() {
    return rows.size();
  }

  @Override
  public boolean next() {
    position = Math.min(position + 1, rows.size());
    return position < rows.size();
  }

  @Override
  public @Nullable Object get(int column) {
    return cell(column).value();
  }

  @Override
  public @Nullable String text(int column) {
    return cell(column).text();
  }

  private Cell cell(int column) {
    checkState(position >= 0 && position < rows.size(), "the result is not on a row");
    return rows.get(position).get(column);
  }

  @Override
  public void close() {
    position = rows.size();
  }
}
