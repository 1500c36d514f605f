package io.rondo.bloom;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.rondo.bloom.ShardReader.Ranked;
import io.rondo.bloom.ShardReader.Stretch;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A search on its way through the shards' hits. It is immutable, so a page can be asked for again.
 *
 * <p>Each shard is asked for a little over its share of a page. A hit can be shown once every shard
 * has been read up to its rank, and only the shards that fall short of that are asked for more: for
 * those hits alone that could still be on the page.
 *
 * @param waiting the hits that have been read and not shown, in order
 */
record Merge(
    Terms terms, int pageSize, List<Cursor> cursors, List<Ranked> waiting, boolean partial) {
  /** A page of long posts is cut short at about this size. */
  private static final long FULL_BYTES = 16 << 20;

  record Cursor(ShardReader reader, Rank reached) {}

  private record Step(Cursor cursor, Stretch stretch, @Nullable RondoException failure) {}

  static CompletableFuture<Hits> start(List<ShardReader> shards, Terms terms, int pageSize) {
    List<Cursor> cursors = shards.stream().map(shard -> new Cursor(shard, Rank.START)).toList();
    return new Merge(terms, pageSize, cursors, List.of(), false).nextPage();
  }

  private CompletableFuture<Hits> nextPage() {
    Rank horizon = horizon();
    int ready = (int) waiting.stream().takeWhile(hit -> hit.rank().compareTo(horizon) <= 0).count();
    long bytes = waiting.stream().limit(ready).mapToLong(hit -> hit.signed().capacity()).sum();
    if (ready >= pageSize || bytes >= FULL_BYTES || horizon.equals(Rank.END)) {
      return completedFuture(pageOf(Math.min(ready, pageSize)));
    }
    Rank needed = waiting.size() >= pageSize ? waiting.get(pageSize - 1).rank() : Rank.END;
    List<CompletableFuture<Step>> steps =
        cursors.stream()
            .filter(cursor -> cursor.reached().compareTo(needed) < 0)
            .map(cursor -> advance(cursor, needed.score()))
            .toList();
    return Futures.results(steps).thenCompose(taken -> after(taken).nextPage());
  }

  private Rank horizon() {
    return Collections.min(Lists.transform(cursors, Cursor::reached));
  }

  /** Returns a shard's mean share of a page, and half a standard deviation more. */
  private int share() {
    double mean = (double) pageSize / cursors.size();
    return Ints.constrainToRange((int) Math.round(mean + Math.sqrt(mean) / 2), 1, pageSize);
  }

  private CompletableFuture<Step> advance(Cursor cursor, int worstScore) {
    return cursor
        .reader()
        .find(new Question.Find(terms, cursor.reached(), worstScore, share()))
        .handle(
            (stretch, thrown) ->
                thrown == null
                    ? new Step(cursor, stretch, null)
                    : new Step(
                        cursor,
                        new Stretch(List.of(), Rank.END, true),
                        ShardReader.failureOf(thrown)));
  }

  private Merge after(List<Step> steps) {
    if (steps.size() == cursors.size() && steps.stream().allMatch(step -> step.failure() != null)) {
      throw requireNonNull(steps.get(0).failure());
    }
    List<Cursor> moved = new ArrayList<>(cursors);
    List<Ranked> hits = new ArrayList<>(waiting);
    for (Step step : steps) {
      ShardReader reader = step.cursor().reader();
      moved.set(reader.shard().number(), new Cursor(reader, step.stretch().reached()));
      hits.addAll(step.stretch().hits());
    }
    hits.sort(Comparator.comparing(Ranked::rank));
    boolean degraded = steps.stream().anyMatch(step -> step.stretch().degraded());
    return new Merge(terms, pageSize, moved, hits, partial || degraded);
  }

  private Hits pageOf(int size) {
    List<Ranked> rest = List.copyOf(waiting.subList(size, waiting.size()));
    return new MergedPage(
        waiting.stream().limit(size).map(Ranked::hit).toList(),
        new Merge(terms, pageSize, cursors, rest, partial));
  }

  private record MergedPage(List<Hit> items, Merge rest) implements Hits {
    @Override
    public boolean isPartial() {
      return rest.partial();
    }

    @Override
    public boolean hasNext() {
      return !rest.waiting().isEmpty() || !rest.horizon().equals(Rank.END);
    }

    @Override
    public CompletableFuture<Hits> next() {
      if (!hasNext()) {
        throw new NoSuchElementException("this is the last page");
      }
      return rest.nextPage();
    }

    @Override
    public String toString() {
      return (isPartial() ? "Partial" : "") + "Hits" + items;
    }
  }
}
