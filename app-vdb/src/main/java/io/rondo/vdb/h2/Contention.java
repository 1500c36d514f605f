package io.rondo.vdb.h2;

import io.rondo.vdb.cluster.Catalog;
import io.rondo.vdb.cluster.Transaction;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * The conflicts that one piece of work has lost. Its first attempt is optimistic; later ones lock
 * their rows, and then hold their tables against other writers.
 */
final class Contention {
  private static final int FREE_READS = 2;
  private static final int FREE_WRITES = 4;
  private static final Duration FIRST_LEASE = Duration.ofSeconds(4);
  private static final int MAX_DOUBLINGS = 4;

  private final Set<Long> contested = new HashSet<>();
  private boolean wrote;
  private int losses;

  int losses() {
    return losses;
  }

  void onStatement(Plan plan) {
    wrote |= plan.kind != Kind.QUERY || plan.locks;
  }

  void onLoss(Set<Long> tables) {
    losses++;
    contested.addAll(tables);
  }

  /** Has a new transaction hold the contested tables, if it is time for that. */
  void protect(Transaction transaction, Catalog catalog) {
    int free = wrote ? FREE_WRITES : FREE_READS;
    if (losses >= free) {
      transaction.hold(
          contested.stream().flatMap(id -> catalog.table(id).stream()).toList(),
          wrote,
          FIRST_LEASE.multipliedBy(1L << Math.min(losses - free, MAX_DOUBLINGS)));
    }
  }

  void forget() {
    losses = 0;
    wrote = false;
    contested.clear();
  }
}
