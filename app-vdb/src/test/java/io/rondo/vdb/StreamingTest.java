package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is sent for a statement, and when. */
class StreamingTest {
  private static final int ROWS = 2000;
  private static final int ROW_BYTES = 4000;

  private final Simulation sim = Simulation.of(1, Chord.routing(), 3);
  private Database db;
  private Session reader;
  private Session writer;

  @BeforeEach
  void fill() {
    sim.nodes().forEach(node -> Databases.host(node, Twins.BY_HAND));
    db = Databases.create(sim.addClient(), "db", 2);
    reader = db.session();
    writer = db.session();
    writer.execute("CREATE TABLE t(id INT PRIMARY KEY, n INT, s VARCHAR)");
    writer.execute(
        "INSERT INTO t SELECT x, 0, REPEAT('x', ?) FROM SYSTEM_RANGE(1, ?) r(x)", ROW_BYTES, ROWS);
  }

  private long bytesOf(Runnable action) {
    long before = sim.traffic().bytes();
    action.run();
    return sim.traffic().bytes() - before;
  }

  private static void assertAsFilled(Result rows) {
    assertThat(rows.toList().stream().map(row -> row.subList(0, 2)))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, ROWS).mapToObj(id -> List.<Object>of(id, 0)).toList());
  }

  private static void fails(String state, Result rows) {
    assertThatThrownBy(rows::toList)
        .isInstanceOfSatisfying(SqlException.class, e -> assertThat(e.sqlState()).isEqualTo(state));
  }

  @Test
  void aLargeResultStartsAtOnceShowsOneMomentAndHoldsUpNoWriter() {
    assertThat(bytesOf(() -> reader.execute("SELECT * FROM t").close()))
        .isLessThan(ROWS * ROW_BYTES / 2);

    Result scan = reader.execute("SELECT * FROM t");
    Result join =
        db.session().execute("SELECT a.id, b.n, a.s FROM t a LEFT JOIN t b ON b.id = a.id");
    Duration before = sim.elapsed();
    writer.execute("UPDATE t SET n = 1 WHERE id > 1900");
    writer.execute("DELETE FROM t WHERE id BETWEEN 1800 AND 1810");
    writer.execute("INSERT INTO t(id) VALUES (5000)");
    assertThat(sim.elapsed().minus(before)).isLessThan(Duration.ofSeconds(1));
    assertThatThrownBy(() -> db.split("t", 3)).as("a split waits").isInstanceOf(SqlException.class);
    assertAsFilled(scan);
    assertAsFilled(join);
    db.split("t", 3);
  }

  @Test
  void aReaderThatHasGoneQuietLosesItsPinsAndOneThatReadsKeepsThem() {
    Result abandoned = db.session().execute("SELECT * FROM t");
    Result slow = reader.execute("SELECT * FROM t");
    writer.execute("UPDATE t SET n = 1 WHERE id > 1990");
    for (int round = 0; round <= 120; round++) {
      db.balance();
      for (int row = 0; row < 12; row++) {
        assertThat(slow.next()).isTrue();
      }
    }
    assertThat(slow.toList()).hasSize(ROWS - 121 * 12).allMatch(row -> row.get(1).equals(0));
    fails(SqlException.CONFLICT, abandoned);
  }

  @Test
  void aTableDeepInASubqueryIsOfTheSameMoment() {
    writer.execute("CREATE TABLE u(id INT PRIMARY KEY, n INT)");
    writer.execute("INSERT INTO u VALUES (2000, 0)");
    Result rows =
        reader.execute(
            """
            SELECT id, CASE WHEN id < 2000 THEN 0
              ELSE (SELECT m FROM (SELECT (SELECT n FROM u) m) x WHERE t.id > 0) END, s FROM t
            """);
    writer.execute("UPDATE u SET n = 1");
    assertAsFilled(rows);
  }

  @Test
  void aCancellationIsNoticedBeforeTheFirstRowsAreIn() {
    reader.query("SELECT * FROM t WHERE id = 1");
    var unused = sim.addClient().bucket("b", String.class).get("k").thenRun(reader::cancel);
    assertThatThrownBy(() -> reader.execute("SELECT id FROM t"))
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.sqlState()).isEqualTo("57014"));
  }

  @Test
  void itOutlastsOtherStatementsOfItsSessionOrElseFailsClearly() {
    Result cancelled = reader.execute("SELECT * FROM t");
    reader.cancel();
    fails("57014", cancelled);
    fails("22012", reader.execute("SELECT s, 1 / (id - 1999) FROM t"));

    reader.begin();
    Result undone = reader.execute("SELECT * FROM t");
    reader.rollback();
    fails("24000", undone);

    Result overtaken = reader.execute("SELECT * FROM t");
    writer.execute("CREATE INDEX ON t(n)");
    fails(SqlException.CONFLICT, overtaken);

    Result kept = reader.execute("SELECT * FROM t");
    reader.execute("DELETE FROM t WHERE id > 1990");
    assertAsFilled(kept);
  }

  @Test
  void rangesGroupWhatAnIndexFindsAndAMemberReadsItsOwnCopy() {
    writer.execute("CREATE INDEX ON t(n)");
    reader.begin();
    String query = "SELECT COUNT(s), MAX(id) FROM t WHERE n = 0";
    assertThat(bytesOf(() -> assertThat(reader.query(query)).containsExactly(List.of(2000L, 2000))))
        .isLessThan(20_000);
    writer.execute("INSERT INTO t(id, n) VALUES (-1, 1)");
    reader.commit();
    reader.begin();
    reader.query(query);
    writer.execute("INSERT INTO t(id, n) VALUES (-2, 0)");
    assertThatThrownBy(reader::commit).isInstanceOf(SqlException.class);

    List<Session> members =
        sim.nodes().stream().map(node -> Databases.open(node, "db").session()).toList();
    sim.delay(Duration.ofMillis(10), Duration.ofMillis(10));
    for (Session member : members) {
      String mark = member.toString();
      writer.execute("UPDATE t SET s = ? WHERE id = 7", mark);
      Duration before = sim.elapsed();
      assertThat(member.query("SELECT s FROM t WHERE id = 7")).containsExactly(List.of(mark));
      assertThat(sim.elapsed().minus(before))
          .as("one round trip")
          .isLessThan(Duration.ofMillis(25));
    }
  }
}
