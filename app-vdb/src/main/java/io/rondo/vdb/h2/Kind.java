package io.rondo.vdb.h2;

import static org.h2.command.CommandInterface.ALTER_INDEX_RENAME;
import static org.h2.command.CommandInterface.ALTER_SCHEMA_RENAME;
import static org.h2.command.CommandInterface.ALTER_SEQUENCE;
import static org.h2.command.CommandInterface.ALTER_TABLE_ADD_COLUMN;
import static org.h2.command.CommandInterface.ALTER_TABLE_ADD_CONSTRAINT_CHECK;
import static org.h2.command.CommandInterface.ALTER_TABLE_ADD_CONSTRAINT_PRIMARY_KEY;
import static org.h2.command.CommandInterface.ALTER_TABLE_ADD_CONSTRAINT_REFERENTIAL;
import static org.h2.command.CommandInterface.ALTER_TABLE_ADD_CONSTRAINT_UNIQUE;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_CHANGE_TYPE;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_DEFAULT;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_DEFAULT_ON_NULL;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_DROP_EXPRESSION;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_DROP_IDENTITY;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_DROP_NOT_NULL;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_NOT_NULL;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_ON_UPDATE;
import static org.h2.command.CommandInterface.ALTER_TABLE_ALTER_COLUMN_RENAME;
import static org.h2.command.CommandInterface.ALTER_TABLE_DROP_COLUMN;
import static org.h2.command.CommandInterface.ALTER_TABLE_DROP_CONSTRAINT;
import static org.h2.command.CommandInterface.ALTER_TABLE_RENAME;
import static org.h2.command.CommandInterface.ALTER_TABLE_RENAME_CONSTRAINT;
import static org.h2.command.CommandInterface.ALTER_VIEW;
import static org.h2.command.CommandInterface.ANALYZE;
import static org.h2.command.CommandInterface.BEGIN;
import static org.h2.command.CommandInterface.CALL;
import static org.h2.command.CommandInterface.COMMENT;
import static org.h2.command.CommandInterface.COMMIT;
import static org.h2.command.CommandInterface.CREATE_DOMAIN;
import static org.h2.command.CommandInterface.CREATE_INDEX;
import static org.h2.command.CommandInterface.CREATE_SCHEMA;
import static org.h2.command.CommandInterface.CREATE_TABLE;
import static org.h2.command.CommandInterface.CREATE_VIEW;
import static org.h2.command.CommandInterface.DELETE;
import static org.h2.command.CommandInterface.DROP_DOMAIN;
import static org.h2.command.CommandInterface.DROP_INDEX;
import static org.h2.command.CommandInterface.DROP_SCHEMA;
import static org.h2.command.CommandInterface.DROP_TABLE;
import static org.h2.command.CommandInterface.DROP_VIEW;
import static org.h2.command.CommandInterface.EXPLAIN;
import static org.h2.command.CommandInterface.EXPLAIN_ANALYZE;
import static org.h2.command.CommandInterface.INSERT;
import static org.h2.command.CommandInterface.MERGE;
import static org.h2.command.CommandInterface.NO_OPERATION;
import static org.h2.command.CommandInterface.ROLLBACK;
import static org.h2.command.CommandInterface.ROLLBACK_TO_SAVEPOINT;
import static org.h2.command.CommandInterface.SAVEPOINT;
import static org.h2.command.CommandInterface.SELECT;
import static org.h2.command.CommandInterface.TRUNCATE_TABLE;
import static org.h2.command.CommandInterface.UPDATE;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.h2.command.Prepared;
import org.h2.util.StringUtils;

/** The statements that may be run. Whatever is not listed here is refused. */
enum Kind {
  QUERY,
  CHANGE,
  DEFINITION,
  CONTROL;

