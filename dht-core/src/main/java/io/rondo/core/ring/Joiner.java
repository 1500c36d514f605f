package io.rondo.core.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UndiallableException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a disconnected site onto a ring, and never gives up.
 *
 * <p>It joins through any seed that is a member. It founds a ring only if it has no seeds, or meets
 * no member and either is among its own seeds or has restarted together with others of its ring; of
 * several that could, the lowest id does.
 */
public final class Joiner {
  private static final Logger log = LoggerFactory.getLogger(Joiner.class);

  /** One failed dial-back may be bad luck. */
  private static final int DIAL_BACKS_BEFORE_BLAME = 3;

  private final Transport transport;
  private final Ring ring;
  private final Seeds seeds;
  private final Terms terms;
  private final Finder finder;
  private final Runnable onFounding;
  private final Alarm retry;
  private final Backoff backoff = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(2));
  private @Nullable RondoException problem;
  private String excuse = "is not on a ring yet";
  private boolean heardOfHistory;
  private boolean mayFound;
  private boolean outranked;
  private int failedDialBacks;
  private boolean stopped;

  /** Creates the joiner, which also answers other nodes' greetings. */
  public Joiner(
      Transport transport,
      Ring ring,
      Seeds seeds,
      Terms terms,
      Finder finder,
      Runnable onFounding) {
    this.onFounding = onFounding;
    this.transport = transport;
    this.ring = ring;
    this.seeds = seeds;
    this.terms = terms;
    this.finder = finder;
    retry = new Alarm(transport.loop(), this::start);
    transport.serve(Seeds.GREET, this::onGreeting);
  }

  /** Makes one attempt, and arranges the next. */
  public void start() {
    if (ring.hasJoined()) {
      return;
    }
    if (seeds.isEmpty()) {
      found();
      return;
    }
    outranked = false;
    CompletableFuture<Boolean> attempt =
        ring.isActive()
            ? completedFuture(true)
            : seeds
                .greet(
                    () -> new Seeds.Greeting(true, mayFound, seeds.hasHistory()),
                    () -> mayFound = true)
                .thenCompose(this::onRound);
    Loop loop = transport.loop();
    loop.supervise(
        Futures.recover(attempt, this::onProblem)
            .whenComplete((done, bug) -> retry.within(loop.jitter(backoff.next()))));
  }

  /** Returns why the last attempt failed, or null if none has yet. */
  public @Nullable RondoException problem() {
    return problem;
  }

  /** Says whether the seeds have been tried, and the site is neither on a ring nor linking. */
  public boolean isStuck() {
    return problem != null && !ring.hasJoined() && !ring.isActive();
  }

  /** Says whether another node has been on a ring before, so that one founded here is not empty. */
  public boolean hasHeardOfHistory() {
    return heardOfHistory;
  }

  /** Sets what those who greet this node are told while it is on no ring. */
  public void excuse(String why) {
    excuse = why;
  }

  /** Gives up. */
  public void stop() {
    stopped = true;
    retry.stop();
  }

  private CompletableFuture<Boolean> onRound(Seeds.Round round) {
    heardOfHistory |= round.answered.stream().anyMatch(seed -> seed.standing().history());
    Seeds.Seed member = round.member().orElse(null);
    if (member != null) {
      return join(member);
    }
    boolean lowest =
        round.answered.stream()
            .noneMatch(seed -> seed.standing().mayFound() && isLower(seed.peer()));
    // The seeds of a ring that has been switched off may have left it long before.
    boolean reunited =
        seeds.hasHistory() && round.answered.stream().anyMatch(seed -> seed.standing().history());
    boolean entitled = round.metSelf || (mayFound && seeds.hasHistory());
    mayFound |= reunited; // The others are told first, in the next round.
    if (!entitled || round.refusal().isPresent() || !lowest || outranked) {
      throw round.answered.isEmpty() && round.failures.isEmpty()
          ? new UnreachableException("another node is founding the ring")
          : round.problem();
    }
    found();
    return completedFuture(true);
  }

  private void found() {
    if (!stopped) {
      onFounding.run();
      ring.found();
    }
  }

  private CompletableFuture<Boolean> join(Seeds.Seed member) {
    Peer self = transport.self();
    terms.check(member.standing().terms(), member.peer());
    if (!member.standing().reachedYou()) {
      String message =
          "%s cannot reach this node at its advertised address %s"
              .formatted(member.peer().address(), self.address());
      throw ++failedDialBacks < DIAL_BACKS_BEFORE_BLAME
          ? new UndiallableException(message)
          : new RefusedException(RefusedException.Reason.WRONG_ADDRESS, message);
    }
    failedDialBacks = 0;
    return finder
        .findVia(member.peer(), self.position())
        .thenApply(
            around -> {
              problem = new UnreachableException("cannot reach the neighbour " + around.self());
              if (!stopped) {
                ring.connect(around.seenFrom(self));
              }
              return true;
            });
  }

  private CompletableFuture<Boolean> onProblem(RondoException failure) {
    if (problem == null || !Objects.equals(problem.getMessage(), failure.getMessage())) {
      log.info("Not on a ring yet, and still trying: {}", failure.getMessage());
    }
    problem = failure;
    return completedFuture(false);
  }

  private CompletableFuture<Seeds.Standing> onGreeting(Peer from, Seeds.Greeting greeting) {
    // It may have started after our round found its port closed.
    heardOfHistory |= greeting.history();
    outranked |= greeting.mayFound() && isLower(from);
    CompletableFuture<Boolean> reached =
        greeting.joining() && ring.isMember()
            ? transport.answersAtItsAddress(from)
            : completedFuture(true);

    return reached.thenApply(
        yes ->
            new Seeds.Standing(terms, ring.isMember(), mayFound, yes, seeds.hasHistory(), excuse));
  }

  private boolean isLower(Peer other) {
    return other.id().compareTo(transport.self().id()) < 0;
  }
}
