package io.rondo.vdb.range;

import java.util.Arrays;

/** Tells the requests that a range serves in microseconds. */
final class Brevity {
  private static final int MAX_REQUEST_BYTES = 1024;
  private static final int MAX_KEYS = 4;

  private Brevity() {}

  static boolean isQuick(byte[] request, Intents intents) {
    if (request.length > MAX_REQUEST_BYTES) {
      return false;
    }
    Unpacker in = new Unpacker(request);
    Op op = in.choice(Op.ALL);
    long unusedShapeVersion = in.number();
    return switch (op) {
      case GET -> in.number() <= MAX_KEYS;
      case CHECK -> in.list(Check::read).stream().allMatch(Brevity::isQuick);
      case WRITE -> intents.writerOf(Span.ROWS) == null && isQuick(Proposal.read(in));
      default -> false;
    };
  }

  /**
   * Says whether it only asks after the range's version, as a query of several ranges does last.
   */
  static boolean readsNoRow(byte[] request) {
    Unpacker in = new Unpacker(request);
    Op op = in.choice(Op.ALL);
    long unusedShapeVersion = in.number();
    return op == Op.CHECK && in.number() == 1 && Check.read(in).digest() == Check.NO_DIGEST;
  }

  private static boolean isQuick(Proposal proposal) {
    for (Check check : proposal.checks()) {
      if (!isQuick(check)) {
        return false;
      }
    }
    for (Write write : proposal.writes()) {
      if (Arrays.equals(write.key(), Shape.KEY)) {
        return false;
      }
    }
    return true;
  }

  /** Any other may have to walk a span, once an earlier command has changed the version. */
  private static boolean isQuick(Check check) {
    return check.span().isPoint() || check.digest() == Check.NO_DIGEST || check.digest() == 0;
  }
}
