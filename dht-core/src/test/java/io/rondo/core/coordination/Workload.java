package io.rondo.core.coordination;

import io.rondo.core.async.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Uses one service at random, and checks from outside that it keeps its promises. */
abstract class Workload {
  private final List<Throwable> faults = new ArrayList<>();

  /** How often the promise was put to the test, so that a run in which nothing happens fails. */
  long exercised;

  /** Prepares a new member. */
  void open(Site site) {}

  /** Starts something on a running member, unless it has enough in hand. */
  abstract void start(Site site, RandomGenerator random);

  /** Moves on what has been started. */
  void step(RandomGenerator random) {}

  /** Checks what was held all through the healing of the group, now that it is one view again. */
  void healed() {}

  /** Says whether all that was started has ended. */
  abstract boolean isIdle();

  /** Makes the checks that need the whole history. */
  void finish(List<Site> survivors) {}

  /** Futures and listeners swallow what is thrown in them, so it is kept for {@link #check}. */
  final void guarded(Runnable checks) {
    try {
      checks.run();
    } catch (RuntimeException | AssertionError e) {
      faults.add(e);
    }
  }

  final <T> void when(
      CompletableFuture<T> call, Consumer<T> onResult, Consumer<Throwable> onFailure) {
    var unused =
        call.whenComplete(
            (result, failure) ->
                guarded(
                    failure == null
                        ? () -> onResult.accept(result)
                        : () -> onFailure.accept(Futures.cause(failure))));
  }

  final void check() {
    if (!faults.isEmpty()) {
      throw new AssertionError(faults.get(0).getMessage(), faults.get(0));
    }
  }
}
