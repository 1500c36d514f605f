package io.rondo.core.overlay;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.async.Futures;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.ring.Seeds;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tries at one call, all of which end by its deadline. */
final class Retries<T> {
  final CompletableFuture<T> result = new CompletableFuture<>();
  private final Loop loop;
  private final Loop.Timer deadline;
  private final Backoff backoff = new Backoff(Duration.ofMillis(2), Duration.ofMillis(200));
  private @Nullable RondoException obstacle;

  Retries(Loop loop, Duration timeout, String what) {
    this.loop = loop;
    deadline =
        loop.schedule(
            timeout,
            () ->
                result.completeExceptionally(
                    obstacle != null
                        ? obstacle
                        : new DeadlineExceededException(
                            "no answer to %s within %d ms".formatted(what, timeout.toMillis()))));
  }

  /** Finds a link, trying until there is one, and hands it on unless the call has ended. */
  void over(Supplier<CompletableFuture<Link>> route, Consumer<Link> send) {
    loop.supervise(
        Futures.recover(
            route
                .get()
                .thenApply(
                    link -> {
                      if (!result.isDone()) {
                        obstacle = null;
                        send.accept(link);
                      }
                      return true;
                    }),
            failure -> {
              retry(failure, () -> over(route, send));
              return completedFuture(false);
            }));
  }

  /** Runs {@code again} after a pause, unless the failure is for good. */
  void retry(RondoException failure, Runnable again) {
    obstacle = failure;
    if (Seeds.isFinal(failure) || failure instanceof NodeClosedException) {
      fail(failure);
    } else if (!result.isDone()) {
      loop.schedule(backoff.next(), again);
    }
  }

  /** Ends the call, and says whether it had not ended already. */
  @CanIgnoreReturnValue
  boolean succeed(T value) {
    deadline.cancel();
    return result.complete(value);
  }

  void fail(RondoException failure) {
    deadline.cancel();
    result.completeExceptionally(failure);
  }
}
