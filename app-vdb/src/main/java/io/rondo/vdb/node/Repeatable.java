package io.rondo.vdb.node;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells whether a query's result rests on the rows and the schema alone. It goes by words, and errs
 * toward no. H2's own test will not do, as it overlooks outer joins' conditions and row limits.
 */
final class Repeatable {
  private static final Pattern VOLATILE =
      Pattern.compile(
          "(?i)@|u&|(rand|random|uuid)\\W*(\\(|/[*/]|--)|\\b(current_|localtime|sys(date|time)|pg_|memory_|disk_space"
              + "|estimated_|db_object_|(now|today|cur(date|time|rval)|getdate|nextval|lastval"
              + "|information_schema|session_id|transaction_id|parsedatetime|to_date|to_timestamp\\w*)\\b)");

  /** A time of day that is turned into a timestamp takes today's date. */
  private static final Pattern TIME = Pattern.compile("(?i)\\btime\\b(?! zone)");

  private static final Pattern VIEW = Pattern.compile("CREATE[A-Z ]* VIEW ");

  private Repeatable() {}

  static boolean isSo(String sql, List<String> schema) {
    return !VOLATILE.matcher(sql).find()
        && !TIME.matcher(sql).find()
        && schema.stream()
            .noneMatch(
                line ->
                    TIME.matcher(line).find()
                        || (VIEW.matcher(line).lookingAt() && VOLATILE.matcher(line).find()));
  }
}
