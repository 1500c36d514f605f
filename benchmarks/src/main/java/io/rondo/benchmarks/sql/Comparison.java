package io.rondo.benchmarks.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts each statement to both databases, prints where they differ, and keeps the score. */
final class Comparison {
  static final List<String> HEADING =
      List.of(
          "",
          "same queries",
          "same updates",
          "both refuse",
          "different",
          "refused",
          "H2 timed out",
          "seconds in H2",
          "in Rondo");
  private static final int MOST_SHOWN = 10;
  private static final String CANCELLED = "57014";

  final List<Connection> both;
  private final String name;
  private final int patienceSeconds;
  private final Multiset<Verdict> score = EnumMultiset.create(Verdict.class);

  private final Stopwatch inH2 = Stopwatch.createUnstarted();
  private final Stopwatch inRondo = Stopwatch.createUnstarted();

  private enum Verdict {
    SAME_ROWS,
    SAME_COUNT,
    BOTH_REFUSE,
    DIFFERENT,
    REFUSED,
    UNJUDGED
  }

  private record Answer(boolean isQuery, List<String> rows, @Nullable SQLException refusal) {
    @Override
    public String toString() {
      return Ascii.truncate(
          refusal != null ? refusal.toString() : rows.size() + " rows " + rows, 400, "...");
    }
  }

  Comparison(String name, Connection h2, Connection rondo, int patienceSeconds) {
    this.name = name;
    this.patienceSeconds = patienceSeconds;
    both = List.of(h2, rondo);
  }

  void ask(String sql, boolean ordered) {
    Answer wanted = answer(both.get(0), sql, ordered, inH2);
    if (wanted.refusal() != null && CANCELLED.equals(wanted.refusal().getSQLState())) {
      score.add(Verdict.UNJUDGED);
      return;
    }
    Answer got = answer(both.get(1), sql, ordered, inRondo);
    Verdict verdict;
    if (got.refusal() != null) {
      verdict = wanted.refusal() != null ? Verdict.BOTH_REFUSE : Verdict.REFUSED;
    } else if (got.equals(wanted)) {
      verdict = got.isQuery() ? Verdict.SAME_ROWS : Verdict.SAME_COUNT;
    } else {
      verdict = Verdict.DIFFERENT;
    }
    score.add(verdict);
    if ((verdict == Verdict.DIFFERENT || verdict == Verdict.REFUSED)
        && score.count(verdict) <= MOST_SHOWN) {
      System.out.printf(
          "%s in %s: %s%n  H2:    %s%n  Rondo: %s%n",
          verdict, name, sql.replaceAll("\\s+", " "), wanted, got);
    }
  }

  private Answer answer(Connection connection, String sql, boolean ordered, Stopwatch watch) {
    watch.start();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(patienceSeconds);
      if (!statement.execute(sql)) {
        return new Answer(false, List.of(Integer.toString(statement.getUpdateCount())), null);
      }
      ResultSet result = statement.getResultSet();
      int width = result.getMetaData().getColumnCount();
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= width; i++) {
          row.add(spell(result.getObject(i)));
        }
        rows.add(row.toString());
      }
      if (!ordered) {
        Collections.sort(rows);
      }
      return new Answer(true, rows, null);
    } catch (SQLException e) {
      return new Answer(false, List.of(), e);
    } finally {
      watch.stop();
    }
  }

  /** The drivers give one number in different classes. Every digit of it must agree. */
  private static String spell(@Nullable Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    }
    return value instanceof String ? "'" + value + "'" : String.valueOf(value);
  }

  int sameQueries() {
    return score.count(Verdict.SAME_ROWS);
  }

  int bothRefused() {
    return score.count(Verdict.BOTH_REFUSE);
  }

  boolean passed() {
    return sameQueries() > 0
        && !score.contains(Verdict.DIFFERENT)
        && !score.contains(Verdict.REFUSED);
  }

  List<String> summary() {
    return Streams.concat(
            Stream.of(name),
            Stream.of(Verdict.values()).map(each -> "" + score.count(each)),
            Stream.of(inH2, inRondo).map(watch -> "" + watch.elapsed().toSeconds()))
        .toList();
  }
}
