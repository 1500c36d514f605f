package io.rondo.vdb.h2;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.vdb.cluster.Catalog;
import io.rondo.vdb.cluster.Cluster;
import org.jspecify.annotations.Nullable;

/** A session's {@link Planner}, which is exchanged as the schema changes. */
final class Planning {
  private final SqlDatabase database;
  private final Cluster cluster;
  private volatile @Nullable Planner planner;
  private boolean inTransaction;
  private boolean closed;

  Planning(SqlDatabase database, Cluster cluster) {
    this.database = database;
    this.cluster = cluster;
  }

  /** Returns a planner for the latest catalog, or in a transaction the one that it began with. */
  Planner current() {
    checkState(!closed, "the session is closed");
    Planner present = planner;
    Catalog latest = cluster.catalog();
    if (present != null
        && (inTransaction
            || (present.catalog().epoch() >= latest.epoch() && !present.h2.isBroken()))) {
      return present;
    }
    if (present != null && present.fits(latest)) {
      present.bind(latest);
      return present;
    }
    planner = null;
    if (present != null) {
      present.close();
    }
    present = database.borrow(latest);
    planner = present;
    return present;
  }

  /** Takes the planner that a change of the schema has made. */
  void adopt(Planner next) {
    planner = next;
  }

  /** Asks the catalog whether the schema has changed. */
  boolean isOutdated() {
    Planner present = planner;
    return present != null && !present.fits(cluster.refresh());
  }

  void onBegin() {
    inTransaction = true;
  }

  void onEnd() {
    inTransaction = false;
    Planner present = planner;
    if (present != null) {
      present.leave();
    }
  }

  /** Stops the running statement. Any thread may call it. */
  void cancel() {
    Planner present = planner;
    if (present != null) {
      present.h2.session.cancel();
    }
  }

  void close() {
    closed = true;
    Planner present = planner;
    planner = null;
    if (present != null) {
      database.giveBack(present);
    }
  }
}
