package io.rondo.vdb.range;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Some of H2's functions follow the JVM's locale, and cannot be told another. So a request that may
 * use one names its caller's, and a node that has another leaves the work to the caller.
 */
public final class Locales {
  /** The words of those functions, as H2 itself writes them. */
  private static final Pattern FOLLOWERS =
      Pattern.compile("UPPER|LOWER|WEEK|DATETIME|(?i:TO_(CHAR|DATE|TIMESTAMP))");

  private Locales() {}

  /** Names this JVM's locale. */
  public static String own() {
    return Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT);
  }

  /** Returns the locale that SQL which H2 has written depends on, or nothing. */
  public static String neededBy(String sql) {
    return FOLLOWERS.matcher(sql).find() ? own() : "";
  }

  /** Says whether this JVM gives the answers of a caller that named this locale, or none. */
  public static boolean suits(String needed) {
    return needed.isEmpty() || needed.equals(own());
  }
}
