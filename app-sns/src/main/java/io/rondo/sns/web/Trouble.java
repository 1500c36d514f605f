package io.rondo.sns.web;

import com.google.common.base.Throwables;
import io.rondo.core.async.Futures;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.RondoException;
import io.rondo.sns.SnsException;
import io.rondo.sns.web.view.Words;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong with a request, for its user.
 *
 * @param shutOut whether it is that this device's account can no longer act
 */
record Trouble(int status, String text, boolean shutOut) {
  static final int UNAVAILABLE = 503;

  static Trouble of(int status, @Nullable Throwable failure, Words words) {
    if (failure == null || status != 500) {
      String key = "error." + status;
      return new Trouble(status, words.say(words.has(key) ? key : "error.malformed"), false);
    }
    Throwable cause = Futures.cause(failure);
    String detail = String.valueOf(cause.getMessage());
    if (cause instanceof Complaint complaint) {
      return new Trouble(complaint.status(), words.say(detail), false);
    }
    if (cause instanceof SnsException refusal) {
      String key = "refusal." + refusal.reason();
      return new Trouble(
          refusal.reason() == SnsException.Reason.NOT_FOUND ? 404 : 409,
          words.has(key) ? words.say(key, detail) : detail,
          refusal.reason() == SnsException.Reason.DEVICE_REMOVED);
    }
    if (cause instanceof IllegalArgumentException || cause instanceof LimitExceededException) {
      return new Trouble(400, words.say("error.input", detail), false);
    }
    return Throwables.getCausalChain(cause).stream()
        .filter(RondoException.class::isInstance)
        .map(
            ring ->
                new Trouble(
                    UNAVAILABLE,
                    words.say("error.network", String.valueOf(ring.getMessage())),
                    false))
        .findFirst()
        .orElseGet(() -> new Trouble(500, words.say("error.other", detail), false));
  }
}
