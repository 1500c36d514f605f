package io.rondo.vdb.pg;

import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.pg.Plan.Kind;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's transaction rules over a session. The statements of one batch (a query string, or
 * all up to a Sync) are one transaction. In a block, after an error, only a rollback is taken.
 */
final class Conversation {
  private final Wire wire;
  private final Session session;
  private final Settings settings;
  private final Planner planner;
  private boolean inBlock;
  private boolean failed;

  Conversation(Wire wire, Session session, Settings settings, Catalog catalog) {
    this.wire = wire;
    this.session = session;
    this.settings = settings;
    planner = new Planner(wire, session, settings, catalog);
  }

  Plan plan(String sql) {
    return planner.plan(sql);
  }

  /** Returns the status that ReadyForQuery carries. */
  char status() {
    return failed ? 'E' : inBlock ? 'T' : 'I';
  }

  void checkMayRun(Kind kind) {
    if (failed && kind != Kind.COMMIT && kind != Kind.ROLLBACK && kind != Kind.ROLLBACK_TO) {
      throw new SqlException(
          "25P02",
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /** Runs a statement. If {@code vet} refuses the rows of a write, that is not committed. */
  Result run(Plan plan, @Nullable Object[] arguments, boolean lastOfBatch, Consumer<Result> vet) {
    Kind kind = plan.kind();
    switch (kind) {
      case BEGIN -> inBlock = true;
      case COMMIT, ROLLBACK -> {
        return end(kind == Kind.COMMIT && !failed);
      }
      case SAVEPOINT, ROLLBACK_TO -> {
        if (!inBlock) {
          throw new SqlException("25P01", "savepoints can only be used in transaction blocks");
        }
        if (kind == Kind.SAVEPOINT) {
          session.begin();
        } else if (!session.inTransaction()) {
          throw new SqlException("3B001", "the transaction has ended, and its savepoints with it");
        }
      }
      case SCHEMA -> {
        if (inBlock) {
          wire.report('N', "WARNING", "25001", "a change of schema commits the transaction so far");
        }
      }
      case DATA, RETURNING, COPY -> {
        if (inBlock || !lastOfBatch || kind == Kind.COPY) {
          session.begin();
        }
      }
      case LOCAL -> {}
    }
    if (kind == Kind.RETURNING && !session.inTransaction()) {
      return session.transact(same -> vetted(plan.action().apply(arguments), vet));
    }
    Result result = plan.action().apply(arguments);
    failed = false;
    return result;
  }

  private static Result vetted(Result result, Consumer<Result> vet) {
    try {
      vet.accept(result);
      return result;
    } catch (SqlException e) {
      result.close();
      throw e;
    }
  }

  private Result end(boolean commit) {
    inBlock = false;
    failed = false;
    settings.endTransaction();
    if (commit) {
      session.commit();
    } else {
      session.rollback();
    }
    return Rows.none(commit ? "COMMIT" : "ROLLBACK", 0);
  }

  void finishBatch() {
    if (!inBlock) {
      settings.endTransaction();
      session.commit();
    }
  }

  void fail() {
    failed = inBlock;
    if (!inBlock) {
      settings.endTransaction();
      session.rollback();
    }
  }
}
