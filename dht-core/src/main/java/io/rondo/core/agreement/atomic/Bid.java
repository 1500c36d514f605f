package io.rondo.core.agreement.atomic;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.agreement.Lease;
import io.rondo.core.agreement.OutcomeUnknownException;
import io.rondo.core.agreement.internal.Caller;
import io.rondo.core.agreement.internal.Surroundings;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One try for a lock, which waits in line, and once granted renews itself. It lives on the loop.
 *
 * <p>It counts its lease from before it asked, and the group from when it answered, so the holder
 * gives up first. Only that rests on clocks running at like rates; the fence does not.
 */
final class Bid implements Lease {
  private static final Duration POLL = Locks.PLACE_LIFETIME.dividedBy(6);
  private static final Duration RETRY = Duration.ofMillis(50);
  private static final int MAX_LATE_GRANTS = 10;

  /** Completes on the loop, with whether the lock was granted. */
  final CompletableFuture<Boolean> granted = new CompletableFuture<>();

  /** Completes on the loop, once it neither waits nor holds. */
  final CompletableFuture<Boolean> over = new CompletableFuture<>();

  private final Surroundings around;
  private final Loop loop;
  private final Caller group;
  private final String key;
  private final Duration lease;
  private final Duration patience;
  private final long holder;
  private final long startNanos;
  private final Alarm expiry;
  private final Alarm renewal;
  private @Nullable CompletableFuture<Boolean> released;
  private Loop.@Nullable Timer poll;
  private boolean awaiting;
  private int lateGrants;
  private volatile long fence;
  private volatile long heldUntilNanos;
  private volatile boolean ended;

  Bid(Surroundings around, Caller group, String key, Duration lease, Duration patience) {
    this.around = around;
    this.group = group;
    this.key = key;
    this.lease = lease;
    this.patience = patience;
    loop = around.loop();
    holder = loop.random().nextLong();
    startNanos = loop.nanoTime();
    expiry = new Alarm(loop, this::checkExpiry);
    renewal = new Alarm(loop, this::renew);
  }

  void ask() {
    if (released != null) {
      return;
    }
    long askedNanos = loop.nanoTime();
    send(
        patience.isZero() ? Request.Op.TRY : Request.Op.QUEUE,
        around.timeout(),
        result -> onAnswer(result, askedNanos),
        this::onFailure);
  }

  private void onAnswer(byte[] result, long askedNanos) {
    if (released != null) {
      // The release may have overtaken this request.
      send(Request.Op.RELEASE, around.timeout(), again -> {}, failure -> {});
    } else if (!Request.isSome(result)) {
      awaitTurn();
    } else if (loop.nanoTime() - askedNanos <= lease.toNanos() / 2) {
      fence = Long.parseLong(Request.valueOf(result).orElseThrow());
      extend(askedNanos);
      granted.complete(true);
    } else if (++lateGrants < MAX_LATE_GRANTS) {
      ask(); // Too little of the lease is left to be of use, and asking again renews it.
    } else {
      granted.completeExceptionally(
          new UnavailableException(
              "the group takes more than half of the lease of %d ms to answer"
                  .formatted(lease.toMillis())));
      loop.supervise(giveUp());
    }
  }

  private Duration patienceLeft() {
    return patience.minusNanos(loop.nanoTime() - startNanos);
  }

  private void awaitTurn() {
    Duration left = patienceLeft();
    if (left.compareTo(Duration.ofMillis(1)) < 0) {
      granted.complete(false);
      loop.supervise(patience.isZero() ? completedFuture(end()) : giveUp());
      return;
    }
    // The leader answers when the turn has come. A lease that runs out is seen by asking again.
    poll = loop.schedule(Comparators.min(left, POLL), this::pollAgain);
    if (!awaiting) {
      awaiting = true;
      loop.supervise(
          Attempts.attempt(
                  group.queryOnLoop(
                      Request.onLock(Request.Op.AWAIT, key, holder, lease).toBytes(),
                      around.timeout()))
              .thenAccept(
                  called -> {
                    awaiting = false;
                    if (called.isPresent()) {
                      pollAgain();
                    }
                  }));
    }
  }

  private void pollAgain() {
    if (poll != null) {
      poll.cancel();
      poll = null;
      ask();
    }
  }

  private void onFailure(RondoException failure) {
    boolean passing =
        failure instanceof UnavailableException || failure instanceof OutcomeUnknownException;
    if (passing && patienceLeft().compareTo(RETRY) > 0) {
      loop.schedule(RETRY, this::ask);
    } else {
      granted.completeExceptionally(failure);
      loop.supervise(giveUp());
    }
  }

  private void extend(long askedNanos) {
    heldUntilNanos = askedNanos + lease.toNanos() - lease.toNanos() / 50;
    checkExpiry();
    renewal.within(lease.dividedBy(4));
  }

  private void checkExpiry() {
    if (isHeld()) {
      expiry.within(Duration.ofNanos(heldUntilNanos - loop.nanoTime()));
    } else {
      end();
    }
  }

  private void renew() {
    long askedNanos = loop.nanoTime();
    send(
        Request.Op.RENEW,
        lease.dividedBy(2),
        result -> {
          if (Request.isSome(result) && isHeld()) {
            extend(askedNanos);
          } else {
            loop.supervise(giveUp());
          }
        },
        failure -> renewal.within(RETRY));
  }

  /** Ends the lease here, and leaves the lock to run out. */
  @CanIgnoreReturnValue
  boolean end() {
    ended = true;
    expiry.stop();
    renewal.stop();
    return over.complete(true);
  }

  /** Ends the lease or the wait, and tells the group. */
  CompletableFuture<Boolean> giveUp() {
    if (released == null) {
      CompletableFuture<Boolean> told = new CompletableFuture<>();
      released = told;
      ended = true;
      send(
          Request.Op.RELEASE,
          Comparators.min(lease, around.timeout()),
          result -> told.complete(Request.isSome(result)),
          told::completeExceptionally);
      granted.complete(false);
      end();
    }
    return released;
  }

  private void send(
      Request.Op op,
      Duration timeout,
      Consumer<byte[]> onResult,
      Consumer<RondoException> onFailure) {
    loop.supervise(
        Futures.recover(
            group
                .submitOnLoop(Request.onLock(op, key, holder, lease).toBytes(), timeout)
                .thenAccept(onResult),
            failure -> completedFuture(failure).thenAccept(onFailure)));
  }

  @Override
  public long fence() {
    return fence;
  }

  @Override
  public boolean isHeld() {
    if (loop.nanoTime() - heldUntilNanos >= 0) {
      ended = true; // A renewal that is on its way must not bring it back.
    }
    return !ended;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return around.facilities().perform(over::copy).exceptionally(closed -> null);
  }

  @Override
  public CompletableFuture<Boolean> release() {
    ended = true;
    return around.facilities().call(this::giveUp);
  }

  @Override
  public void close() {
    var unused = release();
  }

  @Override
  public String toString() {
    return "Lease[" + key + ", fence " + fence + "]";
  }
}
