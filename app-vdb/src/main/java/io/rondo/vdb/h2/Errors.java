package io.rondo.vdb.h2;

import static org.h2.api.ErrorCode.ADMIN_RIGHTS_REQUIRED;
import static org.h2.api.ErrorCode.AMBIGUOUS_COLUMN_NAME_1;
import static org.h2.api.ErrorCode.CANNOT_DROP_2;
import static org.h2.api.ErrorCode.CHECK_CONSTRAINT_VIOLATED_1;
import static org.h2.api.ErrorCode.COLUMN_COUNT_DOES_NOT_MATCH;
import static org.h2.api.ErrorCode.COLUMN_NOT_FOUND_1;
import static org.h2.api.ErrorCode.CONSTRAINT_NOT_FOUND_1;
import static org.h2.api.ErrorCode.DATA_CONVERSION_ERROR_1;
import static org.h2.api.ErrorCode.DUPLICATE_COLUMN_NAME_1;
import static org.h2.api.ErrorCode.FEATURE_NOT_SUPPORTED_1;
import static org.h2.api.ErrorCode.FUNCTION_NOT_FOUND_1;
import static org.h2.api.ErrorCode.GENERAL_ERROR_1;
import static org.h2.api.ErrorCode.INDEX_ALREADY_EXISTS_1;
import static org.h2.api.ErrorCode.INDEX_NOT_FOUND_1;
import static org.h2.api.ErrorCode.INVALID_USE_OF_AGGREGATE_FUNCTION_1;
import static org.h2.api.ErrorCode.MUST_GROUP_BY_COLUMN_1;
import static org.h2.api.ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1;
import static org.h2.api.ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE_2;
import static org.h2.api.ErrorCode.REFERENTIAL_INTEGRITY_VIOLATED_PARENT_MISSING_1;
import static org.h2.api.ErrorCode.SCALAR_SUBQUERY_CONTAINS_MORE_THAN_ONE_ROW;
import static org.h2.api.ErrorCode.SCHEMA_NOT_FOUND_1;
import static org.h2.api.ErrorCode.SYNTAX_ERROR_1;
import static org.h2.api.ErrorCode.SYNTAX_ERROR_2;
import static org.h2.api.ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS_1;
import static org.h2.api.ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1;
import static org.h2.api.ErrorCode.TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1;
import static org.h2.api.ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2;
import static org.h2.api.ErrorCode.TYPES_ARE_NOT_COMPARABLE_2;
import static org.h2.api.ErrorCode.UNKNOWN_DATA_TYPE_1;
import static org.h2.api.ErrorCode.VIEW_ALREADY_EXISTS_1;
import static org.h2.api.ErrorCode.VIEW_NOT_FOUND_1;

import com.google.common.base.Throwables;
import io.rondo.vdb.SqlException;
import java.sql.SQLException;
import org.h2.jdbc.JdbcException;
import org.h2.message.DbException;

/** Turns H2's failures into ours. */
final class Errors {
  private Errors() {}

  static SqlException unsupported(String what) {
    return new SqlException(SqlException.UNSUPPORTED, "not supported: " + what);
  }

  static LinkageError otherH2(ReflectiveOperationException cause) {
    return new LinkageError("this is not the version of H2 that Rondo was built with", cause);
  }

  static SqlException tooLarge(String message) {
    return new SqlException(SqlException.TOO_LARGE, message);
  }

  static SqlException outOfMemory() {
    return new SqlException(
        SqlException.OUT_OF_MEMORY,
        "the statement was stopped, as it would fill more than 70% of the heap of "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MiB; sort, group or change fewer rows at once");
  }

  static SqlException translate(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof SqlException ours) {
        return ours;
      } else if (cause instanceof OutOfMemoryError) {
        return outOfMemory();
      } else if (cause instanceof StackOverflowError) {
        return new SqlException("54001", "the statement is nested too deeply");
      }
    }
    DbException e = DbException.convert(failure);
    SQLException sql = e.getSQLException();
    String message =
        e.getErrorCode() == ADMIN_RIGHTS_REQUIRED
            ? "SQL may not run code, touch files or administer a node"
            : ((JdbcException) sql).getOriginalMessage();
    return new SqlException(stateOf(sql), message, -1, e);
  }

  private static String stateOf(SQLException e) {
    return switch (e.getErrorCode()) {
      case SYNTAX_ERROR_1, SYNTAX_ERROR_2, COLUMN_COUNT_DOES_NOT_MATCH -> "42601";
      case TABLE_OR_VIEW_NOT_FOUND_1,
          TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2,
          TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1,
          VIEW_NOT_FOUND_1 ->
          "42P01";
      case TABLE_OR_VIEW_ALREADY_EXISTS_1, VIEW_ALREADY_EXISTS_1, INDEX_ALREADY_EXISTS_1 -> "42P07";
      case COLUMN_NOT_FOUND_1 -> "42703";
      case DUPLICATE_COLUMN_NAME_1 -> "42701";
      case AMBIGUOUS_COLUMN_NAME_1 -> "42702";
      case INDEX_NOT_FOUND_1, CONSTRAINT_NOT_FOUND_1, UNKNOWN_DATA_TYPE_1 -> "42704";
      case FUNCTION_NOT_FOUND_1 -> "42883";
      case MUST_GROUP_BY_COLUMN_1, INVALID_USE_OF_AGGREGATE_FUNCTION_1 -> "42803";
      case TYPES_ARE_NOT_COMPARABLE_2 -> "42804";
      case SCHEMA_NOT_FOUND_1 -> "3F000";
      case ADMIN_RIGHTS_REQUIRED, NOT_ENOUGH_RIGHTS_FOR_1 -> "42501";
      case CHECK_CONSTRAINT_VIOLATED_1 -> "23514";
      case REFERENTIAL_INTEGRITY_VIOLATED_PARENT_MISSING_1 -> "23503";
      case DATA_CONVERSION_ERROR_1 -> "22P02";
      case NUMERIC_VALUE_OUT_OF_RANGE_2 -> "22003";
      case SCALAR_SUBQUERY_CONTAINS_MORE_THAN_ONE_ROW -> "21000";
      case CANNOT_DROP_2 -> "2BP01";
      case FEATURE_NOT_SUPPORTED_1 -> SqlException.UNSUPPORTED;
      case GENERAL_ERROR_1 -> "XX000";
      default -> e.getSQLState().startsWith("9") ? "42000" : e.getSQLState();
    };
  }
}
