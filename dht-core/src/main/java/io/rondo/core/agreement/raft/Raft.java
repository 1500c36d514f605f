package io.rondo.core.agreement.raft;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One server of Raft, as in Ongaro's dissertation, whose sections the comments cite. It does no I/O
 * and reads no clock: it is given messages and ticks, and acts through its {@link Port}.
 *
 * <p>Calls change only memory. {@link #flush} then sends and saves all that they brought about, so
 * the more calls come between two flushes, the larger the batches.
 *
 * <p>The one addition is that an idle group goes quiet: its timers stop, until a call, a message or
 * {@link #onUnreachable} starts them again. Raft's safety never depends on timers.
 */
public final class Raft {
  /** The id of no server. */
  public static final long NOBODY = 0;

  /** A follower that is silent for longer is no longer waited for. */
  public static final int GONE_TICKS = 30;

  static final int ELECTION_TICKS = 8;

  /** The world around a server. No method may call back before it returns. */
  public interface Port {
    /** Sends a message, or loses it. */
    void send(long to, Message message);

    /** Writes a change after all earlier ones, all or nothing. */
    void save(Change change, Runnable onDurable);

    /** Replaces the stored log and the state machine by the snapshot that is being offered. */
    void install(Point point);

    /** Offers a snapshot from the log's base or later, then calls {@link #onSnapshotEnded}. */
    void sendSnapshot(long to);

    /** Returns the time to put on a new entry. */
    long clock();
  }

  /** What survives a restart. */
  public record Stored(long term, long vote, Point snapshot, List<LogEntry> entries) {}

  /** A new term and vote, and the entries that replace all from {@code first} on. */
  public record Change(long term, long vote, long first, List<LogEntry> entries) {}

  private enum Role {
    FOLLOWER,
    PRE_CANDIDATE,
    CANDIDATE
  }

  private final long self;
  private final Port port;
  private final RandomGenerator random;
  private final Rules rules;
  private final Log log;
  private final Set<Long> ballots = new HashSet<>();

  /** For each save under way, what must wait for it. */
  private final Deque<List<Runnable>> saving = new ArrayDeque<>();

  private List<Runnable> promises = new ArrayList<>();
  private boolean unsaved;
  private long term;
  private long vote;
  private long leader = NOBODY;
  private Role role = Role.FOLLOWER;
  private @Nullable Leadership leadership;
  private @Nullable Enquiries enquiries;
  private int ticks;
  private int patience;
  private int trials;
  private boolean quiet;

  /**
   * Whether a candidate takes this server for a voter, and cannot win while it has the better log.
   */
  private boolean inTheWay;

  /** Starts a server as a follower. */
  public Raft(long self, Stored stored, Port port, RandomGenerator random) {
    this(self, stored, port, random, new Rules());
  }

  Raft(long self, Stored stored, Port port, RandomGenerator random, Rules rules) {
    this.self = self;
    this.port = port;
    this.random = random;
    this.rules = rules;
    log = new Log(stored.snapshot(), stored.entries());
    term = Math.max(stored.term(), log.lastTerm());
    vote = term == stored.term() ? stored.vote() : NOBODY;
    waitFor(2, ELECTION_TICKS);
  }

  /** Returns the log, to read. */
  public Log log() {
    return log;
  }

  /** Returns the current term. */
  public long term() {
    return term;
  }

  /** Returns the leader as far as is known, or {@link #NOBODY}. */
  public long leader() {
    return leader;
  }

  /** Says whether this server takes itself for the leader. */
  public boolean isLeader() {
    return leadership != null;
  }

  /** Says whether ticks would do nothing. */
  public boolean isQuiet() {
    return leadership != null ? leadership.isQuiet() : quiet;
  }

  /** Says whether this is a leader that is not handing over. */
  public boolean canPropose() {
    return leadership != null && !leadership.isTransferring();
  }

  /** Appends a command, and returns its index. */
  public long propose(byte[] command) {
    checkState(canPropose());
    leading().append(null, command);
    return log.last();
  }

  /** Says whether this server leads, or knows who does. */
  public boolean canRead() {
    return leader != NOBODY;
  }

  /**
   * Tells the index that a read must wait for, unless the term ends first or, on a follower, a
   * message is lost.
   */
  public void read(LongConsumer onConfirmed) {
    if (leadership != null) {
      leadership.read(onConfirmed);
      return;
    }
    if (enquiries == null) {
      enquiries = new Enquiries(term, log, random);
    }
    enquiries.add(onConfirmed);
  }

  /** Says whether this leader has committed both an entry of its own and the last change. */
  public boolean canChangeRoster() {
    return canPropose() && leading().isEstablished() && log.rosterIndex() <= log.commit();
  }

  /** Appends a roster that has at most one voter more or fewer (section 4.1). */
  public void changeRoster(Roster next) {
    Roster now = log.roster();
    long differences =
        now.voters().stream().filter(seat -> !next.votes(seat.id())).count()
            + next.voters().stream().filter(seat -> !now.votes(seat.id())).count();
    checkState(canChangeRoster() && differences <= 1 && !next.voters().isEmpty());
    leading().append(next, LogEntry.NO_COMMAND);
  }

  /** Starts handing leadership to another voter, and gives up after an election timeout. */
  public void transferTo(long id) {
    if (id != self && log.roster().votes(id)) {
      leading().transferTo(id);
    }
  }

  /** Returns how far a server is known by this leader to have the log. */
  public long matchOf(long id) {
    Follower follower = leading().follower(id);
    return follower == null ? log.last() : follower.match;
  }

  /** Says whether this is a leader that can likely commit as soon without another server. */
  public boolean canSpare(long id) {
    Follower follower = leadership == null ? null : leadership.follower(id);
    return follower != null && !leading().isTransferring() && leading().isSpare(follower);
  }

  /** Returns for how many ticks this server, if it leads, has waited for word from another. */
  public int silenceOf(long id) {
    Follower follower = leadership == null ? null : leadership.follower(id);
    return follower == null ? 0 : follower.silentTicks;
  }

  /** Drops the entries that a stored snapshot covers, but for those that a follower still needs. */
  public void trim(long snapshotIndex) {
    long needed =
        leadership == null ? log.commit() : Math.min(log.commit(), leadership.neededAfter());
    log.trimTo(Math.min(snapshotIndex, needed));
  }

  /** Takes word that a snapshot has been sent, or could not be. */
  public void onSnapshotEnded(long to) {
    Follower follower = leadership == null ? null : leadership.follower(to);
    if (follower != null) {
      follower.onSnapshotEnded();
    }
  }

  /** Takes the failure detector's word, which may be wrong, that a server has gone. */
  public void onUnreachable(long id) {
    if (leadership != null) {
      if (leadership.follower(id) != null && silenceOf(id) <= GONE_TICKS) {
        leadership.wake();
      }
    } else if (id == leader) {
      leader = NOBODY;
      // All hear of it at once, so they stand a tick apart, or they would often split the vote.
      long ahead =
          log.roster().voters().stream()
              .filter(seat -> seat.id() != id && seat.id() < self)
              .count();
      waitFor(1 + (int) ahead, 1);
    }
  }

  /** Ends the quiet, because someone doubts that the leader is there. */
  public void wake() {
    if (leadership != null) {
      leadership.wake();
    } else if (quiet) {
      quiet = false;
      port.send(leader, new Message.Nudge(term));
    }
  }

  /** Lets one heartbeat interval pass. */
  public void tick() {
    if (leadership != null) {
      if (!leadership.tick()) {
        follow(term, NOBODY);
      }
    } else if (!quiet && ++ticks >= patience) {
      campaign();
    }
  }

  /** Asks whether this server could win an election, and if so stands. */
  public void campaign() {
    leader = NOBODY;
    // One that is being removed may be the only one that can commit its removal (section 4.2.2).
    if (inTheWay
        || log.roster().votes(self)
        || log.rosterAt(Math.max(log.commit(), log.rosterIndex() - 1)).votes(self)) {
      role = Role.PRE_CANDIDATE;
      waitFor(2 + Math.min(trials++ / 2, GONE_TICKS), 4);
      poll(new Message.Poll(term + 1, true, log.last(), log.lastTerm()));
    }
  }

  private void stand() {
    follow(term + 1, NOBODY);
    role = Role.CANDIDATE;
    vote = self;
    poll(new Message.Poll(term, false, log.last(), log.lastTerm()));
  }

  private void poll(Message.Poll poll) {
    ballots.clear();
    for (Seat seat : log.roster().voters()) {
      if (seat.id() != self) {
        promise(seat.id(), poll);
      }
    }
    promises.add(() -> onBallot(self, new Message.Ballot(poll.term(), poll.trial(), true)));
  }

  /** Takes a message. */
  public void step(long from, Message message) {
    if (message instanceof Message.Poll poll && poll.trial()) {
      onTrial(from, poll);
      return;
    }
    boolean hypothetical =
        message instanceof Message.Ballot ballot && ballot.trial() && ballot.granted();
    if (message.term() > term && !hypothetical) {
      follow(message.term(), NOBODY);
    }
    if (message.term() < term) {
      if (message instanceof Message.Heartbeat) {
        port.send(from, new Message.Pulse(term, 0)); // The term deposes its sender.
      }
    } else if (message instanceof Message.Ballot ballot) {
      onBallot(from, ballot);
    } else if (message instanceof Message.Poll poll) {
      onPoll(from, poll);
    } else if (leadership != null) {
      leadership.step(from, message);
    } else if (message instanceof Message.Append append) {
      follow(term, from);
      onAppend(append);
    } else if (message instanceof Message.Heartbeat beat) {
      follow(term, from);
      quiet = beat.quiet();
      log.commitTo(Math.min(beat.commit(), log.last()));
      port.send(from, new Message.Pulse(term, beat.round()));
    } else if (message instanceof Message.ReadIndex answer && enquiries != null) {
      enquiries.onAnswer(answer);
    } else if (message instanceof Message.Install install) {
      follow(term, from);
      onInstall(install.point());
    } else if (message instanceof Message.TimeoutNow && log.roster().votes(self)) {
      stand();
    } else if (message instanceof Message.Nudge && from == leader) {
      wake();
    }
  }

  private void onTrial(long from, Message.Poll poll) {
    boolean led = leadership != null || (leader != NOBODY && ticks < ELECTION_TICKS);
    boolean behind = !rules.isUpToDate(poll, log);
    boolean granted = !led && poll.term() > term && !behind;
    inTheWay |= behind && !led;
    port.send(from, new Message.Ballot(granted ? poll.term() : term, true, granted));
    if (log.roster().seat(from) != null || leadership == null) {
      wake();
    }
  }

  private void onPoll(long from, Message.Poll poll) {
    boolean granted = rules.isFreeToVote(vote, from) && rules.isUpToDate(poll, log);
    if (granted) {
      vote = from;
      unsaved = true;
      waitFor(ELECTION_TICKS, ELECTION_TICKS);
    }
    promise(from, new Message.Ballot(term, false, granted));
  }

  private void onBallot(long from, Message.Ballot ballot) {
    boolean awaited =
        ballot.trial()
            ? role == Role.PRE_CANDIDATE && ballot.term() == term + 1
            : role == Role.CANDIDATE && ballot.term() == term;
    if (!awaited || !ballot.granted()) {
      return;
    }
    ballots.add(from);
    // Its own ballot comes once its term is on disk, and without that it could lead a term twice.
    if (ballots.contains(self) && rules.isQuorum(log.roster(), ballots::contains)) {
      if (ballot.trial()) {
        stand();
      } else {
        follow(term, self);
        leadership = new Leadership(self, term, log, port, rules);
      }
    }
  }

  private void onAppend(Message.Append append) {
    long index = append.previous();
    if (index < log.base()) {
      promise(leader, new Message.Accepted(term, log.commit()));
    } else if (log.has(index, append.previousTerm())) {
      for (LogEntry entry : append.entries()) {
        if (!log.has(++index, entry.term())) {
          if (index <= log.last()) {
            log.truncateAfter(index - 1);
          }
          log.append(entry);
        }
      }
      log.commitTo(Math.min(append.commit(), index));
      promise(leader, new Message.Accepted(term, index));
    } else {
      long hint = Math.max(log.base(), log.lastNotAbove(index, append.previousTerm()));
      port.send(leader, new Message.Rejected(term, index, hint, log.termAt(hint)));
    }
  }

  private void onInstall(Point point) {
    if (log.has(point.index(), point.term())) {
      log.commitTo(point.index());
    } else if (point.index() > log.commit()) {
      log.reset(point);
      port.install(point);
      unsaved = true;
    }
    promise(leader, new Message.Accepted(term, log.commit()));
  }

  private void follow(long newTerm, long newLeader) {
    if (newTerm > term) {
      term = newTerm;
      vote = NOBODY;
      enquiries = null;
      unsaved = true;
    }
    // A term alone restarts no timer, or one that cannot win would keep the others from standing.
    if (newLeader != NOBODY || leader != NOBODY || role != Role.FOLLOWER) {
      waitFor(ELECTION_TICKS, ELECTION_TICKS);
    }
    if (newLeader != NOBODY) {
      trials = 0;
      inTheWay = false;
    }
    role = Role.FOLLOWER;
    leader = newLeader;
    leadership = null;
  }

  private void waitFor(int leastTicks, int spread) {
    quiet = false;
    ticks = 0;
    patience = leastTicks + random.nextInt(spread);
  }

  /** Sends a message once all that it vouches for is on disk. */
  private void promise(long to, Message message) {
    promises.add(() -> port.send(to, message));
  }

  /**
   * Sends and saves. A leader's entries go to its followers and its disk at once (section 10.2.1).
   */
  public void flush() {
    if (leadership != null) {
      leadership.flush();
      if (!log.roster().votes(self)
          && leadership.isEstablished()
          && log.rosterIndex() <= log.commit()) {
        leadership.abdicate();
        follow(term, NOBODY);
      }
    }
    if (enquiries != null) {
      enquiries.flush(leader, port);
    }
    boolean changed = unsaved || log.handedOver() < log.last();
    if (!changed && promises.isEmpty()) {
      return;
    }
    List<Runnable> due = promises;
    promises = new ArrayList<>();
    if (changed) {
      unsaved = false;
      long after = log.handedOver();
      Change change = new Change(term, vote, after + 1, log.between(after, log.last()));
      due.add(0, log.handOver());
      saving.add(due);
      port.save(change, () -> saving.remove().forEach(Runnable::run));
    } else if (saving.isEmpty()) {
      due.forEach(Runnable::run);
      flush();
    } else {
      saving.getLast().addAll(due);
    }
  }

  private Leadership leading() {
    return requireNonNull(leadership, "not the leader");
  }
}
