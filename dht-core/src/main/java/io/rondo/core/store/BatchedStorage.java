package io.rondo.core.store;

import static java.util.Objects.requireNonNull;

import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.internal.Reply;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Group commit: while the disk works on one batch of tasks the loop collects the next, so however
 * many there are, they share one fsync. After any failure it refuses everything, since what the
 * engine then holds is not known.
 */
public final class BatchedStorage implements Storage {
  private static final class Task<T> {
    final Function<Engine, T> work;
    final Reply<T> reply;
    @Nullable T result;

    Task(Function<Engine, T> work, Reply<T> reply) {
      this.work = work;
      this.reply = reply;
    }

    void run(Engine engine) {
      result = work.apply(engine);
    }

    void deliver() {
      reply.succeed(requireNonNull(result));
    }
  }

  private final Loop loop;
  private final Executor disk;
  private final Engine engine;
  private List<Task<?>> collecting = new ArrayList<>();
  private Consumer<RondoException> listener = failure -> {};
  private @Nullable RondoException failure;
  private boolean busy;
  private long handedOverNanos;
  private long usualBatchNanos;

  /** Creates storage whose batches run on {@code disk}, one at a time. */
  public BatchedStorage(Loop loop, Executor disk, Engine engine) {
    this.loop = loop;
    this.disk = disk;
    this.engine = engine;
  }

  @Override
  public <T> void run(Function<Engine, T> task, Reply<T> result) {
    if (failure != null) {
      result.fail(failure);
      return;
    }
    collecting.add(new Task<>(task, result));
    if (!busy) {
      busy = true;
      loop.execute(this::handOver); // After the rest of this turn's tasks.
    }
  }

  @Override
  public byte @Nullable [] savedState(String name) {
    return engine.loadState(name);
  }

  @Override
  public void onFailure(Consumer<RondoException> listener) {
    this.listener = listener;
  }

  @Override
  public Load load() {
    return new Load(usualBatchNanos / 1000, collecting.size());
  }

  private void handOver() {
    handedOverNanos = loop.nanoTime();
    List<Task<?>> batch = collecting;
    collecting = new ArrayList<>();
    busy = !batch.isEmpty();
    if (busy) {
      disk.execute(() -> work(batch));
    }
  }

  private void work(List<Task<?>> batch) {
    Runnable outcome;
    try {
      int done = runSome(batch);
      engine.commit();
      outcome = () -> deliver(batch.subList(0, done), batch.subList(done, batch.size()));
    } catch (RuntimeException | OutOfMemoryError e) {
      outcome = () -> fail(batch, e);
    }
    loop.post(outcome);
  }

  /** Results stay in memory until the batch ends, so one that reads large values ends early. */
  private int runSome(List<Task<?>> batch) {
    int done = 0;
    do {
      batch.get(done++).run(engine);
    } while (done < batch.size() && !engine.hasReadMuch());
    return done;
  }

  private void deliver(List<Task<?>> batch, List<Task<?>> putOff) {
    collecting.addAll(0, putOff);
    usualBatchNanos += (loop.nanoTime() - handedOverNanos - usualBatchNanos) / 8;
    handOver();
    batch.forEach(Task::deliver);
  }

  private void fail(List<Task<?>> batch, Throwable cause) {
    if (!(cause instanceof UncheckedIOException)) {
      loop.report(cause);
    }
    RondoException broken =
        new UnavailableException("the node's storage has failed: " + cause.getMessage());
    failure = broken;
    listener.accept(broken);
    batch.addAll(collecting);
    collecting.clear();
    batch.forEach(task -> task.reply.fail(broken));
  }
}
