package io.rondo.vdb.h2;

import io.rondo.vdb.SqlException;
import io.rondo.vdb.cluster.Cluster;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a session's statements in its transaction, and runs them again after conflicts. */
final class Attempts {
  static final int MAX_ATTEMPTS = 16;

  private static final int MAX_SQL_LENGTH = 16 << 20;

  /** Classes of SQLSTATE that say nothing of the schema or the rows. */
  private static final Set<String> OF_THE_SYSTEM =
      Set.of("07", "08", "0A", "3D", "53", "54", "55", "57", "58");

  /** What an attempt does once it has a plan. */
  interface Step<T> {
    T run(Plan plan, Work work);
  }

  final Contention contention = new Contention();

  /** Whether the transaction lasts until it is committed, and not just for one statement. */
  boolean explicit;

  /** Whether the user's work will be run again after a conflict, so that losses add up. */
  boolean transacting;

  private final Cluster cluster;
  private final Planning planning;
  private final Runnable onEnd;
  private @Nullable Work work;

  Attempts(Cluster cluster, Planning planning, Runnable onEnd) {
    this.cluster = cluster;
    this.planning = planning;
    this.onEnd = onEnd;
  }

  /** Returns a statement's plan. A failure may be due to an old schema, so that is looked into. */
  Plan plan(String sql) {
    if (sql.length() > MAX_SQL_LENGTH) {
      throw Errors.tooLarge("a statement may have 16 Mi characters");
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return planning.current().plan(sql);
      } catch (SqlException e) {
        if (attempt == MAX_ATTEMPTS
            || !(e.isRetryable() || (isOfTheStatement(e) && planning.isOutdated()))) {
          throw e;
        }
        if (work != null) {
          rollback();
          throw Cluster.conflict("the schema has changed");
        }
      }
    }
  }

  private static boolean isOfTheStatement(SqlException e) {
    return !OF_THE_SYSTEM.contains(e.sqlState().substring(0, 2));
  }

  /** Runs a statement. One on its own is then over, unless its result is still streaming. */
  <T> T run(String sql, Step<T> step) {
    boolean first = work == null;
    boolean streaming = false;
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          Optional<T> result = attempt(sql, step, attempt == 1);
          if (result.isPresent()) {
            streaming = isStreaming(result.get());
            return result.get();
          }
        } catch (SqlException e) {
          if (!e.isRetryable()) {
            throw e;
          }
          lose();
          if (!first || attempt >= MAX_ATTEMPTS) {
            rollback();
            throw e;
          }
        }
      }
    } finally {
      if (!streaming) {
        endStatement();
      }
    }
  }

  private static boolean isStreaming(Object result) {
    return result instanceof Spool spool && spool.isStreaming();
  }

  void endStatement() {
    if (!explicit) {
      rollback();
    }
  }

  /** Returns nothing if an insert's assumption was wrong, and so it must run again without. */
  private <T> Optional<T> attempt(String sql, Step<T> step, boolean assume) {
    Plan plan = freshPlan(sql);
    Planner used = planning.current();
    Work attempt = start(used, plan);
    attempt.alone = !explicit;
    attempt.assuming = assume && plan.plainInsert;
    attempt.locking = plan.locks && (explicit || contention.losses() > 0);
    int mark = attempt.changeCount();
    used.enter(attempt, plan.prepared);
    T result;
    try {
      result = used.h2.guarded(() -> step.run(plan, attempt));
    } catch (SqlException e) {
      attempt.undoTo(mark);
      throw explain(e, plan, used, attempt);
    }
    try {
      if (plan.kind == Kind.DEFINITION || conclude(plan, attempt, isStreaming(result))) {
        return Optional.of(result);
      }
      attempt.undoTo(mark);
      return Optional.empty();
    } catch (SqlException e) {
      attempt.undoTo(mark);
      if (result instanceof Spool spool) {
        spool.close();
      }
      throw e;
    }
  }

  private Plan freshPlan(String sql) {
    Plan plan = plan(sql);
    if (plan.kind != Kind.DEFINITION) {
      return plan;
    }
    cluster.refresh();
    return plan(sql);
  }

  private boolean conclude(Plan plan, Work attempt, boolean streaming) {
    attempt.endStatement();
    if (!plan.isVouchedFor(attempt) && planning.isOutdated()) {
      throw Cluster.conflict("the schema has changed");
    }
    if (explicit) {
      return !attempt.assuming || attempt.transaction.confirmAssumptions();
    }
    if (streaming) {
      attempt.transaction.freeze(plan.layouts());
    } else {
      attempt.commit();
    }
    return true;
  }

  /** A failure counts only if the statement saw the present schema, and rows of one instant. */
  private SqlException explain(SqlException failure, Plan plan, Planner used, Work attempt) {
    if (plan.kind != Kind.DEFINITION && used.h2.isBroken()) {
      rollback();
    } else if (!failure.isRetryable() && isOfTheStatement(failure)) {
      if (!used.catalog().script().equals(cluster.refresh().script())) {
        return Cluster.conflict("the schema has changed");
      }
      if (!explicit) {
        attempt.transaction.validate();
      }
    }
    return failure;
  }

  private Work start(Planner used, Plan plan) {
    contention.onStatement(plan);
    Work open = work;
    if (open == null) {
      open = new Work(cluster, used.h2.codec);
      work = open;
      planning.onBegin();
      contention.protect(open.transaction, used.catalog());
    }
    return open;
  }

  /** Returns a mark that {@link #undoTo} takes. */
  int mark() {
    return work == null ? 0 : work.changeCount();
  }

  void undoTo(int mark) {
    if (work != null) {
      work.undoTo(mark);
    }
  }

  void lose() {
    contention.onLoss(work == null ? Set.of() : work.transaction.tables());
    endWork();
  }

  private void endWork() {
    if (work != null) {
      work.close();
      work = null;
      planning.onEnd();
    }
  }

  void commit() {
    try {
      if (work != null) {
        work.commit();
      }
    } catch (SqlException e) {
      lose();
      throw e;
    } finally {
      rollback();
    }
  }

  void rollback() {
    endWork();
    explicit = false;
    onEnd.run();
    if (!transacting) {
      contention.forget();
    }
  }
}
