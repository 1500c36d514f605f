package io.rondo.vdb.pg;

import static io.rondo.vdb.pg.Served.rows;
import static io.rondo.vdb.pg.Served.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** The stock driver, over a socket. */
class JdbcTest {
  private static Served served;
  private Connection db;

  @BeforeAll
  static void serve() throws IOException {
    served = new Served();
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    db = Served.connect(served.server, "");
  }

  @AfterEach
  void disconnect() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"binaryTransfer=false", "prepareThreshold=-1", "prepareThreshold=1"})
  void valuesOfEveryTypeComeBackAsTheyWent(String options) throws SQLException {
    List<Object> values =
        List.of(
            true,
            (short) -2,
            3,
            Long.MIN_VALUE,
            1.5e-7f,
            -2.5e300,
            new BigDecimal("-10000.00050"),
            "d'\u00e9j\u00e0; \"vu\" \\",
            LocalDate.of(-43, 3, 15),
            LocalTime.of(1, 2, 3, 4000),
            LocalDateTime.of(1999, 12, 31, 23, 59, 0, 500_000_000),
            OffsetDateTime.parse("2024-02-29T10:00Z"),
            UUID.randomUUID());
    rows(db, "drop table if exists typed");
    rows(
        db,
        """
        create table typed(a boolean, b smallint, c int, d bigint, e real, f double precision,
          g numeric(12, 5), h text, i date, j time(6), k timestamp, l timestamp with time zone, m uuid,
          n bytea, o int)\
        """);
    try (Connection other = Served.connect(served.server, options);
        PreparedStatement insert =
            other.prepareStatement("insert into typed values (?" + ", ?".repeat(14) + ")");
        PreparedStatement select = other.prepareStatement("select * from typed where c = any(?)")) {
      for (int i = 0; i < values.size(); i++) {
        insert.setObject(i + 1, values.get(i));
      }
      insert.setBytes(14, new byte[] {0, -1});
      insert.setObject(15, null);
      assertThat(insert.executeUpdate()).isOne();
      select.setObject(1, new int[] {3, 4});
      for (int run = 0; run < 3; run++) {
        ResultSet row = select.executeQuery();
        assertThat(row.next()).isTrue();
        for (int i = 0; i < values.size(); i++) {
          assertThat(row.getObject(i + 1, values.get(i).getClass())).isEqualTo(values.get(i));
        }
        assertThat(row.getBytes(14)).containsExactly(0, -1);
        assertThat(row.getObject(15)).isNull();
      }
    }
  }

  @Test
  void binaryNumbersAgreeWithTheDriversOwn() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      BigDecimal number =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(30));
      assertThat(
              org.postgresql.util.ByteConverter.numeric(BinaryFormat.write(PgType.NUMERIC, number)))
          .isEqualTo(number);
      assertThat(
              BinaryFormat.read(
                  PgType.NUMERIC.oid, org.postgresql.util.ByteConverter.numeric(number)))
          .isEqualTo(number);
    }
  }

  @Test
  void errorSpoilsTheTransactionUntilARollback() throws SQLException {
    rows(db, "create table spoilt(id int primary key)");
    db.setAutoCommit(false);
    rows(db, "insert into spoilt values (1)");
    Savepoint savepoint = db.setSavepoint();
    rows(db, "insert into spoilt values (2)");
    assertThat(stateOf(() -> rows(db, "insert into spoilt values (1)"))).isEqualTo("23505");
    assertThat(stateOf(() -> rows(db, "select 1"))).isEqualTo("25P02");
    db.rollback(savepoint);
    db.commit();

    rows(db, "insert into spoilt values (3)");
    assertThat(stateOf(() -> rows(db, "select * from absent"))).isEqualTo("42P01");
    db.rollback();
    assertThat(rows(db, "select * from spoilt")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void statementsSentTogetherAreAllOrNothing(String mode) throws SQLException {
    rows(db, "drop table if exists together");
    rows(db, "create table together(id int primary key)");
    try (Connection other = Served.connect(served.server, "preferQueryMode=" + mode)) {
      rows(other, "insert into together values (1); insert into together values (2)");
      assertThat(stateOf(() -> rows(other, "insert into together values (3); select 1 / 0")))
          .isEqualTo("22012");
    }
    assertThat(rows(db, "select * from together order by 1")).containsExactly("1", "2");
  }

  @Test
  void batchReturnsItsKeysAndACursorReadsThemInPages() throws SQLException {
    rows(db, "create table keyed(id serial primary key, n int)");
    try (PreparedStatement insert =
        db.prepareStatement("insert into keyed(n) values (?)", new String[] {"id"})) {
      for (int i = 0; i < 25; i++) {
        insert.setInt(1, i);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(25).containsOnly(1);
      List<String> keys = rows(insert.getGeneratedKeys());
      db.setAutoCommit(false);
      try (Statement cursor = db.createStatement()) {
        cursor.setFetchSize(4);
        assertThat(rows(cursor.executeQuery("select id from keyed order by n")))
            .hasSize(25)
            .isEqualTo(keys);
      }
    }
  }

  @Test
  void preparedQueryFollowsAChangeOfSchema() throws SQLException {
    rows(db, "create table grown(id int primary key)");
    rows(db, "insert into grown values (1)");
    try (PreparedStatement select = db.prepareStatement("select * from grown")) {
      for (int i = 0; i < 7; i++) {
        assertThat(rows(select.executeQuery())).containsExactly("1");
      }
      rows(db, "alter table grown add n int default 2");
      assertThat(rows(select.executeQuery())).containsExactly("1|2");
    }
  }

  @Test
  void queryIsCancelledAndTheConnectionLives() throws SQLException {
    try (Statement endless = db.createStatement()) {
      endless.setQueryTimeout(1);
      assertThat(
              stateOf(
                  () ->
                      endless.execute(
                          "select sum(a.x + b.x) from system_range(1, 1000000) a(x), system_range(1, 1000000) b(x)")))
          .isEqualTo("57014");
    }
    assertThat(db.isValid(60)).isTrue();
  }

  @Test
  void settingsThatWouldChangeAnswersAreRefused() throws SQLException {
    db.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(db.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
    assertThat(stateOf(() -> rows(db, "set time zone 'Asia/Tokyo'"))).isEqualTo("0A000");
    db.setAutoCommit(false);
    db.setReadOnly(true);
    assertThat(stateOf(() -> rows(db, "create table forbidden(n int)"))).isEqualTo("25006");
  }

  @Test
  void explainAnalyzeDoesNotWriteInAReadOnlyTransaction() throws SQLException {
    rows(db, "create table guarded as select 1 n");
    rows(db, "begin read only");
    assertThat(stateOf(() -> rows(db, "explain analyze delete from guarded"))).isEqualTo("25006");
  }

  @Test
  void anInsertThatTheDriverSendsAgainIsStoredOnce() throws SQLException {
    rows(db, "create table resent(n int)");
    try (Connection keen = Served.connect(served.server, "prepareThreshold=1");
        PreparedStatement insert =
            keen.prepareStatement("insert into resent(n) values (?) returning *")) {
      for (int n = 1; n <= 3; n++) {
        if (n == 3) {
          rows(db, "alter table resent add more int");
        }
        insert.setInt(1, n);
        insert.execute();
      }
    }
    assertThat(rows(db, "select n from resent order by n")).containsExactly("1", "2", "3");
  }

  @Test
  void quotedNumbersInAQueryOfTheCatalogStayAsTheyAre() throws SQLException {
    assertThat(
            rows(
                db,
                "select 'a', $$'0'$$ /* '7' */, 2 \"'99999999999'\" from pg_catalog.pg_database"))
        .containsExactly("a|'0'|2");
  }

  @Test
  void aShortBinaryNumberStaysSmallWhateverItsWeightAndScale() {
    Object number =
        BinaryFormat.read(PgType.NUMERIC.oid, HexFormat.of().parseHex("0001496e000022690001"));
    assertThat(((BigDecimal) number).precision()).isOne();
  }

  @Test
  void metadataDescribesTables() throws SQLException {
    rows(db, "create table described(a int, b varchar(7), primary key (a))");
    DatabaseMetaData meta = db.getMetaData();
    assertThat(rows(meta.getTables(null, null, "descr%", new String[] {"TABLE"})))
        .singleElement()
        .asString()
        .contains("public|described|TABLE");
    assertThat(rows(meta.getColumns(null, null, "described", "b")))
        .singleElement()
        .asString()
        .contains("described|b|12|varchar|7");
    assertThat(rows(meta.getPrimaryKeys(null, null, "described")))
        .singleElement()
        .asString()
        .contains("described|a|1");
  }

  @Test
  void catalogAndCopyReachNoFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("private"), "1");
    assertThatThrownBy(
            () -> rows(db, "select file_read('" + file + "') from pg_catalog.pg_database"))
        .hasMessageContaining("Admin rights");
    assertThat(stateOf(() -> rows(db, "copy t from '" + file + "'"))).isEqualTo("0A000");
  }

  @Test
  void copyKeepsNullsAndNamesABadCell() throws Exception {
    rows(db, "create table copied(id int primary key, note text)");
    CopyManager copy = db.unwrap(PGConnection.class).getCopyAPI();
    String csv = "id,note\n1,\"a,\"\"b\"\"\nc\"\n2,\n3,\"\"\n";
    assertThat(copy.copyIn("copy copied from stdin (format csv, header)", new StringReader(csv), 3))
        .isEqualTo(3);
    assertThatThrownBy(
            () -> copy.copyIn("copy copied from stdin", new StringReader("4\tx\nfive\ty\n")))
        .hasMessageContaining("line 2, column id");

    StringWriter asCsv = new StringWriter();
    copy.copyOut("copy (select * from copied order by id) to stdout csv header", asCsv);
    assertThat(asCsv).hasToString(csv);
    StringWriter asText = new StringWriter();
    copy.copyOut("copy (select * from copied order by id) to stdout", asText);
    assertThat(asText).hasToString("1\ta,\"b\"\\nc\n2\t\\N\n3\t\n");
  }
}
