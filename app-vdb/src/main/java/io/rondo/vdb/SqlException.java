package io.rondo.vdb;

import org.jspecify.annotations.Nullable;

/** A statement or a commit failed. Unless the state is {@link #OUTCOME_UNKNOWN}, it did nothing. */
public final class SqlException extends RuntimeException {
  /** The transaction met another, and has been rolled back. */
  public static final String CONFLICT = "40001";

  /** A commit was sent and no answer came. All of it took effect, or will, or none. */
  public static final String OUTCOME_UNKNOWN = "08007";

  /** A range or the catalog has no majority within reach. */
  public static final String UNAVAILABLE = "58000";

  /** H2 could run the statement, but this database does not. */
  public static final String UNSUPPORTED = "0A000";

  /** The statement or its transaction needs more memory than it may have. */
  public static final String OUT_OF_MEMORY = "53200";

  /** A row, a key or the schema is too large. */
  public static final String TOO_LARGE = "54000";

  /** There is no database of this name. */
  public static final String NO_DATABASE = "3D000";

  /** A database that was to be restored has data on running members. */
  public static final String DATABASE_EXISTS = "42P04";

  /**
   * Some part of a database that was to be recovered has no copy on a running member, but backups.
   */
  public static final String NO_RUNNING_COPY = "55000";

  /** The admission rule does not let this node use databases. */
  public static final String NOT_ADMITTED = "28000";

  private static final long serialVersionUID = 1;

  private final String sqlState;
  private final int batchIndex;

  /** Creates the exception with a message that names the cause. */
  public SqlException(String sqlState, String message) {
    this(sqlState, message, -1, null);
  }

  /** Creates the exception for one row of a batch, or for none with -1. */
  public SqlException(String sqlState, String message, int batchIndex, @Nullable Throwable cause) {
    super(message, cause);
    this.sqlState = sqlState;
    this.batchIndex = batchIndex;
  }

  /** Returns the SQLSTATE, which is PostgreSQL's where that differs from H2's. */
  public String sqlState() {
    return sqlState;
  }

  /** Returns the row of a batch that failed, counting from 0, or else -1. */
  public int batchIndex() {
    return batchIndex;
  }

  /** Says whether the transaction may succeed if it is run again from its start. */
  public boolean isRetryable() {
    return sqlState.equals(CONFLICT);
  }
}
