package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Statements of each kind give what a single H2 gives. */
class SameAnswersTest {
  private static void same(String script) throws SQLException {
    try (Twins twins = new Twins(1)) {
      twins.script(script);
    }
  }

  @Test
  void constraintsHoldAcrossRanges() throws SQLException {
    same(
        """
        CREATE TABLE p(id INT PRIMARY KEY, mail VARCHAR(20) UNIQUE, age INT DEFAULT 7 NOT NULL CHECK (age > 0));
        CREATE TABLE c(a INT, b VARCHAR, p INT REFERENCES p ON DELETE CASCADE, PRIMARY KEY (a, b))
        INSERT INTO p(id, mail) SELECT x, 'm' || x FROM SYSTEM_RANGE(1, 40) r(x)
        !INSERT INTO p VALUES (41, 'new', 1), (3, 'other', 1)
        !INSERT INTO p VALUES (41, 'm9', 1)
        !INSERT INTO p VALUES (41, 'a', 1), (42, 'a', 1)
        !INSERT INTO p VALUES (41, 'a', 0)
        !INSERT INTO p VALUES (41, 'a', NULL)
        INSERT INTO p VALUES (41, NULL, 1), (42, NULL, 1)
        INSERT INTO p VALUES (41, 'x', 1), (43, 'y', 1) ON CONFLICT DO NOTHING
        !UPDATE p SET mail = 'm2' WHERE id = 1
        UPDATE p SET id = id + 1
        MERGE INTO p KEY (id) VALUES (2, 'two', 2), (100, 'hundred', 3)
        MERGE INTO p USING (VALUES (3, 30), (200, 5)) s(i, a) ON id = i WHEN MATCHED THEN UPDATE SET age = a WHEN NOT MATCHED THEN INSERT VALUES (i, NULL, a)
        !MERGE INTO p USING (VALUES (3, 31), (3, 32)) s(i, a) ON id = i WHEN MATCHED THEN UPDATE SET age = a
        INSERT INTO c SELECT MOD(id, 3), mail, id FROM p WHERE mail IS NOT NULL
        !INSERT INTO c VALUES (9, 'z', 999)
        DELETE FROM p WHERE id BETWEEN 5 AND 9
        !TRUNCATE TABLE p
        !DROP TABLE p RESTRICT
        SELECT * FROM p
        SELECT * FROM c WHERE a = 1 AND b > 'm2'
        SELECT id FROM FINAL TABLE (INSERT INTO p(id) VALUES (300))
        BEGIN
        INSERT INTO p(id) VALUES (301)
        SAVEPOINT s
        DELETE FROM p WHERE id < 20
        !INSERT INTO p(id) VALUES (302), (30)
        INSERT INTO p(id, mail) VALUES (10, 'm10')
        SELECT COUNT(*), MIN(id) FROM p
        ROLLBACK TO SAVEPOINT s
        !INSERT INTO p(id) VALUES (10)
        COMMIT
        SELECT * FROM p LEFT JOIN c ON c.p = p.id AND c.a = 1 WHERE c.b IS NULL
        """);
  }

  @Test
  void theSchemaChangesUnderItsRows() throws SQLException {
    same(
        """
        CREATE TABLE t(n SERIAL, v INT, s TEXT)
        INSERT INTO t(v, s) SELECT MOD(x, 5), 's' || x FROM SYSTEM_RANGE(1, 31) r(x)
        CREATE INDEX by_v ON t(v DESC, s)
        SELECT * FROM t WHERE v > 1 AND v <= 3
        !CREATE UNIQUE INDEX no ON t(v)
        !ALTER TABLE t ADD PRIMARY KEY (v)
        ALTER TABLE t ADD PRIMARY KEY (n)
        ALTER TABLE t ADD COLUMN w NUMERIC(6, 2) DEFAULT 1.5 NOT NULL
        INSERT INTO t(v) VALUES (9)
        CREATE VIEW big AS SELECT v, SUM(w) total FROM t GROUP BY v
        SELECT * FROM big WHERE v > 2
        !ALTER TABLE t ALTER COLUMN s SET NOT NULL
        !ALTER TABLE t ADD CHECK (v < 9)
        DROP INDEX by_v
        ALTER TABLE t DROP COLUMN s
        DROP VIEW big
        ALTER TABLE t ALTER COLUMN v TYPE VARCHAR(3)
        ALTER TABLE t RENAME COLUMN v TO u
        ALTER TABLE t RENAME TO r
        !SELECT * FROM t
        CREATE SCHEMA other
        CREATE TABLE other.copy AS SELECT u, w * 2 d FROM r
        SELECT u, SUM(d) FROM other.copy WHERE d > 1 GROUP BY u
        ALTER TABLE r DROP PRIMARY KEY
        ALTER TABLE r ALTER COLUMN n RESTART WITH 1
        INSERT INTO r(u) VALUES ('a')
        SELECT * FROM r
        TRUNCATE TABLE r RESTART IDENTITY
        INSERT INTO r(u) VALUES ('b')
        SELECT * FROM r
        CREATE TABLE IF NOT EXISTS r(x INT)
        SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema IN ('public', 'other')
        DROP TABLE IF EXISTS r, other.copy, never
        !SELECT * FROM r
        """);
  }

