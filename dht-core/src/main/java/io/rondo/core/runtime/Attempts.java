package io.rondo.core.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Requests to peers, whose failure is routine. A bug still fails the result. */
public final class Attempts {
  private Attempts() {}

  /** Turns a routine failure into an empty result. */
  public static <T> CompletableFuture<Optional<T>> attempt(CompletableFuture<T> work) {
    return Futures.recover(
        work.thenApply(Optional::of), failure -> completedFuture(Optional.empty()));
  }

  /** Starts {@code work} for every item at once, and gives the results of those that succeed. */
  public static <I, T> CompletableFuture<List<T>> gather(
      Collection<I> items, Function<I, CompletableFuture<T>> work) {
    return Futures.results(items.stream().map(item -> attempt(work.apply(item))).toList())
        .thenApply(all -> all.stream().flatMap(Optional::stream).toList());
  }
}
