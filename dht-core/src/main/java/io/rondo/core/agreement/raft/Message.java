package io.rondo.core.agreement.raft;

import java.util.List;

/** What servers tell each other. Any message may be lost, repeated or overtaken. */
public sealed interface Message {
  /** Returns the sender's term, or in a trial election the term that it is about. */
  long term();

  /** RequestVote. A trial is the pre-vote of section 9.6, which changes nobody's term. */
  record Poll(long term, boolean trial, long lastIndex, long lastTerm) implements Message {}

  /** The answer to a poll. */
  record Ballot(long term, boolean trial, boolean granted) implements Message {}

  /** AppendEntries. With no entries it asks whether the logs match. */
  record Append(long term, long previous, long previousTerm, long commit, List<LogEntry> entries)
      implements Message {}

  /** The sender's disk has the leader's log up to {@code match}. */
  record Accepted(long term, long match) implements Message {}

  /** The logs differ at {@code previous}, and can match at {@code hint} at the latest. */
  record Rejected(long term, long previous, long hint, long hintTerm) implements Message {}

  /** Asserts leadership. A quiet one is the last until something happens. */
  record Heartbeat(long term, long commit, long round, boolean quiet) implements Message {}

  /** The answer to a heartbeat, which does not wait for the disk. */
  record Pulse(long term, long round) implements Message {}

  /** Asks what a follower's reads must wait for. It vouches for the leader as a pulse does. */
  record Enquire(long term, long ticket) implements Message {}

  /** The answer to an enquiry: an index that is committed, and of the leader's own term. */
  record ReadIndex(long term, long ticket, long index) implements Message {}

  /** Asks a quiet leader to show that it is there. */
  record Nudge(long term) implements Message {}

  /** Hands over leadership (section 3.10). */
  record TimeoutNow(long term) implements Message {}

  /** InstallSnapshot, once the receiver has all of its bytes. */
  record Install(long term, Point point) implements Message {}
}
