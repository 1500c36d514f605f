package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All the replicas on one member. They share one flush for each turn of the loop, and one tick and
 * one sweep, which stop while all are quiet.
 */
final class Replicas {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration SWEEP = Duration.ofSeconds(10);
  private static final long LOG_BUDGET_BYTES = 64 << 20;
  private static final int MAX_REPLICAS = 10_000;
  private static final Duration BLANK_LIFETIME = Duration.ofMinutes(2);
  private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(20);

  final Surroundings around;
  final Directory directory;
  final Courier courier;

  private final Function<Replica, @Nullable Runner> runners;
  private final Map<Long, Replica> replicas = new LinkedHashMap<>();
  private final Set<CompletableFuture<?>> closing = new LinkedHashSet<>();
  private final Alarm ticker;
  private final Alarm sweeper;
  private final Rounds rounds;
  private Set<Replica> touched = new LinkedHashSet<>();
  private boolean loaded;
  private boolean leaving;

  /**
   * @param runners makes a replica's runner, or null if its type is not hosted
   */
  Replicas(Surroundings around, Directory directory, Function<Replica, @Nullable Runner> runners) {
    this.around = around;
    this.directory = directory;
    this.runners = runners;
    courier = new Courier(around, this::onReturned, this::onLost);
    ticker = new Alarm(around.loop(), this::tick);
    sweeper = new Alarm(around.loop(), this::sweep);
    rounds = new Rounds(around.loop(), this::all);
  }

  void load() {
    around
        .loop()
        .supervise(
            around
                .storage()
                .submit(engine -> Archive.loadAll(engine.journal()))
                .thenAccept(
                    all -> {
                      loaded = !around.stopped().isDone();
                      all.stream().filter(found -> loaded).forEach(this::add);
                    }));
  }

  @CanIgnoreReturnValue
  Replica add(Archive.Found found) {
    Replica replica = new Replica(this, found);
    replicas.put(replica.group.number(), replica);
    replica.start();
    tickSoon();
    sweeper.within(SWEEP);
    rounds.start();
    return replica;
  }

  List<Replica> all() {
    return List.copyOf(replicas.values());
  }

  List<Replica> active() {
    return replicas.values().stream().filter(Replica::isActive).toList();
  }

  @Nullable Replica find(long group) {
    return replicas.get(group);
  }

  @Nullable Runner runnerFor(Replica replica) {
    return runners.apply(replica);
  }

  void touch(Replica replica) {
    if (touched.add(replica) && touched.size() == 1) {
      around.facilities().post(this::flush);
    }
  }

  private void flush() {
    Set<Replica> due = touched;
    touched = new LinkedHashSet<>();
    due.forEach(Replica::flush);
    courier.flush();
    sweeper.within(SWEEP);
    if (due.stream().anyMatch(Replica::isAwake)) {
      tickSoon();
    }
  }

  /** Members that wake at the same instant must not tick in step, or their elections would tie. */
  private void tickSoon() {
    if (!ticker.isSet()) {
      ticker.within(around.loop().jitter(TICK));
    }
  }

  private void tick() {
    long logBytes = 0;
    for (Replica replica : replicas.values()) {
      logBytes += replica.logBytes();
      if (replica.isAwake()) {
        tickSoon();
        replica.tick();
      }
    }
    if (logBytes > LOG_BUDGET_BYTES) {
      tickSoon();
      active().forEach(replica -> replica.applier().economize());
    }
  }

  private void sweep() {
    for (Replica replica : all()) {
      if (replica.isBlank()) {
        sweeper.within(SWEEP);
      }
      if (replica.isBlank() && replica.silence().compareTo(BLANK_LIFETIME) > 0) {
        discard(replica);
      } else if (replica.isActive()) {
        replica.applier().tidy();
      }
    }
    courier.watchOnly(active().stream().flatMap(Replica::contacts).collect(Collectors.toSet()));
  }

  /** Replies with those of the letters whose seat is not here. */
  void deliver(Peer from, List<Letter> letters, Reply<List<Letter>> reply) {
    List<Letter> returned = new ArrayList<>(0);
    for (Letter letter : letters) {
      Replica replica = replicas.get(letter.group());
      if (replica == null || replica.seat != letter.to() || replica.hasEnded()) {
        if (loaded) {
          returned.add(letter.returned());
        }
      } else if (replica.isActive()) {
        courier.watch(from);
        replica.receive(from, letter.from(), letter.message());
      }
    }
    if (returned.isEmpty()) {
      courier.oweReceipt(from, reply);
    } else {
      reply.succeed(returned);
    }
  }

  private void onReturned(Letter letter) {
    Replica replica = replicas.get(letter.group());
    if (replica != null && replica.seat == letter.from()) {
      replica.onAbsent(letter.to());
      tickSoon();
    }
  }

  private void onLost(NodeId node) {
    active().forEach(replica -> replica.onLost(node));
    tickSoon();
  }

  void onRingChange() {
    all().forEach(replica -> replica.placement().ifPresent(Placement::onRingChange));
    rounds.onRingChange();
    tickSoon();
  }

  /** Returns the seat of this member's replica of a group, which is made if there is none. */
  Seat adopt(Errands.Adopt request) {
    Replica replica = replicas.get(request.group().number());
    if (!loaded || leaving || replicas.size() >= MAX_REPLICAS) {
      throw new OverloadedException(around.self() + " takes no more groups at present");
    }
    if (replica != null
        && replica.hasFailed()
        && replica.silence().compareTo(REST_AFTER_FAILURE) < 0) {
      throw new UnavailableException("the replica on " + around.self() + " has just failed");
    }
    if (replica != null && replica.hasEnded()) {
      discard(replica);
    }
    if (replica == null || replica.hasEnded()) {
      Charter charter =
          new Charter(
              request.group(), request.type(), newSeat(), around.self().incarnation(), Image.NONE);
      replica = add(Archive.Found.blank(charter, around.loop().random()));
      replica.archive.adopt(Image.NONE, true);
    }
    return new Seat(replica.seat, around.self(), false);
  }

  long newSeat() {
    return around.loop().random().nextLong(1, Long.MAX_VALUE);
  }

  /** Deletes a replica. To the group that is no more than a crash for good, and so always safe. */
  @CanIgnoreReturnValue
  CompletableFuture<Boolean> discard(Replica replica) {
    if (!remove(replica)) {
      return completedFuture(true);
    }
    track(replica.end(true));
    return replica.archive.erase();
  }

  boolean remove(Replica replica) {
    replica.clerk.stop();
    sweeper.within(SWEEP);
    return replicas.remove(replica.group.number(), replica);
  }

  private void track(CompletableFuture<?> closed) {
    closing.removeIf(CompletableFuture::isDone);
    closing.add(closed);
  }

  void takeNoMore() {
    leaving = true;
  }

  /** Stops every replica, and completes, on any thread, once all machines are closed. */
  CompletableFuture<?> stop() {
    leaving = true;
    ticker.stop();
    sweeper.stop();
    rounds.stop();
    for (Replica replica : all()) {
      remove(replica);
      track(replica.end(false));
    }
    loaded = false;
    return CompletableFuture.allOf(closing.toArray(CompletableFuture<?>[]::new));
  }
}
