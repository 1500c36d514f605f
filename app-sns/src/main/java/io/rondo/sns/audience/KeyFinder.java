package io.rondo.sns.audience;

import com.google.common.cache.CacheBuilder;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Household.Seat;
import io.rondo.sns.people.Persons;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Keyrings;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the key of someone's post: sealed to us in their keyring, or passed on by a friend, or else
 * by proving to the author or a friend who is online that we are in the audience.
 */
public final class KeyFinder {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(20);
  private static final int MOST_ASKED = 16;
  private static final int REMEMBERED = 10_000;

  private record Wanted(AccountId author, int steps) {}

  private record Attempt(Instant started, CompletableFuture<Boolean> admitted) {}

  private final Pen pen;
  private final Keyrings keyrings;
  private final Persons persons;
  private final Gifts gifts;
  private final Consumer<AccountId> onAdmitted;
  private final Batches<Wanted, Wanted, List<Keys>> received;
  private final Map<Wanted, Attempt> attempts =
      CacheBuilder.newBuilder().maximumSize(REMEMBERED).<Wanted, Attempt>build().asMap();

  /** Makes one that tells {@code onAdmitted} of each author whose keys a proof has won. */
  public KeyFinder(
      Pen pen, Keyrings keyrings, Persons persons, Gifts gifts, Consumer<AccountId> onAdmitted) {
    this.pen = pen;
    this.keyrings = keyrings;
    this.persons = persons;
    this.gifts = gifts;
    this.onAdmitted = onAdmitted;
    received = new Batches<>((wanted, all) -> gifts.received(wanted.author, wanted.steps));
  }

  /** Returns a key. Unless the caller is {@code patient}, a proof goes on without it. */
  public CompletableFuture<Optional<ContentKey>> find(
      AccountId author, int steps, String id, boolean patient) {
    Wanted wanted = new Wanted(author, steps);
    return Maybe.orElse(
        stored(wanted, id),
        () -> {
          CompletableFuture<Boolean> proof = attempt(wanted);
          return patient
              ? proof.thenCompose(admitted -> admitted ? stored(wanted, id) : Maybe.none())
              : Maybe.none();
        });
  }

  /** Returns the key that those in an audience now write their comments with. */
  public CompletableFuture<Optional<ContentKey>> current(AccountId author, int steps) {
    return Maybe.ifPresent(
        keyrings.outline(author, OwnKeys.ringOf(steps)),
        ring -> find(author, steps, ring.current().get(0), true));
  }

  /** Lets the next search try a proof at once, as the friendships may have changed. */
  public void forgetAttempts() {
    attempts.clear();
  }

  private CompletableFuture<Optional<ContentKey>> stored(Wanted wanted, String id) {
    return Maybe.orElse(
        keyrings.find(wanted.author, OwnKeys.ringOf(wanted.steps), id),
        () ->
            received
                .submit(wanted, wanted)
                .thenApply(all -> all.stream().flatMap(keys -> keys.find(id).stream()).findAny()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is a refusal.
  private CompletableFuture<Boolean> attempt(Wanted wanted) {
    Attempt next = new Attempt(pen.clock().instant(), new CompletableFuture<>());
    Attempt standing =
        attempts.merge(
            wanted,
            next,
            (old, now) -> old.started.plus(BETWEEN_ATTEMPTS).isAfter(now.started) ? old : now);
    if (standing.equals(next)) {
      persons
          .path(wanted.author, pen.account(), wanted.steps)
          .thenCombine(
              gifts.holders(wanted.author, wanted.steps),
              (chain, holders) ->
                  chain
                      .filter(links -> links.size() > 1)
                      .map(links -> askAll(wanted, links, holders, next)))
          .thenCompose(asked -> asked.orElseGet(Futures::done))
          .whenComplete((all, failure) -> next.admitted.complete(false));
    }
    return standing.admitted;
  }

  private CompletableFuture<Void> askAll(
      Wanted wanted, List<Dossier> chain, List<Dossier> holders, Attempt attempt) {
    List<AccountId> links = chain.stream().map(Dossier::id).toList();
    List<Seat> devices =
        Stream.concat(Stream.of(chain.get(0)), holders.stream().limit(MOST_ASKED))
            .flatMap(holder -> holder.household().seats().stream())
            .filter(seat -> seat.card().isPresent())
            .toList();
    return Tasks.discard(
        Futures.map(
            devices,
            device ->
                ask(device, wanted.steps, links)
                    .thenAccept(
                        admitted -> {
                          if (admitted && attempt.admitted.complete(true)) {
                            onAdmitted.accept(wanted.author);
                          }
                        })));
  }

  private CompletableFuture<Boolean> ask(Seat examiner, int steps, List<AccountId> chain) {
    NodeId node = examiner.card().orElseThrow().node();
    return pen.node()
        .request(node, Proof.challengeBy(examiner.id()), "", PATIENCE)
        .thenApply(challenge -> Proof.of(pen.device(), examiner.id(), challenge, steps, chain))
        .thenCompose(
            proof ->
                pen.node().request(node, Proof.examinationBy(examiner.id()), Format.encode(proof)));
  }
}
