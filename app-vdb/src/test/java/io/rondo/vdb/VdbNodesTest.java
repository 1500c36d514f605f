package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import io.rondo.vdb.node.Enquiry;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Queries of callers that have not opened the database. */
class VdbNodesTest {
  private static final String JOIN =
      "SELECT SUM(LENGTH(a.s)) FROM t a LEFT JOIN t b ON b.id = a.id + (SELECT MAX(n) FROM u) WHERE b.id > ?";

  // No member has every range, so a query that is run shows in the traffic.
  private final Simulation sim = Simulation.of(1, Chord.routing(), 6);
  private final Node caller = sim.addClient();
  private final Database db;
  private final Session sql;

  VdbNodesTest() {
    sim.nodes().forEach(node -> Databases.host(node, Twins.BY_HAND));
    db = Databases.create(sim.addClient(), "db", 4);
    sql = db.session();
    sql.execute("CREATE TABLE t(id INT PRIMARY KEY, s VARCHAR)");
    sql.execute("INSERT INTO t SELECT x, REPEAT('x', 2000) FROM SYSTEM_RANGE(1, 200) r(x)");
    sql.execute("CREATE TABLE u AS SELECT 1 n");
  }

  private Result served(String query, Object... parameters) {
    return Enquiry.of("db", query, parameters).putTo(caller).orElseThrow();
  }

  private long bytesToAgreeOn(String query, Object... parameters) {
    List<List<Object>> expected = sql.query(query, parameters);
    long before = sim.traffic().bytes();
    assertThat(served(query, parameters).toList()).isEqualTo(expected);
    return sim.traffic().bytes() - before;
  }

  @Test
  void aResultIsCachedAndNeverStale() {
    sql.execute("CREATE VIEW v AS SELECT n FROM u");
    for (String change :
        List.of(
            "DELETE FROM t WHERE id = 7",
            "UPDATE u SET n = 5",
            "CREATE OR REPLACE VIEW v AS SELECT -n n FROM u",
            "TRUNCATE TABLE u")) {
      assertThat(bytesToAgreeOn(JOIN, 3)).isGreaterThan(50_000);
      assertThat(bytesToAgreeOn(JOIN, 3)).isLessThan(20_000);
      bytesToAgreeOn("SELECT * FROM v");
      sql.execute(change);
      bytesToAgreeOn("SELECT * FROM v");
    }
    bytesToAgreeOn(JOIN, 3);

    String commented = "SELECT RAND /* of 1 */ ()";
    assertThat(served(commented).toList()).isNotEqualTo(served(commented).toList());
    sql.execute(
        "CREATE VIEW dice AS SELECT b.id FROM t a LEFT JOIN t b ON RAND() < 0.5 WHERE a.id = 1");
    for (String chance : List.of("SELECT RANDOM_UUID()", "SELECT * FROM dice")) {
      assertThat(served(chance).toList()).isNotEqualTo(served(chance).toList());
    }

    db.drop();
    Databases.create(sim.node(0), "db").session().execute("CREATE TABLE v AS SELECT 9 n");
    assertThat(Databases.execute(caller, "db", "SELECT * FROM v").toList())
        .containsExactly(List.of(9));
  }

  @Test
  void valuesAndFailuresArriveAsTheyWouldFromASession() {
    String query =
        """
        SELECT NULL, TRUE, 2::SMALLINT, 3, 4::BIGINT, 0.1::REAL, 'NaN'::DOUBLE PRECISION,
          ?::NUMERIC(9, 3), 'é'::CHAR(3), ARRAY[1, NULL], ROW(1, 'a'), DATE '2024-02-29', TIME '01:02',
          TIMESTAMP '2024-01-02 03:04:05.6', TIMESTAMP WITH TIME ZONE '2024-01-02 03:04:05+01',
          TIME WITH TIME ZONE '03:04:05+01', INTERVAL '1' DAY,
          '00000000-0000-0000-0000-000000000001'::UUID, X'00ff'
        """;
    Result expected = sql.execute(query, new BigDecimal("1.5"));
    Result actual = served(query, new BigDecimal("1.5"));
    assertThat(actual.columns()).isEqualTo(expected.columns());
    assertThat(actual.next() && expected.next()).isTrue();
    for (int i = 0; i < expected.columns().size(); i++) {
      assertThat(actual.get(i)).isEqualTo(expected.get(i));
      assertThat(actual.text(i)).isEqualTo(expected.text(i));
    }
    assertThatThrownBy(() -> served("SELECT * FROM nowhere"))
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.sqlState()).isEqualTo("42P01"));
  }

  @Test
  void whatIsLargeOrWritesIsLeftToTheCaller() {
    String large = "SELECT REPEAT(s, 3) FROM t";
    String writing = "SELECT * FROM FINAL TABLE (INSERT INTO u VALUES (2))";
    for (String query : List.of(large, writing)) {
      assertThat(Enquiry.of("db", query).putTo(caller)).isEmpty();
    }
    assertThat(Databases.execute(caller, "db", large).toList()).hasSize(200);
    assertThat(Databases.execute(caller, "db", writing).toList()).hasSize(1);
    assertThat(sql.query("SELECT * FROM u")).hasSize(2);
  }

  @Test
  void severalServeATableAndNoneIsNeeded() {
    List<Node> callers = IntStream.range(0, 12).mapToObj(i -> sim.addClient()).toList();
    long cold = 0;
    for (Node each : callers) {
      long before = sim.traffic().bytes();
      assertThat(Enquiry.of("db", JOIN, 3).putTo(each)).isPresent();
      cold += sim.traffic().bytes() - before > 50_000 ? 1 : 0;
    }
    assertThat(cold).isEqualTo(3);

    sim.crash(sim.ownerOf(Membership.positionOf("db/t")));
    sim.advance(Duration.ofMillis(1));
    for (Node each : callers.subList(0, 4)) {
      assertThat(Databases.execute(each, "db", "SELECT COUNT(*) FROM t").toList())
          .containsExactly(List.of(200L));
    }
  }
}
