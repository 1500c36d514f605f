package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.rondo.core.Registration;
import io.rondo.core.coordination.Coordination;
import io.rondo.core.coordination.Termination;
import io.rondo.core.coordination.internal.Jobs;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.NodeId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The jobs of one name in a group, as the user's threads see them. */
final class GroupTermination<T> implements Termination<T> {
  private final Participant node;
  private final Jobs jobs;
  private final String name;
  private final Class<T> type;
  private final Worker<T> worker;
  private final Registration registration;

  GroupTermination(
      Participant node,
      Jobs jobs,
      String name,
      Class<T> type,
      Worker<T> worker,
      Function<Jobs.Handler, Registration> register) {
    this.node = node;
    this.jobs = jobs;
    this.name = name;
    this.type = type;
    this.worker = worker;
    registration = register.apply(this::work);
  }

  @Override
  public CompletableFuture<Long> run(T first) {
    return run(first, node.timeout);
  }

  @Override
  public CompletableFuture<Long> run(T first, Duration patience) {
    Payloads.checkTimeout(patience);
    return node.calls.compose(
        () -> {
          byte[] task = encode(first);
          return node.calls.run(() -> jobs.run(name, task, patience));
        });
  }

  private byte[] encode(T task) {
    return Payloads.encode(type, task, "task", Coordination.MAX_MESSAGE_BYTES);
  }

  private void work(Jobs.Share share, byte[] task) throws Exception {
    Turn turn = new Turn(share);
    try {
      worker.work(Payloads.decode(type, task, "the task"), turn);
    } finally {
      turn.end();
    }
  }

  /** A task sent once its parent counts as done could come after the job's end was announced. */
  private final class Turn implements Job<T> {
    private final Jobs.Share share;
    private long bytes;
    private boolean over;

    Turn(Jobs.Share share) {
      this.share = share;
    }

    @Override
    public List<NodeId> members() {
      return share.members();
    }

    @Override
    public synchronized void send(NodeId member, T task) {
      checkState(!over, "a task can add others only until its worker returns");
      checkArgument(members().contains(member), "%s is not in the job's view", member);
      byte[] body = encode(task);
      bytes += Jobs.weight(body);
      if (bytes > Jobs.MAX_QUEUED_BYTES) {
        throw new LimitExceededException(
            "one task may add at most " + Jobs.MAX_QUEUED_BYTES + " bytes of tasks");
      }
      node.calls.post(() -> jobs.spawn(share, member, name, body));
    }

    synchronized void end() {
      over = true;
    }
  }

  @Override
  public void close() {
    registration.close();
  }
}