  static Kind of(Prepared statement) {
    return switch (statement.getType()) {
      case SELECT, CALL, EXPLAIN, EXPLAIN_ANALYZE -> QUERY;
      case INSERT, UPDATE, DELETE, MERGE -> CHANGE;
      case BEGIN, COMMIT, ROLLBACK, SAVEPOINT, ROLLBACK_TO_SAVEPOINT, NO_OPERATION, ANALYZE ->
          CONTROL;
      case CREATE_TABLE,
          DROP_TABLE,
          TRUNCATE_TABLE,
          CREATE_INDEX,
          DROP_INDEX,
          ALTER_INDEX_RENAME,
          CREATE_VIEW,
          ALTER_VIEW,
          DROP_VIEW,
          CREATE_SCHEMA,
          ALTER_SCHEMA_RENAME,
          DROP_SCHEMA,
          CREATE_DOMAIN,
          DROP_DOMAIN,
          COMMENT,
          ALTER_SEQUENCE,
          ALTER_TABLE_RENAME,
          ALTER_TABLE_ADD_COLUMN,
          ALTER_TABLE_DROP_COLUMN,
          ALTER_TABLE_ADD_CONSTRAINT_CHECK,
          ALTER_TABLE_ADD_CONSTRAINT_UNIQUE,
          ALTER_TABLE_ADD_CONSTRAINT_REFERENTIAL,
          ALTER_TABLE_ADD_CONSTRAINT_PRIMARY_KEY,
          ALTER_TABLE_DROP_CONSTRAINT,
          ALTER_TABLE_RENAME_CONSTRAINT,
          ALTER_TABLE_ALTER_COLUMN_NOT_NULL,
          ALTER_TABLE_ALTER_COLUMN_DROP_NOT_NULL,
          ALTER_TABLE_ALTER_COLUMN_DEFAULT,
          ALTER_TABLE_ALTER_COLUMN_CHANGE_TYPE,
          ALTER_TABLE_ALTER_COLUMN_RENAME,
          ALTER_TABLE_ALTER_COLUMN_ON_UPDATE,
          ALTER_TABLE_ALTER_COLUMN_DROP_EXPRESSION,
          ALTER_TABLE_ALTER_COLUMN_DROP_IDENTITY,
          ALTER_TABLE_ALTER_COLUMN_DEFAULT_ON_NULL ->
          DEFINITION;
      default -> throw Errors.unsupported(nameOf(statement));
    };
  }

  /** Returns the words that name what a statement does. */
  static String nameOf(Prepared statement) {
    return switch (statement.getType()) {
      case SELECT, CALL -> "SELECT";
      case EXPLAIN, EXPLAIN_ANALYZE -> "EXPLAIN";
      case INSERT -> "INSERT";
      case UPDATE -> "UPDATE";
      case DELETE -> "DELETE";
      case MERGE -> "MERGE";
      case BEGIN -> "BEGIN";
      case COMMIT -> "COMMIT";
      case ROLLBACK, ROLLBACK_TO_SAVEPOINT -> "ROLLBACK";
      case CREATE_TABLE -> "CREATE TABLE";
      case CREATE_INDEX -> "CREATE INDEX";
      case CREATE_VIEW -> "CREATE VIEW";
      case TRUNCATE_TABLE -> "TRUNCATE TABLE";
      default -> firstWords(statement);
    };
  }

  private static String firstWords(Prepared statement) {
    List<String> words = wordsOf(statement);
    boolean two = words.size() > 1 && Set.of("CREATE", "ALTER", "DROP").contains(words.get(0));
    return String.join(" ", words.subList(0, Math.min(words.size(), two ? 2 : 1)));
  }

  /** As {@link #wordsOf}, with each name out of its quotes. */
  static List<String> namesOf(Prepared statement) {
    return wordsOf(statement).stream().map(Kind::unquoted).toList();
  }

  private static String unquoted(String word) {
    boolean escaped = word.startsWith("U&\"");
    if (!escaped && !word.startsWith("\"")) {
      return word;
    }
    String name = word.substring(word.indexOf('"') + 1, word.length() - 1).replace("\"\"", "\"");
    return escaped ? StringUtils.decodeUnicodeStringSQL(name, '\\').toUpperCase(Locale.ROOT) : name;
  }

  /** Returns a statement's tokens in upper case. */
  static List<String> wordsOf(Prepared statement) {
    return statement.getSQLTokens().stream()
        .limit(statement.getSQLTokens().size() - 1L) // The last stands for the end.
        .map(token -> token.toString().toUpperCase(Locale.ROOT))
        .toList();
  }
}
