package io.rondo.vdb.h2;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.CommandInterface;
import org.h2.command.Prepared;
import org.h2.command.ddl.CreateTable;
import org.h2.command.ddl.CreateTableData;
import org.h2.command.query.Query;
import org.h2.engine.ConnectionInfo;
import org.h2.engine.Engine;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.result.ResultInterface;
import org.h2.result.ResultTarget;
import org.h2.table.Table;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * A private H2 in memory whose user is no administrator, and so cannot load classes or touch files.
 *
 * <p>H2 asks for that right before it makes a table with an engine of ours, so it is lent from that
 * check until the table is made. In between H2 plans the table's query, which evaluates some
 * expressions. So no part of a schema may so much as name a function that reaches outside.
 */
final class Sandbox implements AutoCloseable {
  private static final String URL =
      "jdbc:h2:mem:"
          + io.rondo.vdb.Database.H2_SETTINGS
          + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_SYSTEM_OUT=0;ANALYZE_AUTO=0;DEFAULT_TABLE_ENGINE="
          + TableFactory.class.getName();
  private static final Field TABLE_DATA = tableData();

  /**
   * Of H2's functions for administrators, all that do more than look at their own database.
   * H2FunctionsTest fails on an H2 that has others.
   */
  private static final List<String> REACHING_OUTSIDE =
      List.of("FILE_READ", "FILE_WRITE", "CSVREAD", "CSVWRITE", "LINK_SCHEMA");

  final SessionLocal session;
  final Codec codec;
  private final MemoryGuard.Watch watch;

  Sandbox(Function<CreateTableData, Table> maker) {
    session = Engine.createSession(new ConnectionInfo(URL, null, "rondo", ""));
    codec = new Codec(session);
    watch = MemoryGuard.watch(session);
    session
        .prepareLocal("GRANT ALTER ANY SCHEMA TO " + session.getUser().getSQL(0))
        .executeUpdate(null);
    session.getUser().setAdmin(false);
    TableFactory factory;
    synchronized (session.getDatabase()) {
      factory = (TableFactory) session.getDatabase().getTableEngine(TableFactory.class.getName());
    }
    factory.maker =
        data -> {
          session.getUser().setAdmin(false);
          if (data.temporary) {
            throw Errors.unsupported("temporary tables");
          }
          return maker.apply(data);
        };
  }

  private static Field tableData() {
    try {
      Field field = CreateTable.class.getDeclaredField("data");
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw Errors.otherH2(e);
    }
  }

  /** Parses one statement, which may end in a semicolon. */
  Prepared parse(String sql) {
    return session.prepare(CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(sql));
  }

  /** Runs a statement that changes the schema, and refuses any other. */
  void define(Prepared statement) {
    // A script has a domain's CHECK apart. No user may add one later, as tables would not notice.
    if (statement.getType() != CommandInterface.ALTER_DOMAIN_ADD_CONSTRAINT
        && Kind.of(statement) != Kind.DEFINITION) {
      throw Errors.unsupported("this statement as part of a schema");
    }
    // H2 does not note which tables a domain reads, and lets them be dropped under it.
    if (statement.getType() == CommandInterface.CREATE_DOMAIN
        && !Collections.disjoint(Kind.wordsOf(statement), List.of("SELECT", "TABLE"))) {
      throw Errors.unsupported("a query in a domain");
    }
    List<String> names = Kind.namesOf(statement);
    for (String function : REACHING_OUTSIDE) {
      if (Collections.indexOfSubList(names, List.of(function, "(")) >= 0) {
        throw Errors.translate(DbException.get(ErrorCode.ADMIN_RIGHTS_REQUIRED));
      }
    }
    try {
      if (statement instanceof CreateTable) {
        if (((CreateTableData) TABLE_DATA.get(statement)).tableEngine != null) {
          throw Errors.unsupported("table engines");
        }
        allowOneTable();
      }
      guarded(
          () -> new CommandContainer(session, statement.getSQL(), statement).executeUpdate(null));
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    } finally {
      session.getUser().setAdmin(false);
    }
  }

