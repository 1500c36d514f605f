package io.rondo.core.node;

import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.netty.NettyLoop;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Completes a real node's promises.
 *
 * <p>One thread works through them, woken once for each turn of the loop. If a callback blocks it,
 * the loop sees the queue stand still and adds more, so nobody waits on a stranger's callback. A
 * thread that is waiting in {@code join()} is handed its result directly.
 */
final class Callbacks {
  private static final Duration STALL = Duration.ofMillis(2);
  private static final int MAX_THREADS = 4096;
  private static final int MAX_THREADS_AT_ONCE = 16;

  private final NettyLoop loop;
  private final Executor threads;
  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger workers = new AtomicInteger();
  private final Spinner spinner = new Spinner();
  private final Alarm watchdog;
  private final Runnable wake = this::wake;

  /** The workers started since the last stall. Older ones may be blocked for good. */
  private volatile AtomicInteger fresh = new AtomicInteger();

  private @Nullable Runnable headAtLastCheck;
  private boolean wakeDue;

  Callbacks(NettyLoop loop, Executor threads) {
    this.loop = loop;
    this.threads = threads;
    watchdog = new Alarm(loop, this::check);
  }

  <T> Promise<T> newPromise() {
    return new Handoff<>();
  }

  private final class Handoff<T> extends Promise<T> {
    private final AtomicReference<@Nullable Thread> joiner = new AtomicReference<>();

    @Override
    protected void dispatch() {
      Thread waiting = joiner.get();
      if (waiting != null) {
        LockSupport.unpark(waiting);
      } else if (loop.isCurrent()) {
        enqueue(this);
      } else {
        run();
      }
    }

    @Override
    public T join() {
      if (!isDone()) {
        if (getNumberOfDependents() == 0 && joiner.compareAndSet(null, Thread.currentThread())) {
          takeOutcome();
        } else {
          // Whoever completes or waits on this future may be made to run its callbacks.
          handle((value, failure) -> true).join();
        }
      }
      return super.join();
    }

    private void takeOutcome() {
      spinner.await(
          () -> isSettled() || isDone() || Thread.currentThread().isInterrupted(),
          () -> LockSupport.park(this));
      joiner.set(null);
      run();
    }

    @Override
    public boolean complete(T value) {
      return releasing(super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      return releasing(super.completeExceptionally(failure));
    }

    @Override
    public boolean cancel(boolean interrupt) {
      return releasing(super.cancel(interrupt));
    }

    /** The user may complete the future too, as {@code orTimeout} does. */
    private boolean releasing(boolean completed) {
      Thread waiting = joiner.get();
      if (waiting != null && !isSettled()) {
        LockSupport.unpark(waiting);
      }
      return completed;
    }
  }

  private void enqueue(Runnable completion) {
    queue.add(completion);
    if (!wakeDue) {
      wakeDue = true;
      loop.execute(wake);
    }
  }

  private void wake() {
    wakeDue = false;
    if (fresh.get() == 0 && workers.get() < MAX_THREADS) {
      addWorker();
    }
    watchdog.within(STALL);
  }

  private void check() {
    Runnable head = queue.peek();
    if (head != null) {
      if (head.equals(headAtLastCheck)) {
        reinforce();
      }
      watchdog.within(STALL);
    }
    headAtLastCheck = head;
  }

  /** Doubles the workers, as callbacks that block tend to come in crowds. */
  private void reinforce() {
    fresh = new AtomicInteger();
    int more = Math.max(1, Math.min(workers.get(), MAX_THREADS_AT_ONCE));
    for (int i = 0; i < more && workers.get() < MAX_THREADS; i++) {
      addWorker();
    }
  }

  private void addWorker() {
    workers.incrementAndGet();
    AtomicInteger crew = fresh;
    crew.incrementAndGet();
    threads.execute(() -> work(crew));
  }

  private void work(AtomicInteger crew) {
    do {
      try {
        for (Runnable next = queue.poll(); next != null; next = queue.poll()) {
          next.run();
          Thread.interrupted(); // One callback's interrupt is not meant for the next.
        }
      } finally {
        workers.decrementAndGet();
        crew.decrementAndGet();
      }
      // The loop may have added one more while it still saw this worker.
    } while (!queue.isEmpty() && crew.compareAndSet(0, 1) && workers.incrementAndGet() > 0);
  }

  /** Completes what is left once the loop has gone, adding threads as the loop would have. */
  void finish() {
    while (!queue.isEmpty()) {
      reinforce();
      LockSupport.parkNanos(STALL.toNanos());
    }
  }
}
