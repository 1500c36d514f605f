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
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * A caller fails after each round trip of its work in turn. Every message takes the same time, so
 * that leaves out no step.
 */
class CrashedCallerTest {
  private static final Duration DELAY = Duration.ofMillis(15);
  private static final String RAISE = "UPDATE t SET n = n + 1";

  private final Simulation sim = Simulation.of(1, Chord.routing(), 3);
  private final Node clock = sim.addClient();
  private final Database db;
  private final Session sql;
  private final Cluster cluster;

  CrashedCallerTest() {
    sim.nodes()
        .forEach(node -> Databases.host(node, Hosting.inMemory().balanceEvery(Duration.ZERO)));
    Node auditor = sim.addClient();
    db = Databases.create(auditor, "db", 2);
    sql = db.session();
    sql.execute("CREATE TABLE t(id INT PRIMARY KEY, n INT)");
    sql.execute("INSERT INTO t SELECT x, 0 FROM SYSTEM_RANGE(1, 8) r(x)");
    cluster = Cluster.open(auditor, "db");
    sim.delay(DELAY, DELAY);
  }

  private CompletableFuture<?> after(int roundTrips, Runnable action) {
    CompletableFuture<?> time = clock.statusOf(sim.node(0).self());
    for (int i = 1; i < roundTrips; i++) {
      time = time.thenCompose(x -> clock.statusOf(sim.node(0).self()));
    }
    return time.thenRun(action);
  }

  /** Runs the work again and again, with the fault ever later, until it comes too late. */
  private void atEachStep(
      Consumer<Database> work, Consumer<Node> fault, Consumer<@Nullable SqlException> check) {
    atSteps(1, work, fault, check);
  }

  private void atSteps(
      int stride,
      Consumer<Database> work,
      Consumer<Node> fault,
      Consumer<@Nullable SqlException> check) {
    AtomicBoolean over = new AtomicBoolean();
    for (int step = 1; !over.get(); step += stride) {
      Node caller = sim.addClient();
      AtomicBoolean done = new AtomicBoolean();
      try (Database own = Databases.open(caller, "db")) {
        own.ranges("t");
        CompletableFuture<?> struck =
            after(
                step,
                () -> {
                  over.set(done.get());
                  fault.accept(caller);
                });
        SqlException failure = catchThrowableOfType(SqlException.class, () -> work.accept(own));
        done.set(true);
        struck.join();
        check.accept(failure);
      }
      caller.halt();
    }
  }

  /** Returns what every row has, as it must have the same. */
  private int value() {
    List<List<Object>> values = sql.query("SELECT n, COUNT(*) FROM t GROUP BY n");
    assertThat(values).singleElement().matches(row -> row.get(1).equals(8L));
    return (Integer) values.get(0).get(0);
  }

  private void sweep(int rounds) {
    Janitor janitor = new Janitor(cluster);
    IntStream.range(0, rounds).forEach(round -> janitor.round());
  }

  private void nothingIsLeft() {
    assertThat(new Janitor(cluster).decided()).as("decisions").isEmpty();
    assertThat(new Groups(cluster).marks()).as("marks").isEmpty();
    int groups = 1;
    for (Layout table : cluster.refresh().tables()) {
      groups += table.ranges().size();
      table.ranges().forEach(r -> assertThat(Janitor.pending(cluster.site(table, r))).isEmpty());
    }
    for (Node member : sim.nodes()) {
      assertThat(clock.agreements().countsOn(member.self()).join().held()).isEqualTo(groups);
    }
  }

  /** Returns a check that a commit did what its caller was told, and notes how each ended. */
  private Consumer<@Nullable SqlException> raises(Set<String> endings) {
    int[] before = {0};
    return failure -> {
      int rise = value() - before[0];
      before[0] += rise;
      endings.add((failure == null ? "done" : failure.sqlState()) + " " + rise);
    };
  }

  @Test
  void aCommitIsWholeOrNothingAndIsClearedUpUnasked() {
    Set<String> endings = new HashSet<>();
    atEachStep(
        own -> own.session().execute(RAISE),
        Node::halt,
        raises(endings).andThen(failure -> sweep(2)));
    assertThat(endings)
        .contains("58000 0", "08007 1")
        .isSubsetOf("58000 0", "08007 0", "08007 1", "done 1");
    nothingIsLeft();

    atEachStep(
        own -> own.session().execute(RAISE),
        Node::halt,
        failure -> {
          sweep(Janitor.ROUNDS_BETWEEN_SETTLING + 2);
          nothingIsLeft();
          value();
        });
  }

