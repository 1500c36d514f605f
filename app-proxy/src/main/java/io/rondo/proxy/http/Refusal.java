package io.rondo.proxy.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.rondo.core.async.Futures;

/** Why an exchange was given up: a status, and a sentence for the user. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_CHARS = 600;
  private static final int LOST = 0;

  private final int status;

  /** Creates a refusal. The text may be a stranger's, so only printable ASCII is kept. */
  public Refusal(int status, String text) {
    super(
        CharMatcher.inRange(' ', '~')
            .negate()
            .replaceFrom(Ascii.truncate(text, MAX_CHARS, "..."), '?'),
        null,
        false,
        false);
    this.status = status;
  }

  /** The circuit broke, which is no answer from the gateway. */
  public static Refusal lost() {
    return new Refusal(LOST, "the circuit broke before the answer was whole");
  }

  /** The other end has no more use for the exchange. */
  public static Refusal abandoned() {
    return new Refusal(502, "the other end hung up");
  }

  /** Returns the refusal that failed a future, or one with {@code status} for any other cause. */
  public static Refusal of(Throwable failure, int status) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof Refusal refusal
        ? refusal
        : new Refusal(status, requireNonNullElse(cause.getMessage(), cause.toString()));
  }

  /** Returns the HTTP status to answer with. */
  public int status() {
    return status >= 400 && status < 600 ? status : 502;
  }

  /** Says whether another circuit might do better. */
  public boolean isLoss() {
    return status == LOST;
  }

  /** Returns the sentence. */
  public String text() {
    return String.valueOf(getMessage());
  }
}
