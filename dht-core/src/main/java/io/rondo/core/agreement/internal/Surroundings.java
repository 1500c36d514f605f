package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.overlay.Owners;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.BatchedStorage;
import io.rondo.core.store.Operations;
import io.rondo.core.store.Site;
import io.rondo.core.store.Storage;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What every part of agreement is handed.
 *
 * @param stopped completes when the node stops
 */
public record Surroundings(
    Transport transport,
    Lookups lookups,
    Operations operations,
    Storage storage,
    Facilities facilities,
    Doorkeeper door,
    Duration timeout,
    CompletableFuture<Boolean> stopped) {
  private static final int MAX_WIDENINGS = 8;

  /** Those that a rule lets hold a group may be few among many. */
  private static final int MAX_WIDENINGS_UNDER_A_RULE = 512;

  /** Returns the node's loop. */
  public Loop loop() {
    return transport.loop();
  }

  /** Says whether anything that is stored outlives the process. */
  boolean isOnDisk() {
    return storage instanceof BatchedStorage;
  }

  Peer self() {
    return transport.self();
  }

  /** Starts {@code work} on the loop from another thread. */
  <T> CompletableFuture<T> onLoop(Supplier<CompletableFuture<T>> work) {
    return completedFuture(work).thenComposeAsync(Supplier::get, facilities::post);
  }

  /** Blocks a thread other than the loop for a result, which a node that stops never gives. */
  <T> T await(CompletableFuture<T> work) throws IOException {
    facilities.await(CompletableFuture.anyOf(work, stopped).exceptionally(failure -> false));
    if (!work.isDone()) {
      throw new IOException("the node is closed");
    }
    try {
      return work.join();
    } catch (CompletionException e) {
      throw new IOException(Futures.cause(e).getMessage(), Futures.cause(e));
    }
  }

  /** Finds the members at a name's hash, and more of those after them until there are enough. */
  CompletableFuture<Site> siteOf(String name, Predicate<Site> enough) {
    return Site.find(Owners.positionOf(name), lookups)
        .thenCompose(
            site ->
                widen(
                    site, enough, door.guards(name) ? MAX_WIDENINGS_UNDER_A_RULE : MAX_WIDENINGS));
  }

  private CompletableFuture<Site> widen(Site site, Predicate<Site> enough, int times) {
    return times == 0 || enough.test(site) || site.candidates().size() < Store.MAX_COPIES
        ? completedFuture(site)
        : site.widened(lookups)
            .thenCompose(wider -> widen(wider, enough, wider.equals(site) ? 0 : times - 1));
  }
}