  @Test
  void aCallerThatWakesAfterItsDecisionIsForgottenCommitsOnceOrNotAtAll() {
    Set<String> endings = new HashSet<>();
    atEachStep(
        own -> own.session().execute(RAISE),
        caller -> {
          sim.pause(caller, Duration.ofSeconds(10));
          value();
          sweep(2);
        },
        raises(endings));
    assertThat(endings).containsExactly("done 1");
    sweep(2);
    nothingIsLeft();
  }

  @Test
  void aSplitLosesNoRowAndLeavesNoGroup() {
    Set<Integer> counts = new HashSet<>();
    int[] raised = {0};
    atSteps(
        Integer.getInteger("rondo.seeds", 24) > 24 ? 1 : 5,
        own -> own.split("t", 3 - cluster.refresh().tables().get(0).ranges().size()),
        Node::halt,
        failure -> {
          sql.execute(RAISE);
          assertThat(value()).isEqualTo(++raised[0]);
          counts.add(cluster.refresh().tables().get(0).ranges().size());
        });
    assertThat(counts).containsExactlyInAnyOrder(1, 2);
    assertThat(new Groups(cluster).marks()).isNotEmpty();
    sweep(Janitor.ROUNDS_BEFORE_DISCARD + 1);
    sim.advance(Duration.ofMinutes(3)); // A replica that was never founded goes by itself.
    nothingIsLeft();
  }

  @Test
  void aDeadCallersLockIsFreedWhicheverMemberTookIt() {
    List<Session> atMembers = new ArrayList<>();
    for (Node member : sim.nodes()) {
      Session session = Databases.open(member, "db").session();
      session.transact(s -> s.execute(RAISE + " WHERE id = 1"));
      atMembers.add(session);
    }
    sim.advance(Duration.ofSeconds(5));
    Session abandoned = atMembers.get(0);
    abandoned.begin();
    abandoned.execute(RAISE + " WHERE id = 1");

    List<Duration> waits = new ArrayList<>();
    for (Session waiter : atMembers.subList(1, 3)) {
      Duration start = sim.elapsed();
      waiter.transact(s -> s.execute(RAISE + " WHERE id = 1"));
      waits.add(sim.elapsed().minus(start));
    }
    assertThat(waits.get(0)).isGreaterThanOrEqualTo(LockService.PATIENCE);
    assertThat(waits.get(1)).isLessThan(Duration.ofSeconds(1));
    assertThat(catchThrowableOfType(SqlException.class, abandoned::commit).isRetryable()).isTrue();
  }

  @Test
  void transactionsDoNotKeepAskingADeadMemberForLocks() {
    for (Node member : sim.nodes()) {
      sim.pause(member, Duration.ofSeconds(20));
      sim.advance(Duration.ofSeconds(5));
      // A row for each, as a member that wakes may grant a lock that was given up long ago.
      int row = 1 + sim.nodes().indexOf(member);
      sql.transact(s -> s.execute(RAISE + " WHERE id = ?", row));
      Duration start = sim.elapsed();
      sql.transact(s -> s.execute(RAISE + " WHERE id = ?", row));
      assertThat(sim.elapsed().minus(start)).isLessThan(Duration.ofSeconds(1));
      sim.advance(Duration.ofSeconds(30));
    }
  }

  @Test
  void aDeadlockIsBrokenAtOnceByAbortingTheYounger() {
    Session younger = Databases.open(sim.node(1), "db").session();
    younger.transact(s -> s.execute(RAISE + " WHERE id = 3"));
    sql.transact(s -> s.execute(RAISE + " WHERE id = 3"));
    sim.advance(Duration.ofSeconds(5));
    sql.begin();
    sql.execute(RAISE + " WHERE id = 1");
    younger.begin();
    younger.execute(RAISE + " WHERE id = 2");

    Duration start = sim.elapsed();
    List<SqlException> failures = new ArrayList<>();
    CompletableFuture<?> rival =
        after(
            10,
            () ->
                failures.add(
                    catchThrowableOfType(
                        SqlException.class, () -> younger.execute(RAISE + " WHERE id = 1"))));
    sql.execute(RAISE + " WHERE id = 2");
    sql.commit();
    rival.join();
    assertThat(failures.get(0)).hasMessageContaining("deadlock");
    assertThat(sim.elapsed().minus(start)).isLessThan(LockService.PATIENCE);
    assertThat(sql.query("SELECT n FROM t WHERE id < 3")).containsExactly(List.of(1), List.of(1));
  }
}
