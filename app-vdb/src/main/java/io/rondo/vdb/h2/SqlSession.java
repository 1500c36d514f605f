package io.rondo.vdb.h2;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.Statement;
import io.rondo.vdb.cluster.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.h2.command.CommandInterface;
import org.h2.message.DbException;
import org.jspecify.annotations.Nullable;

/** Says what each kind of statement does, and leaves the running of it to {@link Attempts}. */
final class SqlSession implements Session {
  private final Planning planning;
  private final Attempts attempts;
  private final Map<String, Integer> savepoints = new HashMap<>();

  /** A result that is still being made, and so has the planner and the transaction in use. */
  private volatile @Nullable Spool streaming;

  SqlSession(SqlDatabase database, Cluster cluster) {
    planning = new Planning(database, cluster);
    attempts = new Attempts(cluster, planning, savepoints::clear);
  }

  private Plan plan(String sql) {
    settle();
    return attempts.plan(sql);
  }

  /** Frees the session for other work, and leaves the last result readable. */
  private void settle() {
    Spool open = streaming;
    if (open != null) {
      open.gather();
    }
  }

  @Override
  public Statement prepare(String sql) {
    return new SqlStatement(this, sql, plan(sql));
  }

  @Override
  public Result execute(String sql, @Nullable Object... parameters) {
    Plan first = plan(sql);
    return switch (first.kind) {
      case CONTROL -> control(first);
      case DEFINITION -> define(sql, parameters);
      case QUERY, CHANGE -> evaluate(sql, parameters);
    };
  }

  private Result evaluate(String sql, @Nullable Object[] parameters) {
    Spool result =
        attempts.run(
            sql,
            (plan, work) -> {
              plan.bind(parameters);
              return plan.kind == Kind.QUERY
                  ? plan.query(work)
                  : Spool.ofCount(plan.command, plan.update(), work.codec);
            });
    if (result.isStreaming()) {
      streaming = result;
      result.afterStream(
          () -> {
            attempts.endStatement();
            streaming = null;
          });
    }
    return result;
  }

  long[] executeBatch(String sql, List<@Nullable Object[]> rows) {
    if (plan(sql).kind != Kind.CHANGE) {
      throw Errors.unsupported("a batch of anything but INSERT, UPDATE, DELETE or MERGE");
    }
    return attempts.run(
        sql,
        (plan, work) -> {
          long[] counts = new long[rows.size()];
          int index = 0;
          for (@Nullable Object[] row : rows) {
            try {
              planning.current().enter(work, plan.prepared);
              plan.bind(row);
              counts[index] = plan.update();
              index++;
            } catch (DbException | SqlException e) {
              SqlException cause = Errors.translate(e);
              throw new SqlException(cause.sqlState(), cause.getMessage() + "", index, cause);
            }
          }
          return counts;
        });
  }

  private Result control(Plan plan) {
    switch (plan.prepared.getType()) {
      case CommandInterface.BEGIN -> begin();
      case CommandInterface.COMMIT -> commit();
      case CommandInterface.ROLLBACK -> rollback();
      case CommandInterface.SAVEPOINT -> savepoints.put(savepointOf(plan), attempts.mark());
      case CommandInterface.ROLLBACK_TO_SAVEPOINT -> {
        Integer mark = savepoints.get(savepointOf(plan));
        if (mark == null) {
          throw new SqlException("3B001", "there is no savepoint " + savepointOf(plan));
        }
        savepoints.values().removeIf(later -> later > mark);
        attempts.undoTo(mark);
      }
      default -> {}
    }
    return Spool.ofCount(plan.command, 0, planning.current().h2.codec);
  }

  private static String savepointOf(Plan plan) {
    List<String> words = Kind.wordsOf(plan.prepared);
    return words.get(words.size() - 1);
  }

  /** As in H2, this commits the open transaction. The next one then begins by itself. */
  private Result define(String sql, @Nullable Object[] parameters) {
    boolean wasExplicit = attempts.explicit;
    commit();
    try {
      return attempts.run(
          sql,
          (plan, work) -> {
            try (Planner used = planning.current()) {
              plan.bind(parameters);
              used.identities.across(() -> used.h2.define(plan.prepared));
              planning.adopt(new SchemaChange(used, work).commit());
              return Spool.ofCount(plan.command, 0, work.codec);
            }
          });
    } finally {
      attempts.explicit = wasExplicit;
    }
  }

  @Override
  public void begin() {
    if (!attempts.explicit) {
      settle();
      attempts.explicit = true;
    }
  }

  @Override
  public void commit() {
    settle();
    attempts.commit();
  }

  @Override
  public void rollback() {
    Spool open = streaming;
    if (open != null) {
      open.abandon();
    }
    attempts.rollback();
  }

  @Override
  public boolean inTransaction() {
    return attempts.explicit;
  }

  @Override
  public <T extends @Nullable Object> T transact(Function<Session, T> body) {
    checkState(!attempts.explicit, "a transaction is open already");
    settle();
    attempts.transacting = true;
    try {
      while (true) {
        try {
          begin();
          T result = body.apply(this);
          commit();
          return result;
        } catch (SqlException e) {
          rollback();
          attempts.lose();
          if (!e.isRetryable() || attempts.contention.losses() >= 2 * Attempts.MAX_ATTEMPTS) {
            throw e;
          }
        }
      }
    } finally {
      attempts.transacting = false;
      rollback();
    }
  }

  @Override
  public void cancel() {
    Spool open = streaming;
    if (open != null) {
      open.cancel();
    }
    planning.cancel();
  }

  @Override
  public void close() {
    rollback();
    planning.close();
  }
}
