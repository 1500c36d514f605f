package io.rondo.vdb.cluster;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparingLong;

import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Span;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Replaces adjacent ranges by others: a split or a merge. The rows are copied while the old ranges
 * serve, and then those that changed meanwhile. Writers wait only for the last of these, and for
 * the transaction that swaps the ranges, which commits only if the old ones have not changed since.
 */
public final class Recut {
  /** The most ranges of one table. */
  public static final int MAX_RANGES = 1024;

  private static final Duration LEASE = Duration.ofSeconds(10);
  private static final int FREE_ROUNDS = 8;
  private static final int MOST_BACKLOG = 50_000;
  private static final int PAGES_TO_A_HOLD = 16;

  private final Cluster cluster;
  private final Layout table;
  private final List<Range> old;
  private final Groups groups;
  private final Map<Range, Long> steps = new HashMap<>();
  private final long copier;

  private Recut(Cluster cluster, Layout table, List<Range> old) {
    this.cluster = cluster;
    this.table = table;
    this.old = old;
    groups = new Groups(cluster);
    copier = cluster.counters().newId();
  }

  /** Refuses a number of ranges that no table can have. */
  public static void checkCount(int ranges) {
    checkArgument(
        ranges >= 1 && ranges <= MAX_RANGES,
        "a table has 1 to %s ranges, got %s",
        MAX_RANGES,
        ranges);
  }

  /** Replaces {@code old} by {@code count} ranges, and sets how few the table may have. */
  public static void run(Cluster cluster, Layout table, List<Range> old, int count, int least) {
    Recut recut = new Recut(cluster, table, old);
    try {
      recut.into(count, least);
    } finally {
      recut.groups.abandon();
    }
  }

  private void into(int count, int least) {
    long from = old.get(0).from();
    long to = old.get(old.size() - 1).to();
    long bytes =
        cluster.measures().ofRanges(table.over(old, least)).stream()
            .mapToLong(Measures.Size::bytes)
            .sum();
    Layout target = table.over(groups.create(table.shape(), from, to, count, bytes), least);
    old.forEach(range -> copy(range, target));
    old.forEach(range -> catchUp(range, target, null));
    try (Transaction swap = new Transaction(cluster)) {
      swap.hold(table, old, true, LEASE);
      old.forEach(range -> catchUp(range, target, swap));
      Catalog catalog = cluster.refresh();
      Layout now =
          catalog
              .table(table.id())
              .filter(t -> t.shape().equals(table.shape()) && t.ranges().containsAll(old))
              .orElseThrow(cluster::stale);
      List<Range> ranges = new ArrayList<>(now.ranges());
      ranges.removeAll(old);
      ranges.addAll(target.ranges());
      ranges.sort(comparingLong(Range::from));
      List<Layout> tables = new ArrayList<>(catalog.tables());
      tables.set(tables.indexOf(now), now.over(ranges, least));
      groups.publish(swap, catalog, catalog.next(catalog.script(), tables));
    }
  }

  private void copy(Range range, Layout target) {
    try (Transaction brake = new Transaction(cluster)) {
      int held = 0;
      for (byte[] resume = Span.ROWS.from(); resume != null; ) {
        Span rest = new Span(resume, Span.ROWS.to());
        Unpacker in = step(range, Op.COPY, rest::write);
        Page page = Page.read(in);
        // A bulk load would outrun the copy for good, so it gets only a turn now and then.
        if (in.number() > MOST_BACKLOG && ++held % PAGES_TO_A_HOLD != 0) {
          brake.hold(table, List.of(range), true, LEASE);
        } else {
          brake.letGo();
        }
        groups.fill(target, page.entries().stream().map(e -> new Write(e.key(), e.row())).toList());
        resume = page.resume();
      }
    }
  }

  private void catchUp(Range range, Layout target, @Nullable Transaction swap) {
    for (int round = 0; swap != null || round < FREE_ROUNDS; round++) {
      Unpacker in = step(range, Op.CATCH_UP, out -> out.flag(swap != null));
      long version = in.number();
      groups.fill(target, in.list(Write::read));
      if (!in.flag()) {
        if (swap != null) {
          swap.rely(table, range, version);
        }
        return;
      }
    }
  }

  private Unpacker step(Range range, Op op, Consumer<Packer> fields) {
    return cluster
        .site(table, range)
        .send(
            op,
            out -> fields.accept(out.number(copier).number(steps.merge(range, 1L, Long::sum) - 1)))
        .answer();
  }
}
