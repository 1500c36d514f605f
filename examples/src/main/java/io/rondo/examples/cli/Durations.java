package io.rondo.examples.cli;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as people type them. */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9})([a-z]+)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of("ms", MILLIS, "s", SECONDS, "m", MINUTES, "h", HOURS, "d", DAYS);

  private Durations() {}

  /** Reads a number and a unit, such as {@code 30s}. */
  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(text);
    ChronoUnit unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
    if (unit == null) {
      throw Failure.badInput("'%s' is no length of time, such as 500ms, 30s, 5m, 2h or 7d", text);
    }
    return Duration.of(Long.parseLong(parts.group(1)), unit);
  }
}
