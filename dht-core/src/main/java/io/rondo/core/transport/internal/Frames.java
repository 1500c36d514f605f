package io.rondo.core.transport.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;

/**
 * The wire format inside TLS. Numbers are big-endian.
 *
 * <pre>
 * frame      length:4 kind:1 body              length counts kind and body
 * HELLO      version:2 session:8 peer          first in each direction
 * PING, PONG
 * REQUEST    call:4 rpc:8 message
 * REPLY      call:4 message
 * FAILURE    call:4 code:1 text
 * PART       bytes                             a slice of a longer frame's kind and body
 * LAST_PART  bytes
 * </pre>
 */
final class Frames {
  static final int VERSION = 1;

  static final byte HELLO = 0;
  static final byte PING = 1;
  static final byte PONG = 2;
  static final byte REQUEST = 3;
  static final byte REPLY = 4;
  static final byte FAILURE = 5;
  static final byte PART = 6;
  static final byte LAST_PART = 7;

  /** Longer messages go in parts, between which control frames can pass. */
  static final int MAX_FRAME_BYTES = 128 << 10;

  static final int MAX_MESSAGE_BYTES = 16 << 20;

  private static final byte REFUSED = 0;
  private static final byte OVERLOADED = 1;
  private static final byte UNAVAILABLE = 2;
  private static final byte NOT_ADMITTED = 3;
  private static final int MAX_FAILURE_CHARS = 1000;
  private static final int MAX_FAILURE_BYTES = 3 * MAX_FAILURE_CHARS;

  private Frames() {}

  static void writeFailure(RondoException failure, ByteBuf out) {
    String text = String.valueOf(failure.getMessage());
    out.writeByte(codeOf(failure));
    out.writeCharSequence(text.substring(0, Math.min(text.length(), MAX_FAILURE_CHARS)), UTF_8);
  }

  private static byte codeOf(RondoException failure) {
    if (failure instanceof RefusedException refusal) {
      return refusal.reason() == RefusedException.Reason.NOT_ADMITTED ? NOT_ADMITTED : REFUSED;
    }
    return failure instanceof OverloadedException ? OVERLOADED : UNAVAILABLE;
  }

  static RondoException readFailure(ByteBuf in) {
    byte code = in.readByte();
    String text =
        in.toString(in.readerIndex(), Math.min(in.readableBytes(), MAX_FAILURE_BYTES), UTF_8);
    return switch (code) {
      case OVERLOADED -> new OverloadedException(text);
      case NOT_ADMITTED -> new RefusedException(RefusedException.Reason.NOT_ADMITTED, text);
      case REFUSED -> new RefusedException(RefusedException.Reason.NOT_SERVED, text);
      default -> new UnavailableException(text);
    };
  }
}
