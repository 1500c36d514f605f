package io.rondo.core.agreement.internal;

import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.internal.Reply;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The queries that a follower answers for its own node. If it falls behind or hears nothing from
 * the leader, it sends them there, and for a while all others too.
 */
final class NearbyReads {
  private static final Duration PATIENCE = Duration.ofMillis(200);
  private static final Duration REST = Duration.ofSeconds(2);

  private final Replica replica;
  private final Runner runner;
  private final Loop loop;
  private final Alarm alarm;
  private final Deque<Waiting> reads = new ArrayDeque<>();
  private long passed;
  private long dueByNextCheck;
  private long restUntilNanos;

  NearbyReads(Replica replica, Runner runner) {
    this.replica = replica;
    this.runner = runner;
    loop = replica.around.loop();
    alarm = new Alarm(loop, this::check);
    restUntilNanos = loop.nanoTime();
  }

  /** Takes a query, or says that it had better go to the leader. */
  boolean offer(Call call, Reply<Answer> reply) {
    if (!replica.raft.canRead() || loop.nanoTime() - restUntilNanos < 0) {
      return false;
    }
    Waiting waiting = new Waiting(call, reply);
    reads.add(waiting);
    replica.raft.read(index -> waiting.index = index);
    alarm.within(PATIENCE);
    return true;
  }

  /** Passes on the reads that the machine is far enough on for. */
  void flush(long handed) {
    while (!reads.isEmpty() && reads.element().index <= handed) {
      Waiting read = reads.remove();
      passed++;
      runner.query(read.call, read.reply);
    }
  }

  private void check() {
    if (passed < dueByNextCheck) {
      restUntilNanos = loop.nanoTime() + REST.toNanos();
      referAll();
    }
    dueByNextCheck = passed + reads.size();
    if (!reads.isEmpty()) {
      alarm.within(PATIENCE);
    }
  }

  private void referAll() {
    for (Waiting read = reads.poll(); read != null; read = reads.poll()) {
      read.reply.succeed(replica.referral());
    }
  }

  void close() {
    alarm.stop();
    referAll();
  }
}
