package io.rondo.vdb.pg;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells for H2 what {@code psql} and the JDBC driver ask of {@code pg_catalog}. */
final class CatalogDialect {
  private static final Pattern CATALOG =
      Pattern.compile(
          "\\bpg_catalog\\.|\\b(?:from|join)\\s+pg_(?:class|namespace|attribute|index|type|database"
              + "|tables|settings|constraint)\\b");
  private static final Pattern SERVER_FACT =
      Pattern.compile("select\\s+(?:version|current_database)\\(\\)");

  /** Features that no table has here. {@code psql} asks after each, in SQL that H2 cannot read. */
  private static final Pattern ABSENT =
      Pattern.compile("\\bpg_(?:policy|statistic_ext|publication|inherits|trigger|rewrite)\\b");

  /** Stands for quoted text while the rules run, so that they leave it alone. */
  private static final Pattern HELD = Pattern.compile("'(\\d+)'");

  /** Text in any kind of quotes, as a mask shows it. */
  private static final Pattern STRING = Pattern.compile("(?:'#*+'?)++|\"#*+\"?|`#*+`?|#++");

  private static final String ARGUMENTS = "\\((?:[^()]++|\\([^()]*+\\))*+\\)";

  private record Rule(Pattern from, String to) {
    Rule(String from, String to) {
      this(Pattern.compile("(?i)" + from), to);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("\\bpg_catalog\\.", ""),
          new Rule("operator\\(([^)]+)\\)", "$1"),
          new Rule("collate (?:default|'\\d+')", ""),
          new Rule("\\be(?=')", ""),
          new Rule("array_to_string\\(c\\.reloptions.*?\\), '\\d+'\\)", "NULL"),
          new Rule("('\\d+')::regclass", "(SELECT MIN(oid) FROM pg_class WHERE relname = $1)"),
          new Rule("::(?:regtype|regclass|name|oid)\\b", ""),
          new Rule("^select\\s+(version|current_database)\\(\\)$", "$0 AS $1"),
          new Rule("\\bversion\\(\\)", "\\$\\$PostgreSQL " + Settings.VERSION + " (Rondo)\\$\\$"),
          new Rule("current_database\\(\\)", "(SELECT datname FROM pg_database)"),
          new Rule("pg_get_userbyid" + ARGUMENTS, "\\$\\$" + PgServer.USER + "\\$\\$"),
          new Rule("pg_encoding_to_char" + ARGUMENTS, "\\$\\$UTF8\\$\\$"),
          new Rule(
              "pg_table_is_visible\\(([\\w.]+)\\)",
              "($1 IN (SELECT oid FROM pg_class WHERE relnamespace = 2200))"),
          new Rule("format_type\\((\\w+)\\.atttypid,\\s*\\w+\\.atttypmod\\)", "$1.spelling"),
          new Rule("pg_get_expr\\(([\\w.]+)[^()]*\\)", "$1"),
          new Rule(
              "pg_get_(?:index|constraint)def\\((\\w+)\\.\\w+(?:, 0)?(?:, true)?\\)",
              "$1.definition"),
          new Rule(
              "(?:(?:obj|col|shobj)_description|pg_size_pretty|array_to_string)" + ARGUMENTS,
              "CAST(NULL AS VARCHAR)"),
          new Rule("\\(information_schema\\._pg_expandarray\\((\\w+)\\.\\w+\\)\\)\\.n", "$1.n"),
          new Rule(
              "(?s)information_schema\\._pg_expandarray\\((\\w+)\\.\\w+\\)(.*?\\bpg_\\w+) \\1\\b",
              "$1.x$2_keys $1"),
          new Rule("\\((\\w+\\.keys)\\)\\.x", "$1"));

  private CatalogDialect() {}

  static boolean asksCatalog(String mask) {
    return (mask.contains("pg_") && CATALOG.matcher(mask).find())
        || SERVER_FACT.matcher(mask).matches();
  }

  static String respell(String sql) {
    String mask = Script.mask(sql);
    if (ABSENT.matcher(mask).find() && !mask.contains("lateral")) {
      return "SELECT NULL WHERE FALSE";
    }
    List<String> strings = new ArrayList<>();
    StringBuilder held = new StringBuilder();
    int from = 0;
    for (Matcher string = STRING.matcher(mask); string.find(); from = string.end()) {
      held.append(mask, from, string.start()).append('\'').append(strings.size()).append('\'');
      strings.add(sql.substring(string.start(), string.end()));
    }
    String text = held.append(mask, from, mask.length()).toString();
    for (Rule rule : RULES) {
      text = rule.from().matcher(text).replaceAll(rule.to());
    }
    return HELD.matcher(text)
        .replaceAll(each -> Matcher.quoteReplacement(strings.get(Integer.parseInt(each.group(1)))));
  }
}