  void allowOneTable() {
    session.getUser().setAdmin(true);
  }

  /** Returns the statements that would make this schema. */
  List<String> script() {
    List<String> script = new ArrayList<>();
    session.getUser().setAdmin(true);
    try (ResultInterface lines =
        session.prepare("SCRIPT NODATA NOPASSWORDS NOSETTINGS NOVERSION").query(0)) {
      while (lines.next()) {
        String line = lines.currentRow()[0].getString();
        if (Stream.of("--", "CREATE USER", "GRANT").noneMatch(line::startsWith)) {
          script.add(line);
        }
      }
    } finally {
      session.getUser().setAdmin(false);
    }
    return script;
  }

  /** Runs a query, and hands over each row as H2 finds it. */
  void query(Command command, Prepared query, Consumer<Value[]> sink) {
    session.startStatementWithinTransaction(command);
    try {
      // With ORDER BY ? the plan rests on the values, and only the command makes it anew.
      boolean anew = query.needRecompile();
      if (query instanceof Query select && !anew) {
        select.query(0, new Target(sink));
      } else {
        try (ResultInterface result = anew ? command.query(0) : query.query(0)) {
          while (result.next()) {
            sink.accept(result.currentRow());
          }
        }
      }
    } finally {
      endStatement();
    }
  }

  /** Starts a query that needs no sorting or grouping. It has the session until it is closed. */
  Flow open(Command command, Query query) {
    session.startStatementWithinTransaction(command);
    // Only the outermost query is lazy: subqueries run later, when this is off again.
    session.setLazyQueryExecution(true);
    try {
      ResultInterface result = query.query(0);
      return new Flow(() -> result.next() ? result.currentRow() : null, result::close);
    } catch (RuntimeException | Error e) {
      endStatement();
      throw e;
    } finally {
      session.setLazyQueryExecution(false);
    }
  }

  /** As {@link #open(Command, Query)}, for a query whose rows come from elsewhere, until null. */
  Flow open(Command command, Supplier<Value @Nullable []> rows) {
    session.startStatementWithinTransaction(command);
    return new Flow(rows, () -> {});
  }

  private void endStatement() {
    if (!isBroken()) {
      session.endStatement();
    }
  }

  /** A query whose rows are found as they are asked for. */
  final class Flow {
    private final Supplier<Value @Nullable []> rows;
    private final Runnable onClose;

    private Flow(Supplier<Value @Nullable []> rows, Runnable onClose) {
      this.rows = rows;
      this.onClose = onClose;
    }

    /** Hands over rows while they are wanted, and says whether there may be more. */
    boolean pour(Consumer<Value[]> sink, BooleanSupplier wanted) {
      return guarded(
          () -> {
            while (wanted.getAsBoolean()) {
              Value[] row = rows.get();
              if (row == null) {
                return false;
              }
              sink.accept(row);
            }
            return true;
          });
    }

    void close() {
      onClose.run();
      endStatement();
    }
  }

  /** Does work that may be cancelled or may run out of memory, and translates its failures. */
  @CanIgnoreReturnValue
  <T> T guarded(Supplier<T> work) {
    watch.start();
    try {
      return work.get();
    } catch (DbException | OutOfMemoryError | StackOverflowError e) {
      throw watch.wasStopped() ? Errors.outOfMemory() : Errors.translate(e);
    } finally {
      watch.end();
    }
  }

  /** H2 shuts down when it meets an {@link OutOfMemoryError}. */
  boolean isBroken() {
    return session.isClosed() || session.getDatabase().isClosing();
  }

  @Override
  public void close() {
    if (!isBroken()) {
      session.getDatabase().shutdownImmediately();
    }
  }

  private static final class Target implements ResultTarget {
    private final Consumer<Value[]> sink;
    private long count;

    Target(Consumer<Value[]> sink) {
      this.sink = sink;
    }

    @Override
    public void addRow(Value... values) {
      count++;
      sink.accept(values);
    }

    @Override
    public long getRowCount() {
      return count;
    }

    @Override
    public void limitsWereApplied() {}
  }
}
