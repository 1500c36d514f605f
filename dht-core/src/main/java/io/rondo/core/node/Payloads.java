package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.rondo.core.RequestHandler;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.overlay.Requests;
import io.rondo.core.store.Entry;
import io.rondo.core.transport.Protocol;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Turns the user's requests and replies into bytes and back, off the loop. */
final class Payloads {
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(365);

  /** Finding a type's serialisers costs more than a small request does. */
  private static final ClassValue<Values<?>> CODECS =
      new ClassValue<>() {
        @Override
        protected Values<?> computeValue(Class<?> type) {
          return Values.of(type);
        }
      };

  private Payloads() {}

  @SuppressWarnings("unchecked") // Each is made from the class that it is kept under.
  private static <V> Values<V> codec(Class<V> type) {
    return (Values<V>) CODECS.get(type);
  }

  /** Returns bytes that the caller does not share. */
  static <V> byte[] encode(Class<V> type, V value, String what, int limit) {
    byte[] bytes = codec(type).encode(requireNonNull(value, what));
    if (bytes.length > limit) {
      throw new LimitExceededException(
          "a %s of %d bytes is over the limit of %d bytes".formatted(what, bytes.length, limit));
    }
    return value instanceof byte[] ? bytes.clone() : bytes;
  }

  static <V> V decode(Class<V> type, byte[] bytes, String what) {
    return codec(type).decode(bytes, 0, () -> what);
  }

  static void checkTimeout(Duration timeout) {
    checkArgument(
        timeout.compareTo(Duration.ZERO) > 0 && timeout.compareTo(LONGEST_TIMEOUT) <= 0,
        "a timeout must be above zero and at most a year, got %s",
        timeout);
  }

  static <Q, R> CompletableFuture<R> request(
      Calls calls,
      Protocol<Q, R> protocol,
      Q request,
      Duration timeout,
      Function<byte[], CompletableFuture<byte[]>> send) {
    checkTimeout(timeout);
    return calls.compose(
        () -> {
          byte[] body = encode(protocol.request(), request, "request", Entry.MAX_VALUE_BYTES);
          return calls.run(
              () -> calls.lingerFor(send.apply(body)),
              reply -> decode(protocol.reply(), reply, "the reply"));
        });
  }

  static <Q, R> Requests.Handler serving(Protocol<Q, R> protocol, RequestHandler<Q, R> handler) {
    requireNonNull(handler, "handler");
    return (from, body) -> {
      R reply = handler.handle(from, decode(protocol.request(), body, "the request"));
      return encode(protocol.reply(), reply, "reply", Entry.MAX_VALUE_BYTES);
    };
  }
}
