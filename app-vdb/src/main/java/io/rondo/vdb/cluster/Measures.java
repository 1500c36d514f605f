package io.rondo.vdb.cluster;

import io.rondo.core.agreement.GroupStatus;
import io.rondo.vdb.RangeInfo;
import io.rondo.vdb.range.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The sizes of tables: asked for afresh, or remembered for a planner that can do with a guess. */
public final class Measures {
  private static final int USES_OF_A_GUESS = 200;

  /** The size of a range or a table, and how many requests its leaders have had. */
  public record Size(long rows, long bytes, long requests) {}

  private record Guess(Size size, AtomicInteger uses) {}

  private final Cluster cluster;
  private final Map<Long, Guess> guesses = new ConcurrentHashMap<>();

  Measures(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns a table's size as it lately was. */
  public Size guess(Layout table) {
    Guess guess = guesses.get(table.id());
    if (guess == null || guess.uses().incrementAndGet() > USES_OF_A_GUESS) {
      List<Size> sizes = ofRanges(table);
      long rows = sizes.stream().mapToLong(Size::rows).sum();
      guess =
          new Guess(
              new Size(rows, sizes.stream().mapToLong(Size::bytes).sum(), 0), new AtomicInteger());
      guesses.put(table.id(), guess);
    }
    return guess.size();
  }

  /** Notes that this node has written so many rows, which wears a guess out in proportion. */
  void wrote(Layout table, int rows) {
    Guess guess = guesses.get(table.id());
    if (guess != null) {
      long wear = 1 + 4L * USES_OF_A_GUESS * rows / (guess.size().rows() + 1);
      if (guess.uses().addAndGet((int) Math.min(wear, USES_OF_A_GUESS)) >= USES_OF_A_GUESS) {
        guesses.remove(table.id());
      }
    }
  }

  List<Size> ofRanges(Layout table) {
    return ofRanges(table, false);
  }

  /** A round of balancing says that it is one, as ranges tell the age of their pins by that. */
  List<Size> ofRanges(Layout table, boolean round) {
    List<Site.Call> calls =
        table.ranges().stream()
            .map(r -> cluster.site(table, r).send(Op.MEASURE, o -> o.flag(round)))
            .toList();
    return calls.stream()
        .map(Site.Call::answer)
        .map(in -> new Size(in.number(), in.number(), in.number()))
        .toList();
  }

  /** Asks each range of a table how it stands. */
  public List<RangeInfo> describe(Layout table) {
    List<Size> sizes = ofRanges(table);
    List<RangeInfo> infos = new ArrayList<>();
    for (Range range : table.ranges()) {
      Size size = sizes.get(infos.size());
      GroupStatus status = cluster.await(cluster.site(table, range).group.status());
      infos.add(
          new RangeInfo(
              range.group(),
              range.from(),
              range.to(),
              size.rows(),
              size.bytes(),
              status.leader(),
              status.voters()));
    }
    return infos;
  }
}
