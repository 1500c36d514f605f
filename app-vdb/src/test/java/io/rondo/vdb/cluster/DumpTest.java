package io.rondo.vdb.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Hosting;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Proposal;
import io.rondo.vdb.range.Span;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Verdict;
import io.rondo.vdb.range.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backups and restores that are hindered. Every message takes the same time. */
class DumpTest {
  private static final Duration DELAY = Duration.ofMillis(15);

  private final Simulation sim = Simulation.of(1, Chord.routing(), 3);
  private final Node client = sim.addClient();
  private Path file;
  private Database db;
  private Session sql;
  private Cluster cluster;

  @BeforeEach
  void create(@TempDir Path folder) {
    file = folder.resolve("dump");
    sim.nodes()
        .forEach(node -> Databases.host(node, Hosting.inMemory().balanceEvery(Duration.ZERO)));
    db = Databases.create(client, "db", 2);
    sql = db.session();
    sql.execute("CREATE TABLE a(id INT PRIMARY KEY) AS SELECT x FROM SYSTEM_RANGE(1, 8) r(x)");
    cluster = Cluster.open(client, "db");
    sim.delay(DELAY, DELAY);
  }

  private CompletableFuture<?> after(int roundTrips) {
    CompletableFuture<?> time = CompletableFuture.completedFuture(null);
    for (int i = 0; i < roundTrips; i++) {
      time = time.thenCompose(x -> client.statusOf(sim.node(0).self()));
    }
    return time;
  }

  /** Crowds every pin out of a range, writes to it, and notes whether that was let through. */
  private void harass(Site site, Write write, List<Verdict> verdicts) {
    for (int i = 0; i < 65; i++) {
      var unused = site.group.query(site.request(Op.PIN).number(-2 - i).done());
    }
    Packer request = site.request(Op.WRITE);
    new Proposal(0, 0, 0, List.of(), List.of(write)).write(request);
    var unused =
        site.group
            .submit(request.done())
            .thenAccept(
                reply -> {
                  verdicts.add(Verdict.read(new Unpacker(reply)));
                  harass(site, write, verdicts);
                });
  }

  @Test
  void aBackupWhosePinsAreLostHoldsWritersUntilItHasTheirRange() throws IOException {
    db.split("a", 8);
    Layout table = cluster.refresh().tables().get(0);
    List<List<Verdict>> verdicts = new ArrayList<>();
    for (Range range : List.of(table.ranges().get(0), table.ranges().get(7))) {
      verdicts.add(new ArrayList<>());
      Write nothing = new Write(new Packer().number(-1).number(-1).number(7).done(), null);
      harass(cluster.site(table, range), nothing, verdicts.get(verdicts.size() - 1));
    }
    Databases.backUp(client, "db", file);

    assertThat(verdicts.get(0)).endsWith(Verdict.OK, Verdict.OK);
    assertThat(verdicts.get(1)).endsWith(Verdict.BUSY, Verdict.BUSY);
    sim.advance(Duration.ofSeconds(1));
    assertThat(verdicts.get(1)).endsWith(Verdict.OK);
    assertThat(Databases.restore(client, "copy", file).session().query("SELECT SUM(id) FROM a"))
        .containsExactly(List.of(36L));
  }

  /** Whoever reads a counter finishes the drop in the catalog, but not in the table's ranges. */
  @Test
  void aTableThatACrashedCallerDropsMeanwhileComesBackWithItsCounterOrNotAtAll()
      throws IOException {
    db.split("a", 8);
    Set<Integer> tables = new HashSet<>();
    for (int trips : new int[] {4, 10, 11, 12}) {
      sql.execute("DROP TABLE IF EXISTS z");
      sql.execute("CREATE TABLE z AS SELECT 1 n");
      Node caller = sim.addClient();
      Session own = Databases.open(caller, "db").session();
      CompletableFuture<?> dropped =
          after(38)
              .thenRun(
                  () -> {
                    CompletableFuture<?> crash = after(trips).thenRun(caller::halt);
                    var unused =
                        catchThrowableOfType(SqlException.class, () -> own.execute("DROP TABLE z"));
                    crash.join();
                  });
      Databases.backUp(client, "db", file);
      dropped.join();
      try (Database copy = Databases.restore(client, "copy", file)) {
        tables.add(copy.tables().size());
        if (copy.tables().size() == 2) {
          copy.session().execute("INSERT INTO z VALUES 2");
          assertThat(copy.session().query("TABLE z"))
              .containsExactlyInAnyOrder(List.of(1), List.of(2));
        }
        copy.drop();
      }
    }
    assertThat(tables).contains(2);
  }

  @Test
  void rangesAreKeptAsLongAsTheyAreBeingFilled() {
    Catalog old = cluster.refresh();
    Layout table = old.tables().get(0);
    Groups groups = new Groups(cluster);
    Layout next = table.over(groups.create(table.shape(), 0, Range.END, 1, 0), 1);
    Entry row = new Transaction(cluster).scan(table, Span.ROWS, null).next();
    Janitor janitor = new Janitor(cluster);
    for (int page = 0; page < 100; page++) {
      groups.fill(next, List.of(new Write(row.key(), row.row())));
      IntStream.range(0, 4).forEach(round -> janitor.round());
    }
    groups.publish(new Transaction(cluster), old, old.next(old.script(), List.of(next)));
    assertThat(sql.query("SELECT COUNT(*) FROM a")).containsExactly(List.of(1L));
  }
}
