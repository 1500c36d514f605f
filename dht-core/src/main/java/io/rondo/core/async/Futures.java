package io.rondo.core.async;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Iterables;
import io.rondo.core.error.RondoException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Combines a node's futures. Unlike that of {@link CompletableFuture#allOf}, a result from here
 * runs a simulation while it is waited for, if its parts do.
 */
public final class Futures {
  private static final int USUAL_WIDTH = 512;

  private Futures() {}

  /** Returns a future that is complete already. */
  public static CompletableFuture<Void> done() {
    return CompletableFuture.allOf();
  }

  /** Completes once every future has ended, and fails if any of them did. */
  public static CompletableFuture<Void> allOf(Collection<? extends CompletableFuture<?>> futures) {
    CompletableFuture<?>[] parts = futures.toArray(CompletableFuture<?>[]::new);
    CompletableFuture<Void> all = CompletableFuture.allOf(parts);
    for (CompletableFuture<?> part : parts) {
      if (!part.isDone()) {
        // What derives from a future is of its kind.
        return part.runAfterBoth(all, () -> {});
      }
    }
    return all;
  }

  /** As {@link #allOf}, giving the results in order. */
  public static <T extends @Nullable Object> CompletableFuture<List<T>> results(
      List<CompletableFuture<T>> futures) {
    return allOf(futures).thenApply(all -> futures.stream().map(CompletableFuture::join).toList());
  }

  /** As {@link #map(Collection, int, Function)}, 512 at a time. */
  public static <I, T extends @Nullable Object> CompletableFuture<List<T>> map(
      Collection<I> items, Function<I, CompletableFuture<T>> call) {
    return map(items, USUAL_WIDTH, call);
  }

  /**
   * Makes a call for each item, in batches of {@code width}, and gives the results in order. A
   * batch starts when the one before has ended, unless a call in that failed or threw.
   */
  public static <I, T extends @Nullable Object> CompletableFuture<List<T>> map(
      Collection<I> items, int width, Function<I, CompletableFuture<T>> call) {
    checkArgument(width > 0, "width must be at least 1, got %s", width);
    List<T> found = new ArrayList<>(items.size());
    CompletableFuture<?> last = done();
    for (List<I> batch : Iterables.partition(items, width)) {
      last =
          last.isDone() && !last.isCompletedExceptionally()
              ? start(batch, call, found)
              : last.thenCompose(before -> start(batch, call, found));
    }
    return last.thenApply(all -> found);
  }

  private static <I, T extends @Nullable Object> CompletableFuture<Void> start(
      List<I> batch, Function<I, CompletableFuture<T>> call, List<T> found) {
    try {
      return results(batch.stream().map(call).toList()).thenAccept(found::addAll);
    } catch (RuntimeException e) {
      return failedFuture(e);
    }
  }

  /** Carries on with {@code fallback} after a {@link RondoException}. Any other failure stays. */
  public static <T> CompletableFuture<T> recover(
      CompletableFuture<T> work, Function<RondoException, CompletableFuture<T>> fallback) {
    return work.exceptionallyCompose(
        failure ->
            cause(failure) instanceof RondoException routine
                ? fallback.apply(routine)
                : failedFuture(failure));
  }

  /** Strips the wrappers that {@code join()} and dependent futures put around a failure. */
  public static Throwable cause(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? cause(failure.getCause())
        : failure;
  }
}
