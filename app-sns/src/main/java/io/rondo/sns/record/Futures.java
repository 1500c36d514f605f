package io.rondo.sns.record;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import io.rondo.core.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fan-out over futures. */
public final class Futures {
  private static final Logger log = LoggerFactory.getLogger(Futures.class);
  private static final int USUAL_WIDTH = 512;

  private Futures() {}

  /** Returns a future that is complete already. */
  public static CompletableFuture<Void> done() {
    return CompletableFuture.allOf();
  }

  /** Calls {@code step} on each item, some hundreds at a time, and keeps their order. */
  public static <T, R> CompletableFuture<List<R>> map(
      Collection<T> items, Function<T, CompletableFuture<R>> step) {
    return map(items, USUAL_WIDTH, step);
  }

  /** As {@link #map(Collection, Function)}, {@code width} at a time. */
  public static <T, R> CompletableFuture<List<R>> map(
      Collection<T> items, int width, Function<T, CompletableFuture<R>> step) {
    CompletableFuture<List<R>> results = completedFuture(new ArrayList<>(items.size()));
    for (List<T> some : Iterables.partition(List.copyOf(items), width)) {
      results =
          results.thenCompose(
              before -> {
                List<CompletableFuture<R>> started = some.stream().map(step).toList();
                return CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                    .thenApply(
                        all -> {
                          started.forEach(each -> before.add(each.join()));
                          return before;
                        });
              });
    }
    return results;
  }

  /** As {@link #map(Collection, Function)}, keeping the results that are present. */
  public static <T, R> CompletableFuture<List<R>> present(
      Collection<T> items, Function<T, CompletableFuture<Optional<R>>> step) {
    return map(items, step).thenApply(found -> found.stream().flatMap(Optional::stream).toList());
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

  /** Drops a future's value. */
  public static CompletableFuture<Void> discard(CompletableFuture<?> future) {
    return future.thenAccept(value -> {});
  }

  /** Returns the same as one of a node's own futures, so that waiting for it runs a simulation. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the result.
  public static <T> CompletableFuture<T> on(Node node, CompletableFuture<T> future) {
    CompletableFuture<T> result = node.ready().newIncompleteFuture();
    future.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            result.complete(value);
          } else {
            result.completeExceptionally(failure);
          }
        });
    return result;
  }

  /** Lets work go on that nobody waits for, and that a later call repeats if it fails. */
  @SuppressWarnings("FutureReturnValueIgnored") // This is where such futures end.
  public static void background(String what, CompletableFuture<?> work) {
    work.whenComplete(
        (value, failure) -> {
          if (failure != null) {
            log.debug("{} failed", what, failure);
          }
        });
  }
}
