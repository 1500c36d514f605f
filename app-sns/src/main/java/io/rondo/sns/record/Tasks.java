package io.rondo.sns.record;

import io.rondo.core.Node;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work whose result is dropped, or is waited for in a special way. */
public final class Tasks {
  private static final Logger log = LoggerFactory.getLogger(Tasks.class);

  private Tasks() {}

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
