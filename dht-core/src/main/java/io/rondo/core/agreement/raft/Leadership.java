package io.rondo.core.agreement.raft;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One term as leader: replication, commitment, reads, and going quiet. */
final class Leadership {
  private static final int IDLE_TICKS = 10;
  private static final int QUORUM_TICKS = 2 * Raft.ELECTION_TICKS;

  private record Read(long round, LongConsumer onConfirmed) {}

  private final long self;
  private final long term;
  private final Log log;
  private final Raft.Port port;
  private final Rules rules;
  private final Map<Long, Follower> followers = new LinkedHashMap<>();
  private final Deque<Read> reads = new ArrayDeque<>();
  private long round;
  private long arrivals;
  private boolean roundDue;
  private int idleTicks;
  private boolean quiet;
  private long heir = Raft.NOBODY;
  private int transferTicks;

  Leadership(long self, long term, Log log, Raft.Port port, Rules rules) {
    this.self = self;
    this.term = term;
    this.log = log;
    this.port = port;
    this.rules = rules;
    seatFollowers();
    append(null, LogEntry.NO_COMMAND);
  }

  private void seatFollowers() {
    followers.keySet().removeIf(id -> log.roster().seat(id) == null);
    for (Seat seat : log.roster().seats()) {
      if (seat.id() != self) {
        followers.computeIfAbsent(seat.id(), id -> new Follower(id, term, log, port));
      }
    }
  }

  @Nullable Follower follower(long id) {
    return followers.get(id);
  }

  boolean isQuiet() {
    return quiet;
  }

  boolean isTransferring() {
    return heir != Raft.NOBODY;
  }

  boolean isEstablished() {
    return rules.isOfOwnTerm(log, log.commit(), term);
  }

  void wake() {
    quiet = false;
    idleTicks = 0;
  }

  void append(@Nullable Roster roster, byte[] command) {
    wake();
    long time = Math.max(port.clock(), log.get(log.last()).time());
    log.append(new LogEntry(term, time, roster, command));
    if (roster != null) {
      seatFollowers();
    }
  }

  void read(LongConsumer onConfirmed) {
    wake();
    reads.add(new Read(round + 1, onConfirmed));
    roundDue = true;
  }

  void transferTo(long id) {
    wake();
    heir = id;
    transferTicks = 0;
    offerLeadership();
  }

  private void offerLeadership() {
    Follower follower = followers.get(heir);
    if (follower != null && follower.match == log.last()) {
      port.send(heir, new Message.TimeoutNow(term));
    }
  }

  /**
   * Hands over to whoever has the whole log, as a leader does once its own removal is committed.
   */
  void abdicate() {
    followers.values().stream()
        .filter(each -> log.roster().votes(each.id))
        .max(Comparator.comparingLong(each -> each.match))
        .ifPresent(best -> transferTo(best.id));
  }

  /** Says whether a majority has been heard from lately (section 6.2). */
  boolean tick() {
    if (quiet) {
      return true;
    }
    followers.values().forEach(Follower::tick);
    if (isTransferring() && ++transferTicks > Raft.ELECTION_TICKS) {
      heir = Raft.NOBODY;
    }
    quiet =
        ++idleTicks > IDLE_TICKS
            && reads.isEmpty()
            && log.commit() == log.last()
            && followers.values().stream().allMatch(this::needsNothing);
    round++;
    followers.values().forEach(this::heartbeat);
    return rules.isQuorum(log.roster(), id -> id == self || of(id).silentTicks <= QUORUM_TICKS);
  }

  private boolean needsNothing(Follower follower) {
    return follower.silentTicks > Raft.GONE_TICKS
        || (follower.match == log.last() && follower.silentTicks < Raft.ELECTION_TICKS);
  }

  private Follower of(long id) {
    return requireNonNull(followers.get(id));
  }

  private void heartbeat(Follower to) {
    port.send(to.id, new Message.Heartbeat(term, Math.min(to.match, log.commit()), round, quiet));
  }

  /** Asks only as many voters as a read needs. If one fails, the next tick asks them all. */
  private void heartbeatThePromptest() {
    for (Follower each : followers.values()) {
      if (!isSpare(each)) {
        heartbeat(each);
      }
    }
  }

  /** Says whether there is a majority without it, of voters that answered the last round first. */
  boolean isSpare(Follower follower) {
    return !log.roster().votes(follower.id)
        || rules.isQuorum(log.roster(), id -> id == self || of(id).isPrompterThan(follower));
  }

  private void onEnquiry(long from, long ticket) {
    LongConsumer answer = index -> port.send(from, new Message.ReadIndex(term, ticket, index));
    if (isEstablished() && rules.isVouchedFor(log.roster(), self, from)) {
      answer.accept(log.commit());
    } else {
      read(answer);
    }
  }

  void step(long from, Message message) {
    Follower follower = followers.get(from);
    if (follower == null) {
      return;
    }
    if (follower.silentTicks > Raft.GONE_TICKS || message instanceof Message.Nudge) {
      wake();
    }
    follower.silentTicks = 0;
    if (message instanceof Message.Pulse pulse) {
      follower.arrival = pulse.round() > follower.round ? ++arrivals : follower.arrival;
      follower.onPulse(pulse.round());
    } else if (message instanceof Message.Enquire enquiry) {
      onEnquiry(from, enquiry.ticket());
    } else if (message instanceof Message.Rejected rejection) {
      follower.onRejected(rejection);
    } else if (message instanceof Message.Accepted accepted && accepted.match() <= log.last()) {
      follower.onAccepted(accepted.match());
      offerLeadership();
    }
  }

  void flush() {
    commitIfHeld(log.durable());
    followers.values().forEach(each -> commitIfHeld(each.match));
    followers.values().forEach(Follower::flush);
    if (roundDue) {
      roundDue = false;
      round++;
      heartbeatThePromptest();
    }
    // The index is that of now, which is no lower than when the read began.
    while (!reads.isEmpty() && isEstablished() && isConfirmed(reads.element().round())) {
      reads.remove().onConfirmed().accept(log.commit());
    }
  }

  private void commitIfHeld(long index) {
    if (index > log.commit()
        && rules.isOfOwnTerm(log, index, term)
        && rules.isQuorum(
            log.roster(), id -> (id == self ? log.durable() : of(id).match) >= index)) {
      log.commitTo(index);
    }
  }

  private boolean isConfirmed(long asked) {
    return rules.isConfirmed(log.roster(), id -> id == self || of(id).round >= asked);
  }

  /** Returns how far every follower that answers has the log. */
  long neededAfter() {
    return followers.values().stream()
        .filter(each -> each.silentTicks <= Raft.GONE_TICKS)
        .mapToLong(each -> each.match)
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
