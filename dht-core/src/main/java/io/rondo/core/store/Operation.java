package io.rondo.core.store;

import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.ring.Seeds;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.store.Access.Answer;
import io.rondo.core.store.Access.Verdict;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One read or write, from its admission to its outcome, through as many attempts as it takes. */
abstract class Operation implements Runnable {
  /** How long a round waits for the replicas it chose before it turns to the others. */
  static final long PATIENCE_NANOS = Duration.ofMillis(40).toNanos();

  private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(2).toNanos();
  private static final int RETRIES_A_DOUBLING = 3;
  private static final int MAX_DOUBLINGS = 6;

  final Operations operations;
  final long position;
  final long deadlineNanos;

  /** What it costs to keep, in bytes. */
  final int weight;

  /** Its place in {@link Operations}' array while it is active. */
  int slot;

  @Nullable Route lastRoute;

  private final Outcome outcome;
  private @Nullable Round round;
  private @Nullable RondoException problem;
  private int retries;
  private boolean paused;
  private long resumeNanos;
  private boolean done;

  Operation(Operations operations, long position, int bytes, Outcome outcome) {
    this.operations = operations;
    this.position = position;
    this.deadlineNanos = operations.newDeadline();
    this.weight = bytes + 256;
    this.outcome = outcome;
  }

  /** One request to the replicas of one view. Answers to a round that has been left are ignored. */
  abstract class Round implements Reply<Answer> {
    final Route route;
    final List<Peer> replicas;
    private final long startNanos = operations.now();
    private int asked;
    int counted;
    private int refused;
    private int rejected;
    private @Nullable RondoException cause;

    Round(Route route) {
      this.route = route;
      replicas = route.order();
      lastRoute = route;
      round = this;
    }

    abstract void send(Peer replica);

    /** Takes the answer of a replica that counts. */
    abstract void count(Answer answer);

    abstract void onQuorum();

    /** Says whether enough has been heard. */
    boolean isDecided() {
      return counted == route.quorum;
    }

    /** Returns how many replicas to have asked, when an answer has not decided the round. */
    int wanted() {
      return route.quorum;
    }

    /** Is called at each sweep once the round has taken longer than its patience. */
    void onDelay(long now) {}

    final int awaited() {
      return replicas.size() - counted - refused;
    }

    private void conclude() {
      round = null;
      onQuorum();
    }

    /** Asks further replicas until {@code total} have been asked. */
    final void ask(int total) {
      while (asked < Math.min(total, replicas.size()) && isCurrent()) {
        send(replicas.get(asked++));
      }
    }

    /** Asks all even if an early answer ends the round, as the caller's own can. */
    final void askAll() {
      asked = replicas.size();
      for (int i = asked - 1; i >= 0; i--) {
        send(replicas.get(i));
      }
    }

    final boolean isCurrent() {
      return equals(round);
    }

    @Override
    public final void succeed(Answer answer) {
      if (!isCurrent()) {
        return;
      }
      if (answer.verdict() == Verdict.NOT_IN_VIEW) {
        if (answer.referral() != null) {
          operations.routes.follow(position, route, answer.referral());
        }
        refuse(null);
      } else if (answer.verdict() == Verdict.TOO_FEW) {
        refuse(new UnavailableException("the ring has fewer members than its minimum"));
      } else if (answer.rejection() != null) {
        reject(answer.rejection());
      } else {
        count(answer);
        counted++;
        if (isDecided()) {
          conclude();
        } else {
          ask(wanted());
        }
      }
    }

    @Override
    public final void fail(RondoException failure) {
      if (isCurrent()) {
        refuse(failure);
      }
    }

    /** Trying again would change nothing, but one replica's word is not enough to stop for. */
    private void reject(RondoException reason) {
      if (++rejected > replicas.size() - route.quorum) {
        finish(null, reason);
      } else {
        refuse(reason);
      }
    }

    private void refuse(@Nullable RondoException failure) {
      cause = failure != null ? failure : cause;
      int spare = replicas.size() - route.quorum;
      refused++;
      if (isDecided()) {
        conclude();
      } else if (refused > spare && (rejected == 0 || rejected + awaited() <= spare)) {
        giveUp();
      } else {
        widen();
      }
    }

