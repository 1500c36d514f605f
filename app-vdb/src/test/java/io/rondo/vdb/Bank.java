package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Accounts and a ledger, with a record of what each transfer's caller was told. */
final class Bank {
  static final int ACCOUNTS = 12;
  private static final long OPENING = 100;

  final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
  private final Set<Long> refused = ConcurrentHashMap.newKeySet();
  private final AtomicLong numbers = new AtomicLong();

  Bank(Database db) {
    try (Session sql = db.session()) {
      sql.execute("CREATE TABLE accounts(id INT PRIMARY KEY, balance BIGINT NOT NULL)");
      sql.execute("CREATE TABLE ledger(id BIGINT PRIMARY KEY, payer INT, payee INT, amount INT)");
      sql.execute(
          "INSERT INTO accounts SELECT x, ? FROM SYSTEM_RANGE(0, %d) r(x)".formatted(ACCOUNTS - 1),
          OPENING);
    }
  }

  void transfer(Database db, RandomGenerator random) {
    long id = numbers.incrementAndGet();
    int payer = random.nextInt(ACCOUNTS);
    int payee = random.nextInt(ACCOUNTS);
    int amount = random.nextInt(1, 50);
    try (Session session = db.session()) {
      session.transact(
          sql -> {
            // The new balance is worked out here, so that a lost update would show.
            long had =
                (Long) sql.query("SELECT balance FROM accounts WHERE id = ?", payer).get(0).get(0);
            sql.execute("UPDATE accounts SET balance = ? WHERE id = ?", had - amount, payer);
            sql.execute("UPDATE accounts SET balance = balance + ? WHERE id = ?", amount, payee);
            return sql.execute("INSERT INTO ledger VALUES (?, ?, ?, ?)", id, payer, payee, amount);
          });
      acknowledged.add(id);
    } catch (SqlException e) {
      expect(e);
      if (!e.sqlState().equals(SqlException.OUTCOME_UNKNOWN)) {
        refused.add(id);
      }
    }
  }

  /** Says whether the total could be read. If it could, it must be right. */
  @CanIgnoreReturnValue
  boolean audit(Database db) {
    try (Session sql = db.session()) {
      assertThat(sql.query("SELECT CAST(SUM(balance) AS BIGINT) FROM accounts"))
          .containsExactly(List.of(ACCOUNTS * OPENING));
      return true;
    } catch (SqlException e) {
      expect(e);
      return false;
    }
  }

  static void expect(SqlException e) {
    if (!Set.of(
            SqlException.CONFLICT, SqlException.UNAVAILABLE, SqlException.OUTCOME_UNKNOWN, "55P03")
        .contains(e.sqlState())) {
      throw e;
    }
  }

  /** Checks the books, and that nothing is left locked. */
  void close(Database db) {
    try (Session sql = db.session()) {
      assertThat(sql.execute("UPDATE accounts SET balance = balance").count()).isEqualTo(ACCOUNTS);
    }
    checkBooks(db, acknowledged);
  }

  /** Writes a backup, and returns the check of what comes back from it. */
  Consumer<Node> backUp(Node from, Path file) throws IOException {
    Set<Long> before = Set.copyOf(acknowledged);
    Databases.backUp(from, "bank", file);
    return node -> {
      try (Database copy = Databases.restore(node, "copy", file)) {
        checkBooks(copy, before);
        copy.drop();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private void checkBooks(Database db, Set<Long> expected) {
    try (Session sql = db.session()) {
      Set<Long> booked = new HashSet<>();
      sql.query("SELECT id FROM ledger").forEach(row -> booked.add((Long) row.get(0)));
      assertThat(Sets.difference(expected, booked)).as("lost").isEmpty();
      assertThat(Sets.intersection(refused, booked)).as("refused, and yet done").isEmpty();
      assertThat(
              sql.query(
                  """
                  SELECT id FROM accounts a WHERE balance <> ?
                    + (SELECT COALESCE(SUM(amount), 0) FROM ledger WHERE payee = a.id)
                    - (SELECT COALESCE(SUM(amount), 0) FROM ledger WHERE payer = a.id)
                  """,
                  OPENING))
          .as("accounts that the ledger does not explain")
          .isEmpty();
    }
    assertThat(audit(db)).isTrue();
  }
}
