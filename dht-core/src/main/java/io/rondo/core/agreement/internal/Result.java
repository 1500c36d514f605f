package io.rondo.core.agreement.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.async.Futures;

/** What a state machine returned for one item, or in UTF-8 why it refused. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Result(boolean refused, byte[] bytes) {
  private static final int MAX_REASON_CHARS = 1000;

  static Result of(byte[] bytes) {
    return bytes.length <= AgreementGroup.MAX_BYTES
        ? new Result(false, bytes)
        : refusal(
            "it ran, but its result of %d bytes is over the limit of %d bytes"
                .formatted(bytes.length, AgreementGroup.MAX_BYTES));
  }

  static Result of(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    return refusal(
        cause instanceof IllegalArgumentException && cause.getMessage() != null
            ? cause.getMessage()
            : cause.toString());
  }

  private static Result refusal(String reason) {
    return new Result(true, Ascii.truncate(reason, MAX_REASON_CHARS, "...").getBytes(UTF_8));
  }

  /** Returns about how much memory it takes. */
  int weight() {
    return 32 + bytes.length;
  }
}
