package io.rondo.vdb.node;

import io.rondo.vdb.Column;
import io.rondo.vdb.Database;
import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a statement that a caller ran itself, which closes the handle that it took. */
public record OwnResult(Database database, Session session, Result rows) implements Result {
  /** Runs one statement. The result, or a failure, closes {@code database}. */
  public static Result of(Database database, String sql, @Nullable Object... parameters) {
    Session session = database.session();
    try {
      return new OwnResult(database, session, session.execute(sql, parameters));
    } catch (RuntimeException e) {
      session.close();
      database.close();
      throw e;
    }
  }

  @Override
  public String command() {
    return rows.command();
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public long count() {
    return rows.count();
  }

  @Override
  public boolean next() {
    boolean more = rows.next();
    if (!more) {
      close();
    }
    return more;
  }

  @Override
  public @Nullable Object get(int column) {
    return rows.get(column);
  }

  @Override
  public @Nullable String text(int column) {
    return rows.text(column);
  }

  @Override
  public void close() {
    rows.close();
    session.close();
    database.close();
  }
}
