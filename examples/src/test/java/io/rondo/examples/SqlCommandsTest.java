package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandsTest {
  @TempDir static Path folder;
  private static User user;

  @BeforeAll
  static void startNode() throws IOException {
    user = new User(folder.resolve("home"));
    user.node(User.freeAddress()).ready();
    user.ok("sql", "--db", "shop", "--create", "-c", "select 1");
  }

  @AfterAll
  static void stopNode() {
    user.close();
  }

  private static String csv(String sql) {
    return user.ok("sql", "--db", "shop", "--csv", "-c", sql);
  }

  private static String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "input", ""), text).toString();
  }

  @Test
  void scriptStopsAtItsFirstErrorAndNamesTheLine() throws IOException {
    String script =
        "\uFEFFcreate table s(n int);\r\ninsert into s\r\nvalues (1);\r\n\r\nselect nope; insert into s values (2);";
    assertThat(user.fails(2, "sql", "--db", "shop", "--csv", "-f", file(script)))
        .contains("line 5: ", "nope");
    assertThat(user.ok("sql", "--db", "shop", "-c", "select n, 'a;b' as t from s"))
        .isEqualTo("n | t\n--+----\n1 | a;b\n(1 row)\n");
    assertThat(csv("\\dt")).contains("public,s,table");
    assertThat(user.fails(2, "sql", "--db", "none", "-c", "select 1")).contains("--create");
  }

  @Test
  void exportRunsNoFormulaAndImportsAsItWas() throws IOException {
    String columns =
        "(id int primary key, t text, d date, at timestamp with time zone, b bytea, x numeric(5, 2))";
    csv("create table a" + columns + "; create table b" + columns);
    csv(
        """
        insert into a values (-1, '=1+1', '2024-02-29', '2024-01-02 03:04:05.6+01', X'00ff', -1.5),
          (2, '''@x', null, null, null, null), (3, 'a,"b', null, null, null, 0)\
        """);
    String exported = csv("select * from a order by id");
    assertThat(exported)
        .startsWith("id,t,d,at,b,x\n-1,'=1+1,2024-02-29,")
        .contains("\n2,''@x,,,,\n");
    user.ok("sql", "import", "--db", "shop", "b", file(exported));
    assertThat(csv("select count(*) n from (select * from a intersect select * from b)"))
        .isEqualTo("n\n3\n");
  }

  @Test
  void importTakesASpreadsheetsFileAndNamesWhatIsBad() throws IOException {
    csv("create table towns(id int primary key, town_name text, area numeric(5, 1), founded date)");
    String saved =
        file("\uFEFFTown Name;ID;Area;Founded;\r\n\"A\nB\";1;1,5;2/1/1900;\r\n;;;;\r\nC;2;;;\r\n");
    assertThat(user.fails(2, "sql", "import", "--db", "shop", "towns", saved))
        .contains("line 2, column 3 (area)", "--decimal-comma", "Nothing was imported");
    user.ok(
        "sql",
        "import",
        "--db",
        "shop",
        "towns",
        saved,
        "--decimal-comma",
        "--date-format",
        "d/M/yyyy");
    assertThat(user.fails(2, "sql", "import", "--db", "shop", "towns", file("id\n3\n\n2\n")))
        .contains("line 4: ", "23505", "Nothing was imported");
    assertThat(csv("select * from towns order by id"))
        .isEqualTo("id,town_name,area,founded\n1,\"A\nB\",1.5,1900-01-02\n2,C,,\n");
  }

  @Test
  void importDoesNotGuessAtNumbersOrColumns() throws IOException {
    csv("create table m(x double precision, t text)");
    String typed = file("x; note; t\n1.234; n; a\n");
    assertThat(user.fails(2, "sql", "import", "--db", "shop", "m", typed))
        .contains("column 2", "--skip-unknown");
    assertThat(user.fails(2, "sql", "import", "--db", "shop", "m", typed, "--skip-unknown"))
        .contains("--decimal-point");
    user.ok("sql", "import", "--db", "shop", "m", typed, "--skip-unknown", "--decimal-point");
    assertThat(csv("select * from m")).isEqualTo("x,t\n1.234,a\n");
    assertThat(user.run("sql", "import", "--db", "shop", "m", file("t,x\nb,2\nTotal,2\n")).err())
        .contains("last row starts with 'Total'");
  }

  @Test
  void serveSaysWhereItListens() throws IOException {
    String address = User.freeAddress();
    User.Running server =
        user
        .new Running(
            "sql", "serve", "--db", "shop", "--pg", address, "--password-file", file("pw\r\n"));
    assertThat(server.ready()).containsExactly("ready", "postgresql://rondo@" + address + "/shop");
    assertThat(server.stop()).isZero();
    assertThat(user.fails(2, "sql", "serve", "--db", "shop", "--password-file", file("\n")))
        .contains("one line");
  }
}