    private void widen() {
      if (asked < replicas.size()) {
        route.rotate(replicas);
        ask(replicas.size());
      }
    }

    private void giveUp() {
      // A search holds up every call to the span, so a view that a replica vouches for gets one
      // more try.
      if (counted == 0 || hasRetried()) {
        operations.routes.forget(position, route);
      }
      retry(cause);
    }

    private void onSweep(long now) {
      if (now - startNanos < PATIENCE_NANOS) {
        return;
      }
      onDelay(now);
      if (!isCurrent()) {
        return;
      }
      Route known = operations.routes.get(position);
      if (isDecided()) {
        conclude();
      } else if (asked < replicas.size()) {
        widen();
      } else if (known != null && known.view.id() != route.view.id()) {
        retry(cause);
      } else if (refused > 0
          && counted < route.quorum
          && now - startNanos > PATIENCE_NANOS << Math.min(retries + 1, MAX_DOUBLINGS)) {
        giveUp(); // The replica still awaited may be dead, and the one that refused ready by now.
      }
    }
  }

  /** A round that stores an entry. Every replica gets it, and a majority decides. */
  abstract class StoreRound extends Round {
    private final Access.Put put;

    StoreRound(Route route, Entry entry) {
      super(route);
      put = new Access.Put(route.view.id(), entry);
    }

    @Override
    final void send(Peer replica) {
      operations.transport.call(replica, Access.PUT, put, this);
    }
  }

  /** Sees that a majority holds {@code entry} or something newer. */
  final void store(Route route, Entry entry, Runnable then) {
    new StoreRound(route, entry) {
      @Override
      void count(Answer answer) {}

      @Override
      void onQuorum() {
        then.run();
      }
    }.askAll();
  }

  /** Returns the answers that the route's bystanders give within {@code patience}. */
  final <Q> CompletableFuture<List<Answer>> askBystanders(
      Route route, Rpc<Q, Answer> rpc, Q request, Duration patience) {
    return Attempts.gather(
        route.bystanders,
        peer -> operations.transport.request(peer, rpc.withTimeout(patience), request));
  }

  static UnavailableException lost() {
    return new UnavailableException(
        "every copy of the key's range was lost, so a miss proves nothing; bring its members back, or accept the loss");
  }

  /** Arrives on the loop. */
  @Override
  public final void run() {
    operations.admit(this);
  }

  /** Starts, once there is room. */
  void begin() {
    resume();
  }

  abstract void attempt(Route route);

  /** Says whether a replica may have acted on it, so that a failure leaves the outcome unknown. */
  abstract boolean mayHaveTakenEffect();

  final void resume() {
    if (!done) {
      operations.routes.dispatch(this);
    }
  }

  final boolean hasRetried() {
    return retries > 0;
  }

  final void retry(@Nullable RondoException cause) {
    round = null;
    problem = cause;
    if (cause != null && (Seeds.isFinal(cause) || cause instanceof NodeClosedException)) {
      finish(null, cause);
    } else if (retries++ == 0) {
      operations.transport.loop().execute(this::resume);
    } else {
      paused = true;
      resumeNanos =
          operations.now()
              + (FIRST_PAUSE_NANOS << Math.min(retries / RETRIES_A_DOUBLING, MAX_DOUBLINGS));
    }
  }

  final void onSweep(long now) {
    if (done) {
      return;
    }
    if (now - deadlineNanos >= 0) {
      finish(null, lateness());
    } else if (round != null) {
      round.onSweep(now);
    } else if (paused && now - resumeNanos >= 0) {
      paused = false;
      resume();
    }
  }

  private RondoException lateness() {
    if (problem != null && !mayHaveTakenEffect()) {
      return problem;
    }
    String detail = problem == null ? "" : ": " + problem.getMessage();
    return new DeadlineExceededException(
        "no majority of the key's replicas answered within "
            + operations.describeTimeout()
            + detail);
  }

  final void finish(@Nullable Entry result, @Nullable RondoException failure) {
    if (done) {
      return;
    }
    done = true;
    round = null;
    onFinished(failure);
    operations.release(this);
    outcome.accept(result, failure);
  }

  void onFinished(@Nullable RondoException failure) {}
}
