package io.rondo.vdb.pg;

import com.google.common.base.Ascii;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.Statement;
import io.rondo.vdb.pg.Plan.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells by its first words who answers a statement. What is PostgreSQL's own is answered here or
 * respelled, and all else goes to the database as it is.
 */
final class Planner {
  private static final Pattern FIRST_WORD = Pattern.compile("[(\\s]*+([a-z]*+)");
  private static final Pattern BEGIN =
      Pattern.compile(
          "(?:begin(?:\\s+(?:work|transaction))?|start\\s+transaction)" + Settings.MODES);
  private static final Pattern END = Pattern.compile("[a-z]+(?:\\s+(?:work|transaction))?");
  private static final Pattern SAVEPOINT_NAME = Pattern.compile("\\s(\"#+\"|[\\w$]+)$");
  private static final Pattern TO = Pattern.compile("\\sto\\s");
  private static final Pattern RETURNING = Pattern.compile("(?<![\\w$.])returning(?![\\w$])");
  private static final Pattern WRITES =
      Pattern.compile(
          "(?:[()]|\\banalyze\\b)\\s*+(?:(?:insert|merge)\\s+into|(?:update|delete)[\\s\"`])");
  private static final Pattern FILL_FACTOR =
      Pattern.compile("\\bwith\\s*\\(\\s*fillfactor\\s*=\\s*\\d+\\s*\\)$");
  private static final Pattern TRUNCATE = Pattern.compile("truncate(?:\\s+table\\b)?");

  private final Wire wire;
  private final Session session;
  private final Settings settings;
  private final Catalog catalog;

  Planner(Wire wire, Session session, Settings settings, Catalog catalog) {
    this.wire = wire;
    this.session = session;
    this.settings = settings;
    this.catalog = catalog;
  }

  Plan plan(String sql) {
    if (sql.isEmpty()) {
      return nothing(sql, Kind.LOCAL, "");
    }
    String mask = Script.mask(sql);
    Matcher first = FIRST_WORD.matcher(mask);
    String word = first.lookingAt() ? first.group(1) : "";
    return switch (word) {
      case "begin", "start" -> {
        checkForm(BEGIN, mask);
        yield Plan.doing(sql, Kind.BEGIN, "BEGIN", () -> settings.applyModes(mask));
      }
      case "commit", "end" -> {
        checkForm(END, mask);
        yield nothing(sql, Kind.COMMIT, "COMMIT");
      }
      case "rollback", "abort" -> {
        if (TO.matcher(mask).find()) {
          yield savepoint(sql, mask, Kind.ROLLBACK_TO, "ROLLBACK", "ROLLBACK TO SAVEPOINT");
        }
        checkForm(END, mask);
        yield nothing(sql, Kind.ROLLBACK, "ROLLBACK");
      }
      case "savepoint" -> savepoint(sql, mask, Kind.SAVEPOINT, "SAVEPOINT", "SAVEPOINT");
      case "release" -> nothing(sql, Kind.SAVEPOINT, "RELEASE");
      // Ranges drop dead rows by themselves.
      case "vacuum", "analyze" -> nothing(sql, Kind.LOCAL, Ascii.toUpperCase(word));
      case "set", "reset", "show", "discard", "deallocate" -> settings.plan(sql, word);
      case "copy" -> new Copy(wire, session, sql, mask).plan(settings::checkWritable);
      case "truncate" -> truncate(sql, mask);
      case "create", "alter", "drop", "comment" -> {
        Matcher storage = FILL_FACTOR.matcher(mask);
        String plain = storage.find() ? sql.substring(0, storage.start()) : sql;
        yield writing(Plan.of(plain, Kind.SCHEMA, null, session));
      }
      case "insert", "update", "delete", "merge" -> writing(change(sql, mask, word));
      default -> {
        if ((word.equals("select") || word.equals("with")) && CatalogDialect.asksCatalog(mask)) {
          yield catalog.plan(sql);
        }
        Plan query = Plan.of(sql, Kind.DATA, null, session);
        yield writes(mask) ? writing(query) : query;
      }
    };
  }

  /** Says whether a query has a change inside it, as a delta table does. */
  static boolean writes(String mask) {
    return WRITES.matcher(mask).find();
  }

  private static Plan nothing(String sql, Kind kind, String command) {
    return Plan.doing(sql, kind, command, () -> {});
  }

  private static void checkForm(Pattern form, String mask) {
    if (!form.matcher(mask).matches()) {
      throw new SqlException(SqlException.UNSUPPORTED, "this form is not supported: " + mask);
    }
  }

  private Plan savepoint(String sql, String mask, Kind kind, String command, String spelling) {
    Matcher name = SAVEPOINT_NAME.matcher(mask);
    if (!name.find()) {
      throw new SqlException("42601", "the savepoint has no name");
    }
    String respelled = spelling + sql.substring(name.start());
    return Plan.doing(sql, kind, command, () -> session.execute(respelled).close());
  }

  /** H2 takes one table at a time. */
  private Plan truncate(String sql, String mask) {
    Matcher start = TRUNCATE.matcher(mask);
    List<Statement> each = new ArrayList<>();
    for (int from = start.lookingAt() ? start.end() : 0; from <= mask.length(); ) {
      int comma = mask.indexOf(',', from);
      int to = comma < 0 ? mask.length() : comma;
      each.add(session.prepare("TRUNCATE TABLE " + sql.substring(from, to)));
      from = to + 1;
    }
    return writing(
        Plan.doing(
            sql, Kind.SCHEMA, "TRUNCATE TABLE", () -> each.forEach(one -> one.execute().close())));
  }

  /** {@code RETURNING} is the standard's delta table. */
  private Plan change(String sql, String mask, String word) {
    Matcher returning = RETURNING.matcher(mask);
    String respelled =
        mask.contains("returning") && returning.find()
            ? "SELECT %s FROM %s TABLE (%s\n)"
                .formatted(
                    sql.substring(returning.end()),
                    word.equals("delete") ? "OLD" : "FINAL",
                    sql.substring(0, returning.start()))
            : sql;
    return Plan.of(respelled, Kind.DATA, Ascii.toUpperCase(word), session);
  }

  private Plan writing(Plan plan) {
    return new Plan(
        plan.sql(),
        plan.kind() == Kind.DATA && !plan.columns().isEmpty() ? Kind.RETURNING : plan.kind(),
        plan.label(),
        plan.parameters(),
        plan.shape(),
        arguments -> {
          settings.checkWritable();
          return plan.action().apply(arguments);
        });
  }
}
