package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.MoreExecutors;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.Command;
import io.rondo.core.agreement.DurableStateMachine;
import io.rondo.core.agreement.Snapshot;
import io.rondo.core.agreement.StateMachine;
import io.rondo.core.agreement.raft.LogEntry;
import io.rondo.core.transport.internal.Reply;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a replica's state machine, off the loop but for quick work. The loop calls its methods,
 * whose work is done in order, and gets their results back on the loop. After the first failure it
 * does nothing more.
 */
final class Runner {
  private static final Logger log = LoggerFactory.getLogger(Runner.class);

  /** A state that has been captured and is yet to be written. */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record Capture(byte[] sessions, Image.Content content, Snapshot state) {}

  /** What a machine was like once it had loaded an image. */
  record Loaded(boolean durable, long appliedIndex) {}

  private static final int MAX_QUICK_BYTES = 16 << 10;

  private interface Work<T> {
    T run(StateMachine machine) throws IOException;
  }

  private final Facilities facilities;
  private final Executor serial;
  private final Supplier<StateMachine> factory;
  private final Consumer<Throwable> onFailure;
  private final Set<Reply<Answer>> unanswered = new LinkedHashSet<>();
  private final AtomicInteger inHand = new AtomicInteger();
  private volatile boolean ended;

  // These belong to whichever thread is running the work.
  private @Nullable StateMachine machine;
  private Sessions sessions = new Sessions();
  private long applied;

  Runner(Facilities facilities, Supplier<StateMachine> factory, Consumer<Throwable> onFailure) {
    this.facilities = facilities;
    this.factory = factory;
    this.onFailure = onFailure;
    serial = MoreExecutors.newSequentialExecutor(facilities::spawn);
  }

  /**
   * Brings the machine to {@code image}, unless it has kept a state between that and the log's end.
   */
  void load(Image image, InputStream pages, long lastIndex, Consumer<Loaded> then) {
    run(
        machine -> {
          sessions = Sessions.read(new DataInputStream(pages));
          applied = machine instanceof DurableStateMachine durable ? durable.appliedIndex() : 0;
          if (applied < image.index() || applied > lastIndex) {
            if (image.content() == Image.Content.STATE) {
              machine.restore(pages);
            } else if (!image.isWhole() || applied != 0) {
              throw new IOException(
                  "its own storage is at index %d, but its log runs from %d to %d"
                      .formatted(applied, image.index(), lastIndex));
            }
            reach(machine, image.index());
          }
          return new Loaded(machine instanceof DurableStateMachine, applied);
        },
        then);
  }

  /** Applies the entries after {@code previous}, and gives an answer for each. */
  void apply(long previous, List<LogEntry> entries, Consumer<List<Answer>> then) {
    run(
        isQuick(Lists.transform(entries, LogEntry::command)),
        machine -> {
          List<Answer> answers = new ArrayList<>(entries.size());
          long index = previous;
          for (LogEntry entry : entries) {
            answers.add(apply(machine, ++index, entry));
          }
          if (index > applied) {
            reach(machine, index);
          }
          return answers;
        },
        then);
  }

  private Answer apply(StateMachine machine, long index, LogEntry entry) {
    if (entry.command().length == 0) {
      return Answer.done(index, List.of());
    }
    Bundle batch = Bundle.of(entry.command());
    return sessions.once(
        batch,
        index,
        () -> {
          List<Result> results = new ArrayList<>(batch.items().size());
          // A durable machine had these before it restarted, and only the sessions must catch up.
          for (byte[] item : index <= applied ? List.<byte[]>of() : batch.items()) {
            try {
              results.add(
                  Result.of(machine.apply(new Command(item, index, entry.term(), entry.time()))));
            } catch (IllegalArgumentException refusal) {
              results.add(Result.of(refusal));
            }
          }
          return results;
        });
  }

  private void reach(StateMachine machine, long index) {
    applied = index;
    if (machine instanceof DurableStateMachine durable) {
      durable.applied(index);
    }
  }

