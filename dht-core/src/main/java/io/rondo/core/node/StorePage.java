package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toCollection;

import io.rondo.core.Page;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Outcome;
import io.rondo.core.store.Selection;
import io.rondo.core.store.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A page of a scan or a set, and what is left to read after it. */
record StorePage<T>(
    List<T> items, @Nullable Selection rest, Records records, Function<Entry, T> decode)
    implements Page<T> {

  /** Reads until there is something to show, or nothing left. */
  static <T> CompletableFuture<Page<T>> first(
      Records records, Selection selection, Function<Entry, T> decode) {
    List<Entry> live = new ArrayList<>();
    return records
        .run(() -> readOn(records, selection, live, 1))
        .thenApply(
            rest ->
                new StorePage<>(
                    live.stream().map(decode).toList(), rest.orElse(null), records, decode));
  }

  /** Reads the whole of {@code selection}. */
  static <T> CompletableFuture<List<T>> all(
      Records records, Selection selection, Function<Entry, T> decode) {
    List<Entry> live = new ArrayList<>();
    return records
        .run(() -> readOn(records, selection, live, Integer.MAX_VALUE))
        .thenApply(none -> live.stream().map(decode).collect(toCollection(ArrayList::new)));
  }

  /** Adds slices to {@code live} until it has {@code enough}, and gives what is left to read. */
  private static CompletableFuture<Optional<Selection>> readOn(
      Records records, Selection selection, List<Entry> live, int enough) {
    CompletableFuture<Slice> read = new CompletableFuture<>();
    return Outcome.of(outcome -> records.operations().scan(selection, read::complete, outcome))
        .thenCompose(none -> read)
        .thenCompose(
            slice -> {
              long now = records.host().loop().wallMillis();
              slice.entries().stream().filter(entry -> entry.isLiveAt(now)).forEach(live::add);
              Selection rest = selection.past(slice.reached());
              return rest == null || live.size() >= enough
                  ? completedFuture(Optional.ofNullable(rest))
                  : readOn(records, rest, live, enough);
            });
  }

  @Override
  public boolean hasNext() {
    return rest != null;
  }

  @Override
  public CompletableFuture<Page<T>> next() {
    if (rest == null) {
      throw new NoSuchElementException("this is the last page");
    }
    return first(records, rest, decode);
  }

  @Override
  public String toString() {
    return "Page" + items;
  }
}
