package io.rondo.vdb.cluster;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.agreement.OutcomeUnknownException;
import io.rondo.core.async.Futures;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Blocker;
import io.rondo.vdb.range.Decisions;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Proposal;
import io.rondo.vdb.range.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Commits a transaction. Within one range that is one command. Across ranges it is two phases, and
 * the decision is a key in the catalog's group that is written once: by the coordinator, or as an
 * abort by anyone who has waited too long for it. So no range depends on the coordinator's life.
 */
final class Commit {
  private static final long LEAST_PATIENCE_MILLIS = 2000;
  private static final long BYTES_PER_MILLI = 1000;
  private static final int MAX_ROUNDS = 12;

  private final Cluster cluster;
  private final List<Share> shares;
  private final long holder;

  Commit(Cluster cluster, Collection<Share> all, long holder) {
    this.cluster = cluster;
    this.holder = holder;
    shares = new ArrayList<>(all.size());
    for (Share share : all) {
      if (!share.isEmpty()) {
        shares.add(share);
      }
    }
  }

  /**
   * @param asked each range's {@link Share#confirm}, if they were sent after the last read
   */
  void run(List<Site.Call> asked) {
    Evidence evidence = cluster.witness.get();
    if (evidence != null) {
      evidence.note(shares);
    }
    if (shares.size() == 1 && !shares.get(0).writes.isEmpty()) {
      List<Proposal> parts = shares.get(0).proposals(0, holder, 0);
      if (parts.size() == 1) {
        inOnePhase(shares.get(0).site, parts.get(0));
        return;
      }
    }
    if (isReadOnly() && readsHold(asked)) {
      return;
    }
    Duration waited = Duration.ZERO;
    for (int round = 0; round < MAX_ROUNDS; ) {
      Map.Entry<Site, Blocker> obstacle = inTwoPhases();
      if (obstacle == null) {
        return;
      }
      waited = Site.addWait(waited, obstacle.getKey().outwait(obstacle.getValue()));
      round += obstacle.getValue().prepared() ? 1 : 0;
    }
    throw Cluster.conflict("other transactions kept getting in the way");
  }

  private boolean isReadOnly() {
    for (Share share : shares) {
      if (!share.writes.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Says whether the reads are known to show one instant. Across ranges only versions can tell
   * that, as rows may change and change back between the checks; false leaves it to the two phases.
   */
  private boolean readsHold(List<Site.Call> asked) {
    if (shares.isEmpty() || (shares.size() == 1 && shares.get(0).replies == 1)) {
      return true;
    }
    return Share.allHold(asked.isEmpty() ? shares.stream().map(Share::confirm).toList() : asked);
  }

  private static void inOnePhase(Site site, Proposal proposal) {
    try {
      site.send(Op.WRITE, proposal::write).answer();
    } catch (SqlException e) {
      if (e.getCause() instanceof OutcomeUnknownException) {
        throw new SqlException(
            SqlException.OUTCOME_UNKNOWN, "the commit got no answer: " + e.getMessage(), -1, e);
      }
      throw e;
    }
  }

  /** Returns null once committed, or else who was in the way, and where. */
  private Map.@Nullable Entry<Site, Blocker> inTwoPhases() {
    long id = cluster.counters().newId();
    Map.Entry<Site, Blocker> obstacle;
    try {
      obstacle = prepare(id);
    } catch (SqlException e) {
      finish(id, false);
      throw e;
    }
    if (obstacle != null) {
      finish(id, false);
      return obstacle;
    }
    Decisions.Outcome outcome = cluster.commit(id);
    if (outcome == Decisions.Outcome.FORGOTTEN) {
      finish(id, false);
      cluster.counters().renewIds();
      return inTwoPhases();
    }
    boolean committed = outcome == Decisions.Outcome.COMMITTED;
    var unused =
        finish(id, committed)
            .thenRun(
                () -> Cluster.put(cluster.home, List.of(new Write(Decisions.keyOf(id), null))));
    if (!committed) {
      throw Cluster.conflict("the commit took so long that another transaction aborted it");
    }
    return null;
  }

  /** It never waits while it holds something, so there is no deadlock. */
  private Map.@Nullable Entry<Site, Blocker> prepare(long id) {
    long patience =
        LEAST_PATIENCE_MILLIS + shares.stream().mapToLong(Share::weight).sum() / BYTES_PER_MILLI;
    List<List<Proposal>> parts =
        shares.stream().map(s -> s.proposals(id, holder, patience)).toList();
    int rounds = parts.stream().mapToInt(List::size).max().orElse(0);
    for (int round = 0; round < rounds; round++) {
      Map<Site, Site.Call> calls = new LinkedHashMap<>();
      for (int i = 0; i < shares.size(); i++) {
        if (round < parts.get(i).size()) {
          Site site = shares.get(i).site;
          calls.put(site, site.send(Op.PREPARE, parts.get(i).get(round)::write));
        }
      }
      // An abort must not overtake a prepare, which would then stay until someone timed it out.
      calls.values().forEach(Site.Call::arrive);
      for (Map.Entry<Site, Site.Call> call : calls.entrySet()) {
        Blocker blocker = call.getValue().blocker();
        if (blocker != null) {
          return Map.entry(call.getKey(), blocker);
        }
      }
    }
    return null;
  }

  @CanIgnoreReturnValue
  private CompletableFuture<?> finish(long id, boolean commit) {
    return Futures.allOf(shares.stream().map(s -> s.site.finish(id, commit)).toList());
  }
}
