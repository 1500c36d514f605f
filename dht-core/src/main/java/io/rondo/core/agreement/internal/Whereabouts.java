package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.agreement.GroupConflictException;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.async.Futures;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A caller's idea of where a group's leader is. Nothing but speed rests on it. */
final class Whereabouts {
  private static final long REFRESH_NANOS = Duration.ofMillis(200).toNanos();

  private final GroupId id;
  private final Loop loop;
  private final Transport transport;
  private final Directory directory;
  private final Runnable onDeleted;
  private List<Peer> peers = List.of();
  private @Nullable Peer leader;
  private @Nullable String problem;
  private CompletableFuture<Boolean> refreshing = completedFuture(true);
  private long refreshedNanos;
  private long inspectedNanos;
  private int turn;

  Whereabouts(GroupId id, Transport transport, Directory directory, Runnable onDeleted) {
    this.id = id;
    this.transport = transport;
    loop = transport.loop();
    inspectedNanos = loop.nanoTime();
    this.directory = directory;
    this.onDeleted = onDeleted;
    refreshedNanos = loop.nanoTime() - REFRESH_NANOS;
  }

  @Nullable Peer guess() {
    return leader;
  }

  String problemOr(String otherwise) {
    return leader == null && problem != null ? problem : otherwise;
  }

  void learn(List<Peer> listed) {
    if (!listed.isEmpty()) {
      peers = listed;
      leader = leader == null ? listed.get(0) : leader;
    }
  }

  /** Follows the seats while calls flow, so that a leader's death needs no help from the store. */
  void onServed(Peer server) {
    if (loop.nanoTime() - inspectedNanos >= REFRESH_NANOS) {
      inspectedNanos = loop.nanoTime();
      loop.supervise(
          transport
              .request(server, Errands.INSPECT, id.number())
              .thenAccept(
                  standing -> learn(standing.roster().seats().stream().map(Seat::peer).toList())));
    }
  }

  void onMiss(Peer target, @Nullable Peer hint) {
    if (hint != null) {
      leader = hint;
    } else if (target.equals(leader)) {
      // A hint from this node's own replica can come before any listing.
      leader = peers.isEmpty() ? null : peers.get(Math.floorMod(++turn, peers.size()));
    }
    if (hint == null) {
      loop.supervise(refresh());
    }
  }

  /** Reads the directory again, unless that was just done. */
  CompletableFuture<Boolean> refresh() {
    if (refreshing.isDone() && loop.nanoTime() - refreshedNanos >= REFRESH_NANOS) {
      refreshedNanos = loop.nanoTime();
      refreshing =
          Futures.recover(
              directory.read(id.name()).thenApply(this::onListings),
              failure -> {
                problem = failure.getMessage();
                return completedFuture(false);
              });
    }
    return refreshing;
  }

  private boolean onListings(Directory.Listings listings) {
    problem = "the store has no record of it";
    learn(listings.peersOf(id));
    if (listings.isDeleted(id)) {
      onDeleted.run();
    }
    return true;
  }

  /** Returns the conflict that a leader has spoken of, if it still stands. */
  CompletableFuture<Optional<GroupConflictException>> conflict() {
    return Attempts.attempt(directory.read(id.name()))
        .thenApply(
            read -> {
              read.ifPresent(this::onListings);
              return read.filter(listings -> listings.in(Directory.State.LIVE).size() > 1)
                  .map(Directory.Listings::conflict);
            });
  }
}
