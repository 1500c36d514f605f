package io.rondo.examples.http;

import io.rondo.core.error.OverloadedException;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Lets only so many reads of the store run at once, and the rest in turn. A value's size is not
 * known until it is in memory, so the {@link Budget} alone would come too late.
 */
final class Reads {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

  private final int limit;
  private final Set<Runnable> waiting = new LinkedHashSet<>();
  private int running;
  private boolean admitting;

  Reads(int limit) {
    this.limit = limit;
  }

  /** As {@link Answers#when}, for a read that starts in its turn, unless the client has gone. */
  <T> void when(Supplier<CompletionStage<T>> read, RoutingContext context, Consumer<T> answer) {
    if (running < limit && waiting.isEmpty()) {
      start(read, context, answer);
      return;
    }
    long since = System.nanoTime();
    Runnable turn =
        () -> {
          if (System.nanoTime() - since < LONGEST_WAIT.toNanos()) {
            start(read, context, answer);
          } else {
            context.fail(
                new OverloadedException(
                    "this node runs %d reads at once, and too many wait; try again"
                        .formatted(limit)));
          }
        };
    waiting.add(turn);
    context.addEndHandler(ended -> waiting.remove(turn));
  }

  private <T> void start(
      Supplier<CompletionStage<T>> read, RoutingContext context, Consumer<T> answer) {
    Future<?> answered;
    try {
      answered = Answers.when(read.get(), context, answer);
    } catch (RuntimeException e) {
      context.fail(e);
      return;
    }
    running++;
    answered.onComplete(
        over -> {
          running--;
          admit();
        });
  }

  /** A read may fail at once and come back here, which must not nest once for each that waits. */
  private void admit() {
    if (admitting) {
      return;
    }
    admitting = true;
    while (running < limit && !waiting.isEmpty()) {
      Runnable turn = waiting.iterator().next();
      waiting.remove(turn);
      turn.run();
    }
    admitting = false;
  }
}
