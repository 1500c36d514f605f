package io.rondo.sns.web;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens a seat's account in the background. That can take half a minute while the ring waits for
 * other computers, and a page should say so instead of hanging.
 */
final class Opening {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Seat seat;
  private @Nullable CompletableFuture<Boolean> attempt;

  Opening(Seat seat) {
    this.seat = seat;
  }

  /**
   * Returns if the account is open, and otherwise throws the reason, or that it is not known yet.
   */
  void await() {
    if (!seat.isOpen()
        && !attempt().completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join()) {
      throw new Complaint(Trouble.UNAVAILABLE, "error.connecting");
    }
  }

  /** A failed attempt is kept until one page has been told of it. */
  private synchronized CompletableFuture<Boolean> attempt() {
    CompletableFuture<Boolean> last = attempt;
    if (last != null && !last.isDone()) {
      return last.copy();
    }
    CompletableFuture<Boolean> next = CompletableFuture.supplyAsync(this::open);
    attempt = next;
    return last != null && last.isCompletedExceptionally() ? last : next.copy();
  }

  private boolean open() {
    try {
      seat.member();
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
