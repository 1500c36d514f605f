package io.rondo.vdb.pg;

import io.rondo.vdb.Column;
import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import io.rondo.vdb.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is to be done for one statement of the client's.
 *
 * @param label the command to report in place of the result's own
 */
record Plan(
    String sql,
    Kind kind,
    @Nullable String label,
    List<Column> parameters,
    Supplier<List<Column>> shape,
    Function<@Nullable Object[], Result> action) {

  /** How a statement stands to the transaction. */
  enum Kind {
    /** It is answered here, and touches no data. */
    LOCAL,
    DATA,
    /** It writes and gives rows, and must not commit if the client cannot take those. */
    RETURNING,
    /** It takes several steps, which need a transaction round them. */
    COPY,
    /** It commits the open transaction. */
    SCHEMA,
    BEGIN,
    COMMIT,
    ROLLBACK,
    SAVEPOINT,
    ROLLBACK_TO
  }

  /** Returns a plan that the database runs. Its columns follow changes of the schema. */
  static Plan of(String sql, Kind kind, @Nullable String label, Session session) {
    Statement statement = session.prepare(sql);
    Supplier<List<Column>> shape =
        statement.columns().isEmpty() ? List::of : () -> session.prepare(sql).columns();
    return new Plan(sql, kind, label, statement.parameters(), shape, statement::execute);
  }

  /** Returns a plan with neither parameters nor rows. */
  static Plan doing(String sql, Kind kind, String command, Runnable work) {
    return new Plan(
        sql,
        kind,
        null,
        List.of(),
        List::of,
        none -> {
          work.run();
          return Rows.none(command, 0);
        });
  }

  List<Column> columns() {
    return shape.get();
  }

  String tag(Result result) {
    return label != null ? label : result.command();
  }
}
