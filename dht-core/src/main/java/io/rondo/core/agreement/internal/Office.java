package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;

import io.rondo.core.agreement.GroupStatus;
import io.rondo.core.agreement.StateMachine;
import io.rondo.core.agreement.raft.Raft;
import io.rondo.core.agreement.raft.Roster;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Cbor;
import io.rondo.core.transport.internal.Reply;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A replica's term as leader: it takes calls, and sees to the group's placement. */
final class Office {
  /** Past this the leader takes no commands, so that a slow machine or newcomer can catch up. */
  static final long MAX_LOG_BYTES = 128 << 20;

  static final Cbor<GroupStatus> STATUS = new Cbor<>(GroupStatus.class);
  static final Cbor<Roster> CHOICE = new Cbor<>(Roster.class);

  final long term;
  final Placement placement;

  private final Replica replica;
  private final Raft raft;
  private final Runner runner;
  private final long firstIndex;
  private final Deque<Waiting> commands = new ArrayDeque<>();
  private final Deque<Waiting> reads = new ArrayDeque<>();
  private boolean announced;

  Office(Replica replica, Runner runner) {
    this.replica = replica;
    this.runner = runner;
    raft = replica.raft;
    term = raft.term();
    firstIndex = raft.log().last();
    placement = new Placement(replica);
  }

  void serve(Call call, Reply<Answer> reply) {
    Waiting waiting = new Waiting(call, reply);
    if (call.kind() != Call.Kind.COMMAND) {
      reads.add(waiting);
      raft.read(index -> waiting.index = index);
    } else if (replica.clerk.isInConflict()) {
      reply.succeed(Answer.of(Answer.Verdict.CONFLICT, 0));
    } else if (raft.canPropose() && replica.logBytes() < MAX_LOG_BYTES) {
      waiting.index = raft.propose(call.bundle());
      commands.add(waiting);
    } else {
      reply.succeed(replica.referral());
    }
  }

  /** Passes on the reads that the machine is far enough on for. */
  void flush(long handed) {
    if (!announced && handed >= firstIndex) {
      announced = true;
      runner.tell(machine -> machine.onLeading(term));
    }
    while (!reads.isEmpty() && reads.element().index <= handed) {
      Waiting read = reads.remove();
      if (read.call.kind() != Call.Kind.STEER) {
        runner.query(read.call, read.reply);
      } else {
        steer(read);
      }
    }
  }

  private void steer(Waiting read) {
    try {
      for (byte[] choice : Bundle.of(read.call.bundle()).items()) {
        if (choice.length > 0) {
          placement.choose(List.copyOf(CHOICE.fromBytes(choice).chosen()));
        }
      }
    } catch (UncheckedIOException malformed) {
      read.reply.succeed(Answer.done(0, List.of(Result.of(malformed))));
      return;
    }
    Map<Boolean, List<Peer>> seats =
        raft.log().roster().seats().stream()
            .collect(
                Collectors.partitioningBy(
                    Seat::votes, Collectors.mapping(Seat::peer, Collectors.toList())));
    GroupStatus status =
        new GroupStatus(
            replica.around.self(),
            term,
            raft.log().commit(),
            requireNonNull(seats.get(true)),
            requireNonNull(seats.get(false)),
            placement.isSettled());
    read.reply.succeed(
        Answer.done(raft.log().commit(), List.of(Result.of(STATUS.toBytes(status)))));
  }

  /** A leader's log only grows, so the entry at a command's index is that command. */
  void onApplied(long previous, List<Answer> answers) {
    while (!commands.isEmpty() && commands.element().index <= previous + answers.size()) {
      Waiting command = commands.remove();
      command.reply.succeed(
          answers.get((int) (command.index - previous - 1)).past(command.call.skip()));
    }
  }

  void close() {
    placement.stop();
    if (announced) {
      runner.tell(StateMachine::onFollowing);
    }
    Answer interrupted = Answer.of(Answer.Verdict.INTERRUPTED, 0);
    Stream.concat(commands.stream(), reads.stream())
        .forEach(each -> each.reply.succeed(interrupted));
  }
}