  /** Answers the queries of {@code call}, or as many of them as a message has room for. */
  void query(Call call, Reply<Answer> reply) {
    unanswered.add(reply);
    Consumer<Answer> then =
        answer -> {
          if (unanswered.remove(reply)) {
            reply.succeed(answer);
          }
        };
    run(
        isQuick(List.of(call.bundle())),
        machine -> {
          List<byte[]> items = Bundle.of(call.bundle()).items();
          List<CompletableFuture<Result>> results = new ArrayList<>(items.size());
          long bytes = 0;
          for (int i = call.skip(); i < items.size() && bytes < AgreementGroup.MAX_BYTES; i++) {
            CompletableFuture<Result> result = query(machine, items.get(i));
            bytes += result.isDone() ? result.join().weight() : 0;
            results.add(result);
          }
          long index = applied;
          var unused =
              CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                  .thenApply(all -> results.stream().map(CompletableFuture::join).toList())
                  .thenAcceptAsync(
                      all -> then.accept(Answer.done(index, all).past(0)), facilities::post);
          return true;
        },
        null);
  }

  private static CompletableFuture<Result> query(StateMachine machine, byte[] query) {
    try {
      return machine.startQuery(query).thenApply(Result::of).exceptionally(Result::of);
    } catch (RuntimeException e) {
      return completedFuture(Result.of(e));
    }
  }

  /** Captures the state if a whole image is wanted, and otherwise leaves it with the machine. */
  void capture(boolean whole, Consumer<Capture> then) {
    run(
        machine -> {
          if (!whole) {
            if (machine instanceof DurableStateMachine durable) {
              durable.sync();
            }
            return new Capture(sessions.toBytes(), Image.Content.CHECKPOINT, out -> {});
          }
          return new Capture(sessions.toBytes(), Image.Content.STATE, machine.snapshot());
        },
        then);
  }

  /** Runs something of the machine's in its turn. */
  void tell(Consumer<StateMachine> news) {
    run(
        machine -> {
          news.accept(machine);
          return true;
        },
        null);
  }

  /** Only the loop hands out work, so while none is in hand the machine is the loop's to use. */
  private boolean isQuick(List<byte[]> bundles) {
    StateMachine idle = inHand.get() == 0 && !ended ? machine : null;
    long bytes = 0;
    for (byte[] bundle : bundles) {
      bytes += bundle.length;
      if (idle == null || bundle.length == 0 || bytes > MAX_QUICK_BYTES) {
        return false;
      }
      for (byte[] item : Bundle.of(bundle).items()) {
        if (!isQuick(idle, item)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isQuick(StateMachine machine, byte[] item) {
    try {
      return machine.isQuick(item);
    } catch (RuntimeException malformed) {
      return false; // The machine will have its say when it is given the item.
    }
  }

  private <T> void run(Work<T> work, @Nullable Consumer<T> then) {
    run(false, work, then);
  }

  private <T> void run(boolean onLoop, Work<T> work, @Nullable Consumer<T> then) {
    inHand.incrementAndGet();
    (onLoop ? MoreExecutors.directExecutor() : serial)
        .execute(
            () -> {
              try {
                if (!ended) {
                  T result = work.run(machine());
                  if (then != null) {
                    facilities.post(() -> then.accept(result));
                  }
                }
              } catch (IOException | RuntimeException | Error e) {
                ended = true;
                facilities.post(() -> onFailure.accept(e));
              } finally {
                inHand.decrementAndGet();
              }
            });
  }

  private StateMachine machine() {
    if (machine == null) {
      machine = requireNonNull(factory.get(), "the factory made no state machine");
    }
    return machine;
  }

  /** Skips all work in hand, and closes the machine once {@code busy} is done with its state. */
  CompletableFuture<?> close(CompletableFuture<?> busy, boolean destroy) {
    ended = true;
    unanswered.forEach(reply -> reply.succeed(Answer.of(Answer.Verdict.INTERRUPTED, 0)));
    unanswered.clear();
    return busy.handleAsync(
        (result, failure) -> {
          try {
            StateMachine last = destroy ? machine() : machine;
            if (last != null) {
              last.close();
            }
            if (destroy && last instanceof DurableStateMachine durable) {
              durable.destroy();
            }
          } catch (RuntimeException e) {
            log.warn("A state machine threw as it was closed", e);
          }
          return true;
        },
        serial);
  }
}
