package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Change;
import io.rondo.core.Registration;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Operations;
import io.rondo.core.store.Outcome;
import io.rondo.core.store.Referee;
import io.rondo.core.store.Rule;
import io.rondo.core.store.Selection;
import io.rondo.core.store.SignedWrites;
import io.rondo.core.store.Watches;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every kind of bucket is built on: the store's operations, and the way from a user's thread
 * to the loop and back.
 */
record Records(
    Host host,
    Calls calls,
    Operations operations,
    Watches watches,
    Leases leases,
    SignedWrites signedWrites) {
  private static final Duration MAX_TTL = Duration.ofDays(36_500);

  @SuppressWarnings({"NullAway", "UnnecessaryLambda"}) // Null is the only Void.
  static final Supplier<Void> DONE = () -> null;

  static Records of(Host host, Calls calls, Operations operations) {
    return new Records(
        host,
        calls,
        operations,
        new Watches(operations),
        new Leases(host.loop(), operations),
        new SignedWrites(operations, host.offload()));
  }

  /** Makes a call whose breach of a limit fails its future, as any other failure would. */
  <T> CompletableFuture<T> call(Consumer<Promise<T>> start) {
    Promise<T> promise = host.newPromise();
    try {
      start.accept(promise);
    } catch (LimitExceededException e) {
      promise.completeExceptionally(e);
    }
    return promise;
  }

  /**
   * Runs a call of many steps on the loop, which closing waits for. Its failure reaches the user as
   * it is, since it may be from the user's own stream or rule.
   */
  <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> steps) {
    return calls
        .run(
            () -> {
              CompletableFuture<T> work =
                  calls.lingerFor(completedFuture(steps).thenCompose(Supplier::get));
              return work.<Supplier<T>>handle((result, failure) -> work::join);
            })
        .thenApply(Supplier::get);
  }

  Referee referee(Rule rule) {
    return new Referee(rule, host.offload(), host.loop());
  }

  /** {@code result} runs on the loop and must be quick; what it returns runs off it. */
  static <T> Outcome settling(Promise<T> promise, Function<@Nullable Entry, Supplier<T>> result) {
    return (entry, failure) -> {
      if (failure == null) {
        promise.settle(result.apply(entry));
      } else {
        promise.reject(failure);
      }
    };
  }

  CompletableFuture<Void> write(Supplier<Entry> entry) {
    return call(promise -> operations.write(entry.get(), settling(promise, none -> DONE)));
  }

  CompletableFuture<Void> write(Supplier<Entry> entry, Duration ttl) {
    long expiry = expiryAfter(ttl);
    return write(() -> entry.get().expiringAt(expiry));
  }

  long expiryAfter(Duration ttl) {
    checkTtl(ttl);
    return host.loop().wallMillis() + ttl.toMillis();
  }

  /** Reads a key of a checked kind. */
  <V> CompletableFuture<Optional<V>> inquire(
      Supplier<Key> key, Rule rule, Function<Entry, V> decode) {
    return calls.compose(
        () -> {
          Key asked = key.get();
          return run(() -> operations.inquire(asked, referee(rule)).thenApply(this::ifLive))
              .thenApply(live -> live.map(decode));
        });
  }

  Optional<Entry> ifLive(Optional<Entry> version) {
    return version.filter(entry -> entry.isLiveAt(host.loop().wallMillis()));
  }

  static void checkTtl(Duration ttl) {
    checkArgument(
        ttl.compareTo(Duration.ofMillis(1)) >= 0 && ttl.compareTo(MAX_TTL) <= 0,
        "a TTL must be between 1 ms and a century, got %s",
        ttl);
  }

  CompletableFuture<Registration> hold(Supplier<Entry> entry) {
    return calls.compose(
        () -> {
          Entry held = entry.get();
          return calls.run(() -> leases.hold(held).thenApply(this::onLoop));
        });
  }

  <V> CompletableFuture<Registration> watch(
      Supplier<Selection> selection, Function<Entry, V> decode, Consumer<Change<V>> listener) {
    return calls.compose(
        () -> {
          Selection watched = selection.get();
          return follow(queue -> watches.open(watched, queue), decode, listener);
        });
  }

  /** Watches a key of a checked kind. */
  <V> CompletableFuture<Registration> watch(
      Supplier<Key> key, Rule rule, Function<Entry, V> decode, Consumer<Change<V>> listener) {
    return calls.compose(
        () -> {
          Key watched = key.get();
          return follow(queue -> watches.open(watched, referee(rule), queue), decode, listener);
        });
  }

  private <V> CompletableFuture<Registration> follow(
      Function<Watches.Listener, CompletableFuture<Runnable>> open,
      Function<Entry, V> decode,
      Consumer<Change<V>> listener) {
    ChangeQueue<V> queue = new ChangeQueue<>(host, decode, requireNonNull(listener, "listener"));
    return calls.run(
        () ->
            open.apply(queue)
                .thenApply(
                    stop ->
                        () -> {
                          queue.close();
                          onLoop(stop).close();
                        }));
  }

  private Registration onLoop(Runnable stop) {
    return () -> calls.post(stop);
  }
}
