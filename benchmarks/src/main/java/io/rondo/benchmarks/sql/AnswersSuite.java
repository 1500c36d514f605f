package io.rondo.benchmarks.sql;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.rondo.benchmarks.harness.Figures;
import io.rondo.vdb.Database;
import io.rondo.vdb.RangeInfo;
import io.rondo.vdb.TableInfo;
import io.rondo.vdb.pg.PgServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchmarks/run sql-answers}: whether the answers are right. */
@Command(
    name = "sql-answers",
    description =
        "Puts sqllogictest and TPC-H to three members, through PostgreSQL's JDBC driver, and to a"
            + " single H2, and compares the answers.",
    footer = "%nExample: benchmarks/run sql-answers tpch select1 random/expr/slt_good_7")
public final class AnswersSuite implements Callable<Integer> {
  @Parameters(
      paramLabel = "NAME",
      description = "tpch, or a file of sqllogictest (default: a sample).")
  List<String> names =
      List.of(
          "tpch",
          "select1",
          "select2",
          "select3",
          "select4",
          "select5",
          "random/aggregates/slt_good_0",
          "random/expr/slt_good_0",
          "random/groupby/slt_good_0",
          "random/select/slt_good_0",
          "index/between/10/slt_good_0",
          "index/commute/10/slt_good_0",
          "index/delete/10/slt_good_0",
          "index/in/10/slt_good_0",
          "index/orderby/10/slt_good_0",
          "index/random/10/slt_good_0",
          "index/view/100/slt_good_0");

  @Option(
      names = "--every",
      paramLabel = "N",
      description = "Ask only each Nth query of sqllogictest.")
  int every = 1;

  @Option(
      names = "--patience",
      paramLabel = "SECONDS",
      description = "For one query (default 120).")
  int patienceSeconds = 120;

  AnswersSuite() {}

  @Override
  public Integer call() throws IOException, SQLException {
    List<List<String>> table = new ArrayList<>(List.of(Comparison.HEADING));
    boolean passed = true;
    try (Members members = new Members(null)) {
      for (String name : names) {
        Comparison comparison = compare(members, name, "answers" + table.size());
        table.add(comparison.summary());
        System.err.println(comparison.summary());
        passed &= comparison.passed();
      }
    }
    System.out.print(Figures.align(table));
    return passed ? 0 : 1;
  }

  private Comparison compare(Members members, String name, String databaseName)
      throws IOException, SQLException {
    try (Database database = members.create(databaseName)) {
      Comparison comparison;
      // Not through DriverManager, which fails on Ignite's driver unless java.nio is opened.
      try (PgServer server = members.serve(database);
          Connection h2 =
              new org.h2.Driver().connect("jdbc:h2:mem:" + Database.H2_SETTINGS, new Properties());
          Connection rondo = connect(server, databaseName, members.password)) {
        comparison = new Comparison(name, h2, rondo, patienceSeconds);
        if (name.equals("tpch")) {
          Tpch.run(comparison);
        } else {
          LogicFile.run(name, Math.max(1, every), comparison);
        }
      }
      checkSpread(database);
      database.drop();
      return comparison;
    }
  }

  private static Connection connect(PgServer server, String database, String password)
      throws SQLException {
    String url =
        "jdbc:postgresql://127.0.0.1:%d/%s?reWriteBatchedInserts=true&user=%s&password=%s"
            .formatted(server.address().getPort(), database, PgServer.USER, password);
    return requireNonNull(new org.postgresql.Driver().connect(url, new Properties()));
  }

  private static void checkSpread(Database database) {
    for (TableInfo table : database.tables()) {
      if (!table.view()) {
        List<RangeInfo> ranges = database.ranges(table.name());
        checkState(
            ranges.size() >= Members.RANGES
                && ranges.stream().allMatch(range -> range.voters().size() == Members.COUNT),
            "%s is not spread as it should be: %s",
            table.name(),
            ranges);
      }
    }
  }
}
