package io.rondo.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.runtime.Attempts;
import io.rondo.core.store.Access.Answer;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a key of a checked kind, believing nothing that fails its rule.
 *
 * <p>A majority is not enough here: a liar may have been one of the two that acknowledged a write,
 * which leaves one honest copy. So every replica is asked, and once a majority has answered the
 * rest get {@link #GRACE} more. A forgery counts as no answer. The result is the newest version,
 * live or not, and is written back if any replica lacks it.
 *
 * <p>Only the first replica sends its version, and the others name theirs. One that names another,
 * or finds the first late or lying, is asked again for the whole.
 */
final class Inquiry extends Operation {
  static final Duration GRACE = Duration.ofSeconds(1);

  private final Key key;
  private final Referee referee;
  private final boolean anyCopy;
  private final boolean beforeWrite;

  /**
   * @param bytesWaiting the size of the write that waits for the result, or 0 if none does
   * @param anyCopy whether the key can have one value only, so that the first genuine copy ends it
   */
  Inquiry(
      Operations operations,
      Key key,
      int bytesWaiting,
      Referee referee,
      boolean anyCopy,
      Outcome outcome) {
    super(operations, key.position(), key.bytes().length + bytesWaiting, outcome);
    this.key = key;
    this.referee = referee;
    this.anyCopy = anyCopy;
    beforeWrite = bytesWaiting > 0;
  }

  @Override
  void attempt(Route route) {
    operations
        .transport
        .loop()
        .supervise(
            askBystanders(route, Access.GET, new Access.Get(Access.NO_VIEW, 0, key), GRACE)
                .thenCompose(
                    answers ->
                        Attempts.gather(
                            answers.stream()
                                .map(Answer::entry)
                                .filter(entry -> entry != null && entry.hasKey(key))
                                .toList(),
                            referee::check))
                .thenAccept(
                    elsewhere ->
                        new Hearing(route, elsewhere).ask(anyCopy ? 1 : route.order().size())));
  }

  @Override
  boolean mayHaveTakenEffect() {
    return false;
  }

  private final class Hearing extends Round {
    /** Replicas mostly agree, and each distinct version is checked once. */
    private final Map<Entry, CompletableFuture<Entry>> checks = new LinkedHashMap<>();

    private final List<Entry> genuine = new ArrayList<>();
    private final List<Entry> elsewhere;

    /** The first replica's genuine version, or nothing if it has none, fails or is late. */
    private final CompletableFuture<Optional<Entry>> lead = new CompletableFuture<>();

    private OptionalLong leadAwaitedSinceNanos = OptionalLong.empty();
    private long graceStartNanos;

    Hearing(Route route, List<Entry> elsewhere) {
      super(route);
      this.elsewhere = elsewhere;
    }

    @Override
    void send(Peer replica) {
      boolean leads = replica.equals(replicas.get(0));
      CompletableFuture<Answer> heard =
          leads || anyCopy
              ? get(replica, 0).thenCompose(this::checked)
              : get(replica, Access.NAME_ONLY).thenCompose(answer -> completed(replica, answer));
      var unused = heard.whenComplete(this::onChecked);
      if (leads) {
        var unusedToo =
            heard.whenComplete(
                (answer, failure) ->
                    lead.complete(Optional.ofNullable(failure == null ? answer.entry() : null)));
      }
    }

    private CompletableFuture<Answer> get(Peer replica, long known) {
      CompletableFuture<Answer> answer = new CompletableFuture<>();
      operations.transport.call(
          replica, Access.GET, new Access.Get(route.view.id(), known, key), Reply.into(answer));
      return answer;
    }

    /** Puts a version in the place of its name. */
    private CompletableFuture<Answer> completed(Peer replica, Answer answer) {
      if (answer.verdict() != Access.Verdict.SUMMED_UP) {
        return checked(answer);
      }
      if (leadAwaitedSinceNanos.isEmpty()) {
        leadAwaitedSinceNanos = OptionalLong.of(operations.now());
      }
      return lead.thenCompose(
          version ->
              version
                  .filter(held -> Arrays.equals(Access.nameOf(held), answer.said()))
                  .map(held -> completedFuture(Answer.found(held)))
                  .orElseGet(() -> isCurrent() ? askAgain(replica) : completedFuture(answer)));
    }

    /** It has answered in time, and may hold the only honest copy, so its grace starts anew. */
    private CompletableFuture<Answer> askAgain(Peer replica) {
      graceStartNanos = operations.now();
      return get(replica, 0).thenCompose(this::checked);
    }

    @Override
    void onDelay(long now) {
      if (now - leadAwaitedSinceNanos.orElse(now) >= PATIENCE_NANOS) {
        lead.complete(Optional.empty());
      }
    }

    private CompletableFuture<Answer> checked(Answer answer) {
      Entry entry = answer.entry();
      if (entry == null || !isCurrent()) {
        return completedFuture(answer);
      }
      Rule.require(entry.hasKey(key), "a replica answered with another key's record");
      Entry first =
          checks.keySet().stream()
              .filter(seen -> Arrays.equals(seen.bytes(), entry.bytes()))
              .findFirst()
              .orElse(entry);
      return checks.computeIfAbsent(first, referee::check).thenApply(Answer::found);
    }

    private void onChecked(Answer answer, @Nullable Throwable failure) {
      if (failure == null) {
        succeed(answer);
      } else {
        fail(operations.transport.asRoutine(failure));
      }
    }

    @Override
    void count(Answer answer) {
      if (answer.entry() != null) {
        genuine.add(answer.entry());
      }
      if (counted < route.quorum) {
        graceStartNanos = operations.now();
      }
    }

    @Override
    int wanted() {
      return replicas.size();
    }

    private Optional<Entry> firstCopy() {
      return versions().stream().filter(entry -> anyCopy && !entry.isTombstone()).findFirst();
    }

    private List<Entry> versions() {
      return elsewhere.isEmpty()
          ? genuine
          : Stream.concat(genuine.stream(), elsewhere.stream()).toList();
    }

    @Override
    boolean isDecided() {
      return firstCopy().isPresent()
          || (counted >= route.quorum
              && (awaited() == 0 || operations.now() - graceStartNanos >= GRACE.toNanos()));
    }

    @Override
    void onQuorum() {
      List<Entry> versions = versions();
      if (versions.isEmpty()) {
        // Writes go on in a lost range, with the clock for their sequence.
        finish(null, route.view.isLost() && !beforeWrite ? lost() : null);
      } else if (anyCopy) {
        finish(firstCopy().orElse(null), null);
      } else {
        CompletableFuture<Entry> merged = completedFuture(versions.get(0));
        for (Entry next : versions) {
          merged = merged.thenCompose(sofar -> referee.merge(sofar, next));
        }
        var unused = merged.whenComplete(this::onMerged);
      }
    }

    private void onMerged(Entry newest, @Nullable Throwable failure) {
      if (failure != null) {
        finish(null, operations.transport.asRoutine(failure));
      } else if (genuine.stream().filter(held -> held.nonce() == newest.nonce()).count()
          == counted) {
        finish(newest, null);
      } else {
        store(route, newest, () -> finish(newest, null));
      }
    }
  }
}
