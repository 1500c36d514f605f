package io.rondo.vdb.cluster;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.rondo.vdb.range.Blocker;
import io.rondo.vdb.range.Decisions;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Span;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Clears what crashed callers leave: prepared transactions, their decisions, and unused groups. */
final class Janitor {
  /** For so long a group's mark must have stayed the same; a maker that lives renews it. */
  static final int ROUNDS_BEFORE_DISCARD = 360;

  static final int ROUNDS_BETWEEN_SETTLING = 12;
  private static final int MAX_FORGOTTEN = 10_000;

  private final Cluster cluster;
  private final Multiset<String> markedRounds = HashMultiset.create();
  private Map<String, byte[]> marksBefore = Map.of();
  private Set<Long> decidedBefore = Set.of();
  private long rounds;

  Janitor(Cluster cluster) {
    this.cluster = cluster;
  }

  void round() {
    Groups groups = new Groups(cluster);
    Map<String, byte[]> marks = groups.storedMarks();
    markedRounds.retainAll(marks.keySet());
    marks.forEach(
        (name, stored) -> {
          Groups.Mark mark = Groups.Mark.read(stored);
          if (mark == Groups.Mark.UNUSED && !Arrays.equals(stored, marksBefore.get(name))) {
            markedRounds.setCount(name, 0);
          }
          if (markedRounds.add(name, 1) >= ROUNDS_BEFORE_DISCARD || mark == Groups.Mark.RETIRED) {
            groups.discard(name, true);
          }
        });

    marksBefore = marks;
    // A coordinator that lives deletes its own decision within a round.
    List<Long> decided = decided();
    List<Long> left = decided.stream().filter(decidedBefore::contains).toList();
    decidedBefore = Set.copyOf(decided);
    if (++rounds % ROUNDS_BETWEEN_SETTLING == 0 || !left.isEmpty()) {
      settleAll();
    }
    if (!left.isEmpty()) {
      cluster.home.send(Op.FORGET, out -> out.list(left, (id, o) -> o.number(id))).answer();
    }
  }

  List<Long> decided() {
    Scan keys = new Scan(new Share(cluster.home), Span.startingWith(Decisions.PREFIX), null, 0);
    return Streams.stream(keys)
        .limit(MAX_FORGOTTEN)
        .map(entry -> Arrays.copyOfRange(entry.key(), Decisions.PREFIX.length, entry.key().length))
        .map(Longs::fromByteArray)
        .toList();
  }

  /**
   * Returns once no range has any transaction that was prepared there before. A range that has one
   * leaves the catalog only by that very transaction, and then has a mark.
   */
  void settleAll() {
    settle(cluster.home);
    for (Layout table : cluster.refresh().tables()) {
      table.ranges().forEach(range -> settle(cluster.site(table, range)));
    }
    Groups groups = new Groups(cluster);
    groups
        .marks()
        .forEach(
            (name, mark) -> {
              if (mark == Groups.Mark.RETIRED) {
                groups.find(name).ifPresent(Janitor::settle);
              }
            });
  }

  /** Waits for the transactions that are prepared in a range, and ends those that do not leave. */
  static void settle(Site site) {
    Duration waited = Duration.ZERO;
    for (List<Blocker> left = pending(site); !left.isEmpty(); ) {
      waited = Site.addWait(waited, site.outwait(left.get(0)));
      left = pending(site).stream().filter(left::contains).toList();
    }
  }

  static List<Blocker> pending(Site site) {
    return site.send(Op.PENDING, out -> {}).answer().list(Blocker::read);
  }
}
