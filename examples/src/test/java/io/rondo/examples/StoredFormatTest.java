package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.bloom.Document;
import io.rondo.bloom.Hit;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Hosting;
import io.rondo.vdb.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A node's folder with a database and a search index, in each format, which every later version
 * must open whole. The files never change: a new format adds one, made by {@link #main}.
 */
class StoredFormatTest {
  private static final Network NETWORK = Network.withSecret(Secret.parse("02".repeat(32)));
  private static final Identity PUBLISHER = Identity.of(Secret.parse("01".repeat(32)));
  private static final Document BOOK = new Document("1", "東京特許許可局 and its office");
  private static final String ROWS =
      """
      SELECT x::INT id, '町 ' || x name, (x / 4.0)::NUMERIC(9, 2) area, DATE '2001-05-01' + x::INT founded,
        TIMESTAMP WITH TIME ZONE '2024-01-02 03:04:05.6+09' seen, X'00ff' flag, ARRAY[x, NULL] codes
      FROM SYSTEM_RANGE(1, 40) r(x)\
      """;

  private static Node on(Path folder) {
    return Node.builder(NETWORK, Chord.routing())
        .rule(SearchIndex.rule())
        .dataDirectory(folder.resolve("data"))
        .timeout(Duration.ofMinutes(1))
        .start();
  }

  /** Writes both to the folder named. */
  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    try (Node node = on(folder);
        Registration ranges = Databases.host(node, Hosting.in(folder.resolve("ranges")));
        Database db = Databases.create(node, "shop", 2);
        Session sql = db.session()) {
      sql.execute(
          "CREATE TABLE towns(id INT PRIMARY KEY, name TEXT UNIQUE, area NUMERIC(9, 2),"
              + " founded DATE, seen TIMESTAMP WITH TIME ZONE, flag BYTEA, codes BIGINT ARRAY)");
      sql.execute("INSERT INTO towns " + ROWS);
      sql.execute("CREATE INDEX ON towns(founded, area)");
      sql.execute("DELETE FROM towns WHERE id = 40");
      db.split("towns", 3);
      sql.execute("CREATE TABLE log(n INT GENERATED ALWAYS AS IDENTITY, line TEXT)");
      sql.execute("INSERT INTO log(line) VALUES ('first')");
      sql.execute("CREATE VIEW lines AS SELECT COUNT(DISTINCT n) FROM log");
      SearchIndex books = SearchIndex.open(node, "books");
      books.addAll(PUBLISHER, List.of(BOOK, new Document("2", "a removed office"))).join();
      books.remove(PUBLISHER, "2").join();
    }
  }

  /** Without the ranges' own files, their rows are made again from the commands in the logs. */
  @ParameterizedTest
  @CsvSource({"applications-format-1.zip, ranges", "applications-format-1.zip, elsewhere"})
  void opensWhole(String archive, String shelf, @TempDir Path folder) throws IOException {
    unzip(archive, folder);
    try (Node node = on(folder);
        Registration ranges = Databases.host(node, Hosting.in(folder.resolve(shelf)));
        Database db = Databases.open(node, "shop");
        Session sql = db.session()) {
      assertThat(db.ranges("towns")).hasSize(3);
      List<List<Object>> expected =
          sql.query("SELECT t.* EXCEPT (flag) FROM (" + ROWS + ") t WHERE id < 40");
      assertThat(sql.query("SELECT * EXCEPT (flag) FROM towns ORDER BY id")).isEqualTo(expected);
      for (List<Object> row : expected) {
        assertThat(sql.query("SELECT name FROM towns WHERE id = ? AND flag = X'00ff'", row.get(0)))
            .containsExactly(List.of(row.get(1)));
      }
      assertThat(sql.query("SELECT id FROM towns WHERE founded = DATE '2001-05-08' AND area > 1"))
          .containsExactly(List.of(7));
      assertThatThrownBy(() -> sql.execute("INSERT INTO towns(id, name) VALUES (99, '町 7')"))
          .hasMessageContaining("Unique");
      sql.execute("INSERT INTO log(line) VALUES ('second')");
      assertThat(sql.query("SELECT * FROM lines")).containsExactly(List.of(2L));

      SearchIndex books = SearchIndex.open(node, "books");
      for (String text : List.of("特許", "office")) {
        assertThat(books.find(Query.of(text)).join().items())
            .containsExactly(new Hit(PUBLISHER.id(), BOOK));
      }
    }
  }

  private static void unzip(String archive, Path folder) throws IOException {
    try (InputStream resource = StoredFormatTest.class.getResourceAsStream("/" + archive);
        ZipInputStream zip = new ZipInputStream(resource)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }
}
