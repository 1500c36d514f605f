package io.rondo.benchmarks.soak;

import static java.util.Objects.requireNonNull;

import io.rondo.core.Node;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Moves money between accounts on several ranges, against a rival. A transfer follows from its
 * teller and its number, which it commits too, so every balance can be worked out from the tallies.
 */
final class Teller extends Workload {
  static final int TELLERS = 2;
  private static final int ACCOUNTS = 12;

  private record Transfer(int from, int to, long amount) {
    static Transfer of(int teller, long number) {
      SplittableRandom random = new SplittableRandom(number * TELLERS + teller);
      return new Transfer(
          random.nextInt(ACCOUNTS), random.nextInt(ACCOUNTS), random.nextInt(1, 100));
    }
  }

  private final Session session;
  private final int teller;
  private long done;
  private boolean nextMayBeDone;

  Teller(Database bank, int teller, SplittableRandom random) {
    super("sql" + teller, Duration.ofMillis(400), random);
    this.teller = teller;
    session = bank.session();
  }

  /** Makes the accounts, and after them a row for each teller's tally. */
  static Database openBank(Node node) {
    Database bank = insist(() -> Databases.create(node, "bank", 3));
    try (Session sql = bank.session()) {
      sql.execute("CREATE TABLE books(id INT PRIMARY KEY, amount BIGINT)");
      for (int id = 0; id < ACCOUNTS + TELLERS; id++) {
        sql.execute("INSERT INTO books VALUES (?, 0)", id);
      }
    }
    return bank;
  }

  @Override
  void step() {
    try {
      boolean made = session.transact(this::transfer);
      demand(made || nextMayBeDone, "the tally is not %s", done);
    } catch (SqlException e) {
      nextMayBeDone |= e.sqlState().equals(SqlException.OUTCOME_UNKNOWN);
      throw e;
    }
    nextMayBeDone = false;
    done++;
    if (done % 4 == 0) {
      audit();
    }
  }

  private boolean transfer(Session sql) {
    String tally = "UPDATE books SET amount = amount + 1 WHERE id = ? AND amount = ?";
    if (sql.execute(tally, ACCOUNTS + teller, done).count() == 0) {
      return false;
    }
    Transfer transfer = Transfer.of(teller, done);
    String add = "UPDATE books SET amount = amount + ? WHERE id = ?";
    sql.execute(add, -transfer.amount(), transfer.from());
    sql.execute(add, transfer.amount(), transfer.to());
    return true;
  }

  @Override
  void audit() {
    long[] books =
        session.query("SELECT amount FROM books ORDER BY id").stream()
            .mapToLong(row -> (Long) requireNonNull(row.get(0)))
            .toArray();
    long[] due = new long[ACCOUNTS + TELLERS];
    for (int each = 0; each < TELLERS; each++) {
      due[ACCOUNTS + each] = each == teller ? done : books[ACCOUNTS + each];
      for (long number = 0; number < due[ACCOUNTS + each]; number++) {
        Transfer transfer = Transfer.of(each, number);
        due[transfer.from()] -= transfer.amount();
        due[transfer.to()] += transfer.amount();
      }
    }
    demand(
        Arrays.equals(books, due),
        "the books are %s, and must be %s",
        Arrays.toString(books),
        Arrays.toString(due));
  }
}
