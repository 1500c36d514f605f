package io.rondo.core.agreement.internal;

import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Replies;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A closing member asks each leader to replace it, and waits until that is done or cannot be. */
final class Departure {
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration WAIT_FOR_A_LEADER = Duration.ofSeconds(2);

  private final Surroundings around;
  private final Replica replica;
  private final long deadlineNanos;
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private long ledNanos;

  private Departure(Replica replica) {
    this.replica = replica;
    around = replica.around;
    ledNanos = around.loop().nanoTime();
    deadlineNanos = ledNanos + around.timeout().toNanos();
  }

  static CompletableFuture<List<Boolean>> of(Replicas replicas) {
    replicas.takeNoMore();
    // A blank one has no leader to ask, and might be filled and given a vote before the node stops.
    replicas.active().stream().filter(Replica::isBlank).forEach(replicas::discard);
    return Attempts.gather(replicas.active(), replica -> new Departure(replica).start());
  }

  private CompletableFuture<Boolean> start() {
    Loop.Timer limit = around.loop().schedule(around.timeout(), () -> over.complete(false));
    ask();
    return over.whenComplete((done, failure) -> limit.cancel());
  }

  private void ask() {
    Peer leader = replica.peerOf(replica.raft.leader());
    long now = around.loop().nanoTime();
    boolean hopeless = now - ledNanos > WAIT_FOR_A_LEADER.toNanos() || now - deadlineNanos > 0;
    if (!replica.isActive() || hopeless) {
      over.complete(!hopeless);
    } else if (leader == null) {
      around.loop().schedule(POLL, this::ask);
    } else {
      Errands.Resignation request = new Errands.Resignation(replica.group.number(), replica.seat);
      around
          .transport()
          .call(leader, Errands.RESIGN, request, Replies.of(this::onAnswer, failure -> askLater()));
    }
  }

  private void onAnswer(boolean done) {
    ledNanos = around.loop().nanoTime();
    if (done) {
      over.complete(true);
    } else {
      askLater();
    }
  }

  private void askLater() {
    around.loop().schedule(POLL, this::ask);
  }
}