  /** The ranges know no domain, so they leave a cast to one in doubt, as they do a failure. */
  @Test
  void rowsThatRangesCannotJudgeAreJudgedByTheCaller() throws SQLException {
    same(
        """
        CREATE DOMAIN whole AS INT
        CREATE TABLE t(id INT PRIMARY KEY, n INT, c CHAR(3), e ENUM('a', 'b'))
        CREATE INDEX ON t(n)
        INSERT INTO t SELECT x, MOD(x, 9), 'c', 'b' FROM SYSTEM_RANGE(1, 40) r(x)
        SELECT e, c AS name, id, id FROM t WHERE n > 2 AND n < 5 AND id <> 3
        SELECT * FROM t WHERE CAST(id AS whole) > 30
        SELECT id FROM t WHERE n > 6 AND RAND() < 0
        SELECT a FROM t u(a, b, c, d) WHERE b = 1
        !SELECT id FROM t WHERE 10 / n > 1
        SELECT id FROM t WHERE 10 / n > 1 AND n >= 0.6
        BEGIN
        DELETE FROM t WHERE id = 4
        SELECT id FROM t WHERE n = 4
        """);
  }

  @Test
  void aDomainMayHaveACheck() throws SQLException {
    same(
        """
        CREATE DOMAIN price AS NUMERIC(6, 2) DEFAULT 1 CHECK (VALUE >= 0)
        CREATE TABLE t(id INT PRIMARY KEY, p price)
        INSERT INTO t VALUES (1, DEFAULT), (2, 2.5)
        !INSERT INTO t VALUES (3, -1)
        !UPDATE t SET p = p - 2
        SELECT SUM(p) FROM t WHERE p > 0
        SELECT id FROM t WHERE CAST(p - 1 AS price) > 0
        !SELECT id FROM t WHERE CAST(p - 2 AS price) > 0
        !SELECT MAX(CAST(p - 2 AS price)) FROM t
        DROP DOMAIN price CASCADE
        !INSERT INTO t VALUES (3, -1)
        SELECT * FROM t
        """);
  }

  @Test
  void aDomainMayNotReadATable() throws SQLException {
    try (Twins twins = new Twins(1)) {
      twins.sql.execute("CREATE TABLE k(id INT PRIMARY KEY)");
      for (String query : List.of("SELECT id FROM k", "TABLE k")) {
        assertThatThrownBy(
                () -> twins.sql.execute("CREATE DOMAIN d AS INT CHECK (VALUE IN (" + query + "))"))
            .hasMessage("not supported: a query in a domain");
      }
      twins.sql.execute("DROP TABLE k");
    }
  }

