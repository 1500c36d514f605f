package io.rondo.core.agreement.raft;

/** What a leader knows of another server, and the pipeline of entries to it. */
final class Follower {
  private static final long MAX_MESSAGE_BYTES = 1 << 20;
  private static final long MAX_BYTES_IN_FLIGHT = 8 << 20;
  private static final int STALL_TICKS = 3;

  private enum Mode {
    /** Looking for where the logs match, one question at a time. */
    PROBING,
    /** Sending without waiting for answers. */
    STREAMING,
    AWAITING_SNAPSHOT
  }

  final long id;
  long match;
  long round;
  int silentTicks;

  /** Counts up with the order in which followers have answered their latest rounds. */
  long arrival;

  private final Log log;
  private final Raft.Port port;
  private final long term;
  private Mode mode = Mode.PROBING;
  private long sent;
  private boolean probeDue = true;
  private int stalledTicks;

  Follower(long id, long term, Log log, Raft.Port port) {
    this.id = id;
    this.term = term;
    this.log = log;
    this.port = port;
    sent = log.last();
  }

  boolean isPrompterThan(Follower other) {
    return round != other.round ? round > other.round : arrival < other.arrival;
  }

  void tick() {
    silentTicks++;
    stalledTicks = match < log.last() ? stalledTicks + 1 : 0;
  }

  /** It is there, yet nothing moves, so something was lost; a probe finds out what. */
  void onPulse(long answered) {
    round = Math.max(round, answered);
    if (stalledTicks >= STALL_TICKS) {
      stalledTicks = 0;
      probeDue = true;
    }
  }

  void onAccepted(long upTo) {
    if (upTo > match) {
      match = upTo;
      stalledTicks = 0;
    }
    if (mode != Mode.STREAMING && upTo == match && match >= log.base()) {
      mode = Mode.STREAMING;
      sent = match;
    }
    sent = Math.max(sent, match);
  }

  void onRejected(Message.Rejected rejection) {
    boolean current =
        mode == Mode.STREAMING
            ? rejection.previous() > match
            : mode == Mode.PROBING && rejection.previous() == sent;
    if (current) {
      mode = Mode.PROBING;
      sent = Math.max(match, log.lastNotAbove(rejection.hint(), rejection.hintTerm()));
      probeDue = true;
    }
  }

  void onSnapshotEnded() {
    if (mode == Mode.AWAITING_SNAPSHOT) {
      mode = Mode.PROBING;
      sent = log.last();
    }
  }

  void flush() {
    if (mode == Mode.AWAITING_SNAPSHOT || (mode == Mode.PROBING && !probeDue)) {
      return;
    }
    if (sent < log.base()) {
      mode = Mode.AWAITING_SNAPSHOT;
      port.sendSnapshot(id);
    } else if (probeDue) {
      send(sent);
    }
    probeDue = false;
    while (mode == Mode.STREAMING
        && sent < log.last()
        && log.weightBetween(Math.max(match, log.base()), sent) < MAX_BYTES_IN_FLIGHT) {
      long upTo = sent + 1;
      while (upTo < log.last() && log.weightBetween(sent, upTo + 1) <= MAX_MESSAGE_BYTES) {
        upTo++;
      }
      send(upTo);
    }
  }

  private void send(long upTo) {
    long previous = sent;
    sent = upTo;
    port.send(
        id,
        new Message.Append(
            term, previous, log.termAt(previous), log.commit(), log.between(previous, upTo)));
  }
}
