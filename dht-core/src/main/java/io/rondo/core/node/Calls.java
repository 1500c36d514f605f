package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.async.Futures;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.ring.Seeds;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Carries the user's less frequent calls onto the loop, and sees that each of them ends. */
final class Calls {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

  private final Host host;
  private final Loop loop;
  private final Transport transport;
  private final Map<Long, CompletableFuture<?>> unfinished = new LinkedHashMap<>();
  private final Map<Long, CompletableFuture<?>> outgoing = new LinkedHashMap<>();
  private long started;
  private boolean closed;

  Calls(Host host, Transport transport) {
    this.host = host;
    this.loop = host.loop();
    this.transport = transport;
  }

  /** Runs {@code work} on the loop, and gives its result to the user. Any thread may call it. */
  <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> work) {
    return run(work, value -> value);
  }

  /** As {@link #run(Supplier)}, for work whose only result is that it is done. */
  <T> CompletableFuture<Void> perform(Supplier<CompletableFuture<T>> work) {
    return run(work, value -> Records.DONE.get());
  }

  void post(Runnable task) {
    loop.post(task);
  }

  /** Starts a call whose breach of a limit fails its future, as any other failure would. */
  <T> CompletableFuture<T> compose(Supplier<CompletableFuture<T>> start) {
    try {
      return start.get();
    } catch (LimitExceededException e) {
      Promise<T> promise = host.newPromise();
      promise.completeExceptionally(e);
      return promise;
    }
  }

  /** As {@link #run(Supplier)}, and passes the result through {@code convert}, off the loop. */
  <T, U> CompletableFuture<U> run(Supplier<CompletableFuture<T>> work, Function<T, U> convert) {
    Promise<U> promise = host.newPromise();
    try {
      loop.execute(() -> start(work, convert, promise));
    } catch (RejectedExecutionException e) {
      promise.completeExceptionally(closedException());
    }
    return promise;
  }

  private <T, U> void start(
      Supplier<CompletableFuture<T>> work, Function<T, U> convert, Promise<U> promise) {
    CompletableFuture<T> result =
        closed ? failedFuture(closedException()) : completedFuture(work).thenCompose(Supplier::get);
    long number = started++;
    unfinished.put(number, result);
    var unused =
        result.whenComplete(
            (value, failure) -> {
              unfinished.remove(number);
              if (failure == null) {
                promise.settle(() -> convert.apply(value));
              } else {
                promise.reject(transport.asRoutine(failure));
              }
            });
  }

  /** Repeats {@code attempt} until it succeeds, is refused for good, or {@code timeout} is up. */
  <T> CompletableFuture<T> persist(Duration timeout, Supplier<CompletableFuture<T>> attempt) {
    CompletableFuture<T> result = new CompletableFuture<>();
    AtomicReference<RondoException> problem =
        new AtomicReference<>(
            new DeadlineExceededException("no answer within " + timeout.toMillis() + " ms"));
    Loop.Timer deadline = loop.schedule(timeout, () -> result.completeExceptionally(problem.get()));
    repeat(
        result,
        attempt,
        failure -> {
          problem.set(failure);
          return false;
        },
        new Backoff(FIRST_PAUSE, LONGEST_PAUSE.multipliedBy(4)));
    return result.whenComplete((value, failure) -> deadline.cancel());
  }

  /** Repeats {@code attempt} until it succeeds, is refused for good, or fails past hope. */
  <T> CompletableFuture<T> persistUnless(
      Predicate<RondoException> hopeless, Supplier<CompletableFuture<T>> attempt) {
    CompletableFuture<T> result = new CompletableFuture<>();
    repeat(result, attempt, hopeless, new Backoff(FIRST_PAUSE, LONGEST_PAUSE));
    return result;
  }

  private <T> void repeat(
      CompletableFuture<T> result,
      Supplier<CompletableFuture<T>> attempt,
      Predicate<RondoException> hopeless,
      Backoff backoff) {
    if (result.isDone() || closed) {
      return;
    }
    var unused =
        attempt
            .get()
            .whenComplete(
                (value, thrown) -> {
                  RondoException failure = thrown == null ? null : transport.asRoutine(thrown);
                  if (failure == null) {
                    result.complete(value);
                  } else if (Seeds.isFinal(failure) || hopeless.test(failure)) {
                    result.completeExceptionally(failure);
                  } else {
                    loop.schedule(backoff.next(), () -> repeat(result, attempt, hopeless, backoff));
                  }
                });
  }

  /** Marks {@code work} as something sent, which a node that is closing waits for. */
  @CanIgnoreReturnValue
  <T> CompletableFuture<T> lingerFor(CompletableFuture<T> work) {
    long number = started++;
    outgoing.put(number, work);
    var unused = work.whenComplete((value, failure) -> outgoing.remove(number));
    return work;
  }

  /** Completes once all that was sent so far has ended, or {@code patience} is up. */
  CompletableFuture<Boolean> linger(Duration patience) {
    CompletableFuture<Boolean> over =
        Futures.allOf(outgoing.values()).handle((all, failure) -> true);
    Loop.Timer limit = loop.schedule(patience, () -> over.complete(false));
    return over.whenComplete((done, failure) -> limit.cancel());
  }

  /** Fails every call in hand, and every later one. */
  void close() {
    closed = true;
    List.copyOf(unfinished.values()).forEach(call -> call.completeExceptionally(closedException()));
  }

  private static NodeClosedException closedException() {
    return new NodeClosedException("the node is closed");
  }
}
