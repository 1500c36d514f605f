package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.Node;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Many rows on three members with heaps of 1 GB. Run it with such a heap too. */
@EnabledIfSystemProperty(
    named = "rondo.rows",
    matches = "\\d+",
    disabledReason = "it takes minutes")
class ScaleTest {
  private static final int STEP = 20_000;

  private final long start = System.nanoTime();

  private void report(String what) {
    System.out.printf("%4d s  %s%n", Duration.ofNanos(System.nanoTime() - start).toSeconds(), what);
  }

  @Test
  void rowsLoadAreQueriedAndDoNotSwellTheDisk(@TempDir Path folder) throws IOException {
    long rows = Long.getLong("rondo.rows");
    List<String> addresses = Member.plan(folder);
    List<Process> members = new ArrayList<>();
    try {
      for (int i = 0; i < 3; i++) {
        members.add(Member.spawn(folder, addresses, i));
      }
      for (Process member : members) {
        Member.await(member);
      }
      try (Node client =
              Member.builder(folder, addresses).client().timeout(Duration.ofMinutes(10)).start();
          Database db = Databases.create(client, "scale");
          Session sql = db.session()) {
        sql.execute("CREATE TABLE t(id BIGINT PRIMARY KEY, g INT, n INT, s VARCHAR)");
        inSteps(
            sql,
            rows,
            "INSERT INTO t SELECT x, MOD(x, 100), 0, CAST(RANDOM_UUID() AS VARCHAR) FROM SYSTEM_RANGE(?, ?) r(x)");
        report("loaded into " + db.ranges("t").size() + " ranges");
        assertThat(sql.query("SELECT g, COUNT(*) FROM t GROUP BY g"))
            .hasSize(100)
            .allMatch(row -> row.get(1).equals(rows / 100));
        report("grouped");
        try (Result all = sql.execute("SELECT * FROM t")) {
          long id = 0;
          while (all.next()) {
            assertThat(all.get(0)).isEqualTo(++id);
          }
          assertThat(id).isEqualTo(rows);
        }
        report("streamed");
        assertThatThrownBy(
                () ->
                    sql.execute(
                        "SELECT REPEAT(a.s, 10) || b.x FROM t a, SYSTEM_RANGE(1, 1000) b(x) ORDER BY 1"))
            .isInstanceOfSatisfying(
                SqlException.class,
                e -> assertThat(e.sqlState()).isEqualTo(SqlException.OUT_OF_MEMORY));
        report("a sort that was too large failed");
        for (long round = 1; round <= 5; round++) {
          inSteps(sql, rows, "UPDATE t SET n = n + 1 WHERE id BETWEEN ? AND ?");
          long live = db.ranges("t").stream().mapToLong(RangeInfo::bytes).sum();
          long disk =
              IntStream.range(0, 3)
                  .mapToLong(i -> sizeOf(folder.resolve("" + i).toFile()))
                  .max()
                  .orElseThrow();
          report(
              "update %d: %d MB live, %d MB on the fullest disk"
                  .formatted(round, live >> 20, disk >> 20));
          assertThat(round < 5 || disk < 3 * live)
              .as("the disk is within 3 times the live data")
              .isTrue();
        }
        report("updated, in " + db.ranges("t").size() + " ranges");
        assertThat(db.ranges("t"))
            .as("splits keep up with a bulk load")
            .allMatch(range -> range.bytes() < 64 << 20);
        assertThat(sql.query("SELECT SUM(n) FROM t")).containsExactly(List.of(5 * rows));
        assertThat(members).allMatch(Process::isAlive);
      }
    } finally {
      members.forEach(member -> member.destroyForcibly().onExit().join());
    }
  }

  private static void inSteps(Session sql, long rows, String statement) {
    for (long first = 1; first <= rows; first += STEP) {
      sql.execute(statement, first, Math.min(rows, first + STEP - 1));
    }
  }

  private static long sizeOf(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(ScaleTest::sizeOf).sum();
  }
}