  @Test
  void sumsKeepTheirScaleAndAParameterMayChooseTheOrder() throws SQLException {
    try (Twins twins = new Twins(1)) {
      twins.script(
          """
          CREATE TABLE t(id INT PRIMARY KEY, n NUMERIC(9, 2))
          INSERT INTO t SELECT x, (20 - NULLIF(x, 3)) / 4.0 FROM SYSTEM_RANGE(1, 12) r(x)
          SELECT SUM(n), SUM(n * (1 - n)), SUM(-n / 3), MAX(n + id) FROM t
          SELECT SUM(CASE WHEN id = 99 THEN n ELSE 0 END) FROM t
          SELECT MIN(COALESCE(n, 0)) FROM t
          """);
      assertThat(twins.agree("SELECT SUM(n * ?) FROM t", 2)).isTrue();
      assertThat(twins.agree("SELECT id, n FROM t ORDER BY ? LIMIT 3", 2)).isTrue();
      assertThat(twins.sql.query("EXPLAIN SELECT SUM(n * (1 - n)) FROM t").toString())
          .contains("each range runs");
    }
  }

  @Test
  void aViewInASubqueryIsNeverStale() throws SQLException {
    try (Twins twins = new Twins(1);
        Database db = Databases.open(twins.sim.addClient(), "twin");
        Session other = db.session()) {
      twins.sql.execute("CREATE VIEW v AS SELECT 1 n");
      assertThat(other.query("SELECT * FROM (SELECT * FROM v) x")).containsExactly(List.of(1));
      twins.sql.execute("CREATE OR REPLACE VIEW v AS SELECT 2 n");
      assertThat(other.query("SELECT * FROM (SELECT * FROM v) x")).containsExactly(List.of(2));
    }
  }

  @Test
  void everyTypeServesAsAKeyOrAValue() throws SQLException {
    Map<String, List<String>> keys = new LinkedHashMap<>();
    keys.put("NUMERIC(9, 3)", List.of("-10.5", "-10.25", "-1", "0", "0.001", "9.99", "10", "100"));
    keys.put("DECFLOAT", List.of("'-Infinity'", "-1e9", "1.50", "2", "'NaN'"));
    keys.put("DOUBLE PRECISION", List.of("-1e300", "-0.5", "0", "2", "'Infinity'"));
    keys.put("VARCHAR", List.of("''", "'a'", "'a '", "'ab'", "'é'", "'東京'", "'😀'"));
    keys.put("CHAR(4)", List.of("''", "'a '", "'ab'"));
    keys.put("BYTEA", List.of("X''", "X'00'", "X'7f'", "X'ff'"));
    keys.put("DATE", List.of("'-0001-01-01'", "'1999-12-31'", "DATE '2000-01-01'"));
    keys.put(
        "TIMESTAMP WITH TIME ZONE", List.of("'2000-01-01 09:00:00+09'", "'2000-01-01 01:00:00Z'"));
    keys.put(
        "UUID",
        List.of(
            "'00000000-0000-0000-0000-000000000001'", "'f0000000-0000-0000-8000-000000000000'"));
    keys.put("ENUM('z', 'a', 'm')", List.of("'z'", "'a'", "'m'"));
    try (Twins twins = new Twins(2)) {
      keys.forEach(
          (type, values) -> {
            twins.script(
                "CREATE TABLE k(k %s PRIMARY KEY, c %s)\nCREATE INDEX ON k(c DESC)"
                    .formatted(type, type));
            values.forEach(
                v ->
                    twins.script(
                        "INSERT INTO k VALUES (%s, %s)\n!INSERT INTO k(k) VALUES (%s)"
                            .formatted(v, v, v)));
            for (String value : values) {
              for (String test : List.of("k = ", "k < ", "k >= ", "c = ", "c > ", "c <= ")) {
                twins.script("SELECT * FROM k WHERE " + test + value);
              }
            }
            twins.script(
                "SELECT k, COUNT(*), MAX(c) FROM k GROUP BY k\nSELECT c FROM k ORDER BY c DESC LIMIT 2\nDROP TABLE k");
          });
      twins.script(
          """
          CREATE TABLE v(a INT ARRAY, j JSON, c CLOB, i INTERVAL DAY, t TIME, r ROW(x INT), g INT AS (a[1] + 1))
          INSERT INTO v(a, j, c, i, t, r) VALUES (ARRAY[1, NULL], JSON '{"a":1}', REPEAT('x', 5000), INTERVAL '3' DAY, '10:00:00', ROW(4))
          CREATE INDEX ON v(i)
          SELECT a, j, c, i, t, (r).x, g FROM v WHERE i = INTERVAL '3' DAY AND (r).x = 4
          """);
    }
  }
}
