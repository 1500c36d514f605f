package io.rondo.sns.record;

import static java.util.Objects.requireNonNull;

import io.rondo.core.async.Futures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Runs one job at a time for each key. Requests that come meanwhile share the next job, which
 * therefore starts after each of them was made.
 *
 * @param <K> the keys
 * @param <E> the requests
 * @param <R> a job's result
 */
public final class Batches<K, E, R> {
  private final class Batch {
    final List<E> requests = new ArrayList<>();
    final CompletableFuture<R> result = new CompletableFuture<>();
  }

  private final BiFunction<K, List<E>, CompletableFuture<R>> job;

  /** The next batch of each key that has a job running. */
  private final Map<K, Batch> waiting = new HashMap<>();

  /** Makes one that runs {@code job}. */
  public Batches(BiFunction<K, List<E>, CompletableFuture<R>> job) {
    this.job = job;
  }

  /** Returns a call that shares runs of a job with no key and no requests. */
  public static <R> Supplier<CompletableFuture<R>> shared(Supplier<CompletableFuture<R>> job) {
    Batches<Boolean, Boolean, R> batches = new Batches<>((key, requests) -> job.get());
    return () -> batches.submit(true, true);
  }

  /** Returns the result of the job that takes {@code request}. */
  public CompletableFuture<R> submit(K key, E request) {
    boolean idle;
    Batch batch;
    synchronized (this) {
      idle = !waiting.containsKey(key);
      batch = waiting.computeIfAbsent(key, unused -> new Batch());
      batch.requests.add(request);
    }
    if (idle) {
      runNext(key);
    }
    return batch.result.copy();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the batch's result.
  private void runNext(K key) {
    Batch batch;
    synchronized (this) {
      batch = requireNonNull(waiting.remove(key));
      if (batch.requests.isEmpty()) {
        return;
      }
      waiting.put(key, new Batch());
    }
    Futures.done()
        .thenCompose(ready -> job.apply(key, batch.requests))
        .whenComplete(
            (result, failure) -> {
              runNext(key); // First, as a caller's callback may block on the next job.
              if (failure == null) {
                batch.result.complete(result);
              } else {
                batch.result.completeExceptionally(failure);
              }
            });
  }
}
