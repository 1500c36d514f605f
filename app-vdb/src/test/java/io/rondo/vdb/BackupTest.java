package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A database's own backup. {@link BankTest} takes them under faults. */
class BackupTest {
  private final Simulation sim = Simulation.of(1, Chord.routing(), 3);
  private final Node client = sim.addClient();
  private Path file;
  private Database db;
  private Session sql;

  @BeforeEach
  void create(@TempDir Path folder) {
    file = folder.resolve("dump");
    sim.nodes().stream()
        .filter(node -> node.self().isMember())
        .forEach(node -> Databases.host(node, Twins.BY_HAND));
    db = Databases.create(client, "db", 2);
    sql = db.session();
  }

  private static void fails(String state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(SqlException.class, e -> assertThat(e.sqlState()).isEqualTo(state));
  }

  @Test
  void schemaAndCountersComeBackAndNothingIsOverwritten() throws IOException {
    sql.execute("CREATE TABLE t(id INT GENERATED ALWAYS AS IDENTITY, name TEXT UNIQUE)");
    sql.execute("CREATE VIEW v AS SELECT COUNT(DISTINCT id) FROM t");
    sql.execute("INSERT INTO t(name) VALUES ('a'), ('b'), ('c')");
    assertThat(Databases.catalogsOn(sim.nodes().get(0))).containsExactly("db");
    Databases.backUp(client, "db", file);
    sql.execute("DELETE FROM t");

    fails(SqlException.DATABASE_EXISTS, () -> Databases.restore(client, "db", file));
    Session copy = Databases.restore(client, "copy", file).session();
    copy.execute("INSERT INTO t(name) VALUES ('d')");
    fails("23505", () -> copy.execute("INSERT INTO t(name) VALUES ('a')"));
    copy.execute("CREATE INDEX ON t(id)");
    assertThat(copy.query("SELECT * FROM v")).containsExactly(List.of(4L));
    assertThat(sql.query("SELECT * FROM v")).containsExactly(List.of(0L));

    byte[] whole = Files.readAllBytes(file);
    for (int length : new int[] {0, whole.length / 2, whole.length - 1}) {
      Files.write(file, Arrays.copyOf(whole, length));
      fails("22000", () -> Databases.restore(client, "other", file));
    }
    fails(SqlException.NO_DATABASE, () -> Databases.open(client, "other"));
  }

  @Test
  void aDatabaseIsNotReplacedWhileItsMembersAreSilentNorForHavingNoTable() throws IOException {
    sql.execute("CREATE VIEW v AS SELECT 7");
    Databases.backUp(client, "db", file);
    fails(SqlException.DATABASE_EXISTS, () -> Databases.restore(client, "db", file));

    sql.execute("CREATE TABLE t AS SELECT 8 n");
    Node swamped = sim.add();
    swamped.ready().join();
    swamped.handle(
        new Protocol<>("vdb/running/1", Boolean.class, String[].class),
        (from, request) -> {
          throw new IllegalStateException("too busy");
        });
    sim.advance(Duration.ofSeconds(10));
    fails(SqlException.UNAVAILABLE, () -> Databases.restore(client, "db", file));
    assertThat(sql.query("SELECT * FROM v, t")).containsExactly(List.of(7, 8));
  }

  /** The simulator has one thread, so the transfer is set off after each round trip in turn. */
  @Test
  void aTransferAtAnyPointIsInTheBackupWholeOrNotAtAll() throws IOException {
    Bank bank = new Bank(Databases.create(client, "bank", 2));
    Database teller = Databases.open(sim.addClient(), "bank");
    for (int trips = 0; trips < 18; trips += 3) {
      CompletableFuture<?> meanwhile = client.lookup(0);
      for (int i = 0; i < trips; i++) {
        meanwhile = meanwhile.thenCompose(x -> client.lookup(0));
      }
      meanwhile = meanwhile.thenRun(() -> bank.transfer(teller, sim.random()));
      Consumer<Node> check = bank.backUp(client, file);
      meanwhile.join();
      check.accept(client);
    }
    assertThat(bank.acknowledged).hasSize(6);
  }
}
