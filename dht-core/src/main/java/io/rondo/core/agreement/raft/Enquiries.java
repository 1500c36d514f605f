package io.rondo.core.agreement.raft;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/** A follower's reads in one term, for which it asks the leader what is committed (section 6.4). */
final class Enquiries {
  private static final class Enquiry {
    final long ticket;
    final List<LongConsumer> reads;
    long index = Long.MAX_VALUE;

    Enquiry(long ticket, List<LongConsumer> reads) {
      this.ticket = ticket;
      this.reads = reads;
    }
  }

  private final long term;
  private final Log log;
  private final Deque<Enquiry> asked = new ArrayDeque<>();
  private List<LongConsumer> fresh = new ArrayList<>();
  private long nextTicket;

  Enquiries(long term, Log log, RandomGenerator random) {
    this.term = term;
    this.log = log;
    // A late answer to this server's run before a crash must not pass for a new one.
    nextTicket = random.nextLong();
  }

  void add(LongConsumer onConfirmed) {
    fresh.add(onConfirmed);
  }

  /** An answer serves the earlier enquiries too, whose own may have been lost. */
  void onAnswer(Message.ReadIndex answer) {
    Enquiry first = asked.peekFirst();
    long place = first == null ? -1 : answer.ticket() - first.ticket;
    if (place >= 0 && place < asked.size()) {
      for (Enquiry each : asked) {
        each.index = Math.min(each.index, answer.index());
        if (each.ticket == answer.ticket()) {
          break;
        }
      }
    }
  }

  void flush(long leader, Raft.Port port) {
    if (!fresh.isEmpty() && leader != Raft.NOBODY) {
      port.send(leader, new Message.Enquire(term, nextTicket));
      asked.add(new Enquiry(nextTicket++, fresh));
      fresh = new ArrayList<>();
    }
    while (!asked.isEmpty() && isHeld(asked.element().index)) {
      Enquiry done = asked.remove();
      log.commitTo(done.index);
      done.reads.forEach(read -> read.accept(done.index));
    }
  }

  /** The leader names an entry of its own term, so a log that has that matches up to there. */
  private boolean isHeld(long index) {
    return index <= log.commit() || log.has(index, term);
  }
}
