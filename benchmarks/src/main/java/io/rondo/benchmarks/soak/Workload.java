package io.rondo.benchmarks.soak;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.vdb.SqlException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One use of the ring, repeated on a thread of its own. It remembers what was acknowledged, and
 * holds what it reads against that. A call may fail, but only in the ways that are documented.
 */
abstract class Workload {
  final String name;
  final SplittableRandom random;
  private final Duration period;

  private final AtomicLong steps = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();
  private volatile boolean auditDue;
  private volatile boolean degraded;
  private volatile String lastFailure = "a call has not ended";

  Workload(String name, Duration period, SplittableRandom random) {
    this.name = name;
    this.period = period;
    this.random = random.split();
  }

  /** Makes one change, or one request. */
  abstract void step() throws Exception;

  /** Reads back all that was acknowledged. It follows a step that succeeded, on a healthy ring. */
  void audit() throws Exception {}

  /** Stands for a failure of the call, where something may come late but must come. */
  static void awaiting(boolean come, String what) throws TimeoutException {
    if (!come) {
      throw new TimeoutException("waiting for " + what);
    }
  }

  final void demand(boolean holds, String format, Object... arguments) {
    if (!holds) {
      Orders.tellBroken(name + ": " + Strings.lenientFormat(format, arguments));
    }
  }

  /** Checks a read of the store, unless its range may be degraded and so lack the last writes. */
  final <K, V> void check(Ledger<K, V> ledger, K key, Optional<V> read) {
    demand(
        degraded || ledger.allowed(key).contains(read),
        "%s is %s, and must be one of %s",
        key,
        read,
        ledger.allowed(key));
  }

  final void expectDegradedRanges() {
    degraded = true;
  }

  final void requestAudit() {
    auditDue = true;
  }

  final boolean isAuditDue() {
    return auditDue;
  }

  final String trouble() {
    return name + ": " + lastFailure;
  }

  String tally() {
    return name + "," + steps + "," + failures;
  }

  final void start() {
    new Thread(this::run, name).start();
  }

  private void run() {
    while (true) {
      try {
        boolean auditing = auditDue;
        if (auditing) {
          degraded = false;
        }
        step();
        steps.incrementAndGet();
        if (auditing) {
          audit();
          auditDue = false;
        }
      } catch (Exception e) {
        failures.incrementAndGet();
        lastFailure = String.valueOf(Futures.cause(e));
        Orders.log(trouble());
        if (!isDocumented(e)) {
          e.printStackTrace();
          Orders.tellBroken(trouble());
        }
      }
      Uninterruptibles.sleepUninterruptibly(period);
    }
  }

  private static boolean isDocumented(Exception failure) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof SqlException sql
        ? Set.of(
                SqlException.CONFLICT,
                SqlException.OUTCOME_UNKNOWN,
                SqlException.UNAVAILABLE,
                "55P03")
            .contains(sql.sqlState())
        : cause instanceof RondoException || cause instanceof TimeoutException;
  }

  /**
   * Repeats a step of setting up until it succeeds. The suite ends a process that takes too long.
   */
  @CanIgnoreReturnValue
  static <T extends @Nullable Object> T insist(Supplier<T> call) {
    while (true) {
      try {
        return call.get();
      } catch (RuntimeException e) {
        if (!isDocumented(e)) {
          throw e;
        }
        Orders.log("trying again after " + Futures.cause(e));
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      }
    }
  }
}
