package io.rondo.sns.record;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Futures of values that may be missing. */
public final class Maybe {
  private Maybe() {}

  /** As {@link Futures#map(Collection, Function)}, keeping the results that are present. */
  public static <T, R> CompletableFuture<List<R>> present(
      Collection<T> items, Function<T, CompletableFuture<Optional<R>>> step) {
    return Futures.map(items, step)
        .thenApply(found -> found.stream().flatMap(Optional::stream).toList());
  }

  /** Goes on with {@code step} if there is a value. */
  public static <T, R> CompletableFuture<Optional<R>> ifPresent(
      CompletableFuture<Optional<T>> first, Function<T, CompletableFuture<Optional<R>>> step) {
    return first.thenCompose(found -> found.isPresent() ? step.apply(found.get()) : none());
  }

  /** Goes on with {@code step} if there is no value. */
  public static <T> CompletableFuture<Optional<T>> orElse(
      CompletableFuture<Optional<T>> first, Supplier<CompletableFuture<Optional<T>>> step) {
    return first.thenCompose(found -> found.isPresent() ? completedFuture(found) : step.get());
  }

  /** Returns a future of no value. */
  public static <T> CompletableFuture<Optional<T>> none() {
    return completedFuture(Optional.empty());
  }
}
