package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a database over many nodes has to get right. */
class RangesTest {
  private static final String FILL =
      "INSERT INTO t SELECT x, MOD(x, 10), REPEAT('x', 100) FROM SYSTEM_RANGE(1, 3000) r(x)";

  private final Simulation sim = Simulation.of(1, Chord.routing(), 3);

  private Database start(Hosting hosting, int ranges) {
    sim.nodes().forEach(node -> Databases.host(node, hosting));
    Database db = Databases.create(sim.addClient(), "db", ranges);
    db.session().execute("CREATE TABLE t(id INT PRIMARY KEY, g INT, s VARCHAR)");
    return db;
  }

  private static void fails(String state, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.sqlState()).as("%s", e).isEqualTo(state));
  }

  private long bytesOf(Runnable action) {
    long before = sim.traffic().bytes();
    action.run();
    return sim.traffic().bytes() - before;
  }

  @Test
  void rangesSplitWithSizeMoveToSpareCapacityAndMergeWhenSmall() {
    Hosting hosting = Twins.BY_HAND.splitPast(100_000, 1_000_000).capacity(10 << 20);
    Database db = start(hosting, 1);
    Session sql = db.session();
    sql.execute(FILL);
    db.balance();
    assertThat(db.ranges("t")).hasSizeGreaterThan(3).allMatch(range -> range.bytes() < 100_000);

    Node roomy = sim.add();
    Databases.host(roomy, hosting.capacity(1 << 30));
    roomy.ready().join();
    IntStream.range(0, 3).forEach(round -> db.balance());
    assertThat(db.ranges("t"))
        .filteredOn(range -> range.voters().contains(roomy.self()))
        .hasSize(3);
    assertThat(sql.execute("DELETE FROM t WHERE id > 10").count()).isEqualTo(2990);

    IntStream.range(0, 3).forEach(round -> db.balance());
    assertThat(db.ranges("t")).singleElement().matches(range -> range.rows() == 10);
  }

  @Test
  void aBusyRangeSplits() {
    Database db = start(Twins.BY_HAND.splitPast(1 << 30, 50), 1);
    Session sql = db.session();
    db.balance();
    IntStream.range(0, 60).forEach(id -> sql.execute("INSERT INTO t(id) VALUES (?)", id));
    db.balance();
    db.balance();
    assertThat(db.ranges("t")).hasSize(2);
  }

  @Test
  void rangesDoTheWorkAndAKeyTakesOneRoundTrip() {
    Session sql = start(Twins.BY_HAND, 4).session();
    sql.execute(FILL);
    sim.advance(Duration.ofSeconds(1));
    assertThat(bytesOf(() -> sql.query("SELECT * FROM t"))).isGreaterThan(300_000);
    for (String query :
        List.of(
            "SELECT g, COUNT(*), AVG(id), MAX(s) FROM t WHERE id + g > 5 GROUP BY g HAVING SUM(id) > 0",
            "SELECT id FROM t ORDER BY g DESC, id LIMIT 5",
            "SELECT * FROM t WHERE g = 3 AND MOD(id, 100) = 3",
            "UPDATE t SET g = 0 WHERE id + 0 = 7")) {
      assertThat(bytesOf(() -> sql.execute(query))).as(query).isLessThan(20_000);
    }
    sim.advance(Duration.ofSeconds(1));
    sim.delay(Duration.ofMillis(10), Duration.ofMillis(10));
    Duration before = sim.elapsed();
    sql.query("SELECT * FROM t WHERE id = ?", 7);
    sql.execute("INSERT INTO t(id) VALUES (?)", -1);
    // Each is a round trip to the leader, and one from there to a follower.
    assertThat(sim.elapsed().minus(before)).isLessThan(Duration.ofMillis(90));
    assertThat(sql.query("EXPLAIN SELECT * FROM t WHERE id = 7").toString())
        .contains("1 of 4 ranges");
    assertThat(sql.query("EXPLAIN SELECT COUNT(*) FROM t WHERE g = 7").toString())
        .contains("4 of 4 ranges", "each range runs");
  }

  @Test
  void neitherResultsNorSchemasAreEverStale() {
    Session one = start(Twins.BY_HAND, 2).session();
    Database db = Databases.open(sim.node(1), "db");
    Session two = db.session();
    one.execute("CREATE VIEW v AS SELECT COUNT(*) n FROM t");
    for (long count = 0; count < 3; count++) {
      assertThat(two.query("SELECT COUNT(*) FROM t")).containsExactly(List.of(count));
      assertThat(two.query("SELECT n FROM v")).containsExactly(List.of(count));
      one.execute("INSERT INTO t(id) VALUES (?)", count);
    }
    one.execute("CREATE OR REPLACE VIEW v AS SELECT MAX(id) n FROM t");
    assertThat(two.query("SELECT n FROM v")).containsExactly(List.of(2));
    one.execute("ALTER TABLE t ADD CHECK (id < 10)");
    fails("23514", () -> two.execute("INSERT INTO t(id) VALUES (10)"));
    one.execute("DROP TABLE t CASCADE");
    fails("42P01", () -> two.query("SELECT * FROM t WHERE id = 1"));
    db.drop();
    fails(SqlException.NO_DATABASE, () -> Databases.open(sim.node(2), "db"));
  }

  @Test
  void writeSkewAndPhantomsAreRefused() {
    Database db = start(Twins.BY_HAND, 4);
    List<Session> both = List.of(db.session(), db.session());
    both.get(0).execute("CREATE INDEX ON t(g)");
    for (Session sql : both) {
      sql.begin();
      assertThat(sql.query("SELECT id FROM t WHERE g = 1")).isEmpty();
      sql.execute("INSERT INTO t(id, g) VALUES (?, 1)", both.indexOf(sql));
    }
    both.get(0).commit();
    fails(SqlException.CONFLICT, both.get(1)::commit);
    assertThat(both.get(1).query("SELECT id FROM t")).containsExactly(List.of(0));
  }

  @Test
  void aBatchIsAllOrNothingAndNamesItsBadRow() {
    Session sql = start(Twins.BY_HAND, 4).session();
    sql.execute("INSERT INTO t(id) VALUES (70)");
    List<Object[]> rows = IntStream.range(0, 100).mapToObj(id -> new Object[] {"" + id}).toList();
    assertThatThrownBy(() -> sql.prepare("INSERT INTO t(id) VALUES ($1)").executeBatch(rows))
        .isInstanceOfSatisfying(SqlException.class, e -> assertThat(e.batchIndex()).isEqualTo(70));
    assertThat(sql.query("SELECT id FROM t")).hasSize(1);
    fails(
        SqlException.TOO_LARGE,
        () -> sql.execute("INSERT INTO t VALUES (1, 1, REPEAT('x', 2000000))"));
    assertThat(sql.query("SELECT x, REPEAT('y', 1000) FROM SYSTEM_RANGE(1, 9000) r(x)"))
        .as("a result that goes through a file")
        .hasSize(9000)
        .last()
        .isEqualTo(List.of(9000L, "y".repeat(1000)));
  }

  @Test
  void sqlRunsNoCodeAndTouchesNoFile(@TempDir Path folder) throws IOException {
    Session sql = start(Twins.BY_HAND, 1).session();
    String file = "'" + Files.writeString(folder.resolve("in.csv"), "a\n1\n") + "'";
    String out = "'" + folder.resolve("out") + "'";
    sql.execute("INSERT INTO t(id) VALUES (1)");
    for (String denied :
        List.of(
            "SELECT FILE_READ(%1$s)",
            "SELECT * FROM CSVREAD(%1$s)",
            "CALL CSVWRITE(%2$s, 'SELECT 1')",
            "SELECT COUNT(*) FROM t WHERE FILE_WRITE(X'00', %2$s) > 0",
            "CREATE TABLE u AS SELECT FILE_READ(%1$s) f",
            // H2 works out the pattern of a LIKE as it plans, before it makes the table.
            "CREATE TABLE u AS SELECT id FROM t WHERE s LIKE 'a' || FILE_WRITE(X'00', %2$s)",
            "CREATE TABLE u AS SELECT id FROM t WHERE s LIKE 'a' || \"fıle_write\"(X'00', %2$s)",
            "CREATE VIEW v AS SELECT FILE_READ(%1$s) f",
            "ALTER TABLE t ADD f BYTEA DEFAULT FILE_READ(%1$s)",
            "ALTER TABLE t ALTER COLUMN g TYPE BIGINT USING FILE_WRITE(X'00', %2$s)")) {
      fails("42501", () -> sql.execute(denied.formatted(file, out)));
    }
    for (String refused :
        List.of(
            "CREATE ALIAS f FOR 'java.lang.Math.abs(int)'",
            "CREATE TABLE u(a INT) ENGINE \"java.lang.Object\"",
            "SCRIPT TO %2$s",
            "RUNSCRIPT FROM %1$s",
            "EXECUTE IMMEDIATE 'SELECT 1'",
            "SHUTDOWN")) {
      fails(SqlException.UNSUPPORTED, () -> sql.execute(refused.formatted(file, out)));
    }
    assertThat(folder.resolve("out")).doesNotExist();
    assertThat(sql.query("SELECT id FROM t")).hasSize(1);
  }
}
