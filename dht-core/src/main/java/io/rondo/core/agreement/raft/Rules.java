package io.rondo.core.agreement.raft;

import java.util.function.LongPredicate;

/** The conditions on which safety rests. Tests override each, to show that its loss is caught. */
class Rules {
  int majority(int voters) {
    return voters / 2 + 1;
  }

  /** Counts voters alone: no learner, and no leader that has removed itself (section 4.2.2). */
  final boolean isQuorum(Roster roster, LongPredicate agrees) {
    int voters = 0;
    int agreeing = 0;
    for (Seat seat : roster.seats()) {
      if (seat.votes()) {
        voters++;
        agreeing += agrees.test(seat.id()) ? 1 : 0;
      }
    }
    return agreeing >= majority(voters);
  }

  /** A read needs a majority to have answered a heartbeat sent after it began (section 6.4). */
  boolean isConfirmed(Roster roster, LongPredicate answered) {
    return isQuorum(roster, answered);
  }

  /**
   * A follower's enquiry shows that it was still in the leader's term after its reads began, so it
   * counts as an answer to a heartbeat. With three voters no other is needed.
   */
  boolean isVouchedFor(Roster roster, long leader, long enquirer) {
    return isQuorum(roster, id -> id == leader || id == enquirer);
  }

  /** The election restriction (section 3.6.1). */
  boolean isUpToDate(Message.Poll candidate, Log own) {
    return candidate.lastTerm() > own.lastTerm()
        || (candidate.lastTerm() == own.lastTerm() && candidate.lastIndex() >= own.last());
  }

  boolean isFreeToVote(long votedFor, long candidate) {
    return votedFor == Raft.NOBODY || votedFor == candidate;
  }

  /**
   * A leader commits only an entry of its own term by counting (section 3.6.2). Until it has, it
   * does not know what is committed, and so serves no read and changes no voter.
   */
  boolean isOfOwnTerm(Log log, long index, long term) {
    return log.termAt(index) == term;
  }
}
