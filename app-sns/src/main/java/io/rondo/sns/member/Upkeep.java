package io.rondo.sns.member;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.Event;
import io.rondo.sns.Governance;
import io.rondo.sns.SnsException;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Facts;
import io.rondo.sns.account.Facts.Tie;
import io.rondo.sns.audience.Gifts;
import io.rondo.sns.audience.OwnKeys;
import io.rondo.sns.post.Subscriptions;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Tasks;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * What a device does unasked, at its start and whenever an account that it knows has changed. Each
 * step looks at how things stand and not at what happened, so a round that fails or is cut short is
 * made good by the next.
 */
final class Upkeep implements Registration {
  private final Foundation parts;
  private final OwnKeys ownKeys;
  private final Gifts gifts;
  private final Subscriptions subscriptions;
  private final Supplier<CompletableFuture<Void>> rounds = Batches.shared(this::round);
  private volatile boolean closed;

  Upkeep(Foundation parts, OwnKeys ownKeys, Gifts gifts, Subscriptions subscriptions) {
    this.parts = parts;
    this.ownKeys = ownKeys;
    this.gifts = gifts;
    this.subscriptions = subscriptions;
  }

  /** A device that is out of its account or its club still starts, so that it can say so. */
  CompletableFuture<Void> start() {
    parts.onClose(parts.admission().watch(this::onChange));
    return CompletableFuture.allOf(
        parts.requests().watch(this::onChange).thenAccept(parts::onClose),
        run()
            .exceptionallyCompose(
                failure ->
                    Futures.cause(failure) instanceof SnsException
                        ? Futures.done()
                        : failedFuture(failure))
            .thenCompose(settled -> parts.leftovers().start())
            .thenAccept(parts::onClose));
  }

  private void onChange(AccountId account) {
    Event event = new Event.PersonChanged(account);
    parts.events().tell(event);
    // Told again after the round, which may bring another device's facts or a new friend's posts.
    Tasks.background("upkeep", run().thenRun(() -> parts.events().tell(event)));
  }

  /** Completes after a round that starts after this call. */
  CompletableFuture<Void> run() {
    return rounds.get();
  }

  private CompletableFuture<Void> round() {
    if (closed) {
      return Futures.done();
    }
    return parts
        .accounts()
        .get(parts.me())
        .thenCompose(
            own ->
                own.filter(it -> it.statement().left()).isPresent()
                    ? parts.estate().erase()
                    : CompletableFuture.allOf(subscriptions.update(), tend()));
  }

  private CompletableFuture<Void> tend() {
    return CompletableFuture.allOf(parts.self().sync(), parts.requests().refresh())
        .thenCompose(synced -> settleTickets(parts.clock().instant()))
        .thenCompose(settled -> secondExpulsions())
        .thenCompose(seconded -> acceptEnds())
        .thenCompose(ended -> parts.persons().friends())
        .thenCompose(this::welcome)
        .thenCompose(
            welcomed ->
                Futures.map(
                    IntStream.rangeClosed(0, Audience.MAX_STEPS).boxed().toList(), ownKeys::tend))
        .thenCompose(tended -> subscriptions.update());
  }

  /**
   * Endorses those who have used our invitations, and closes those and any that end by {@code now}.
   */
  CompletableFuture<Void> settleTickets(Instant now) {
    return Maybe.present(
            parts.self().facts().tickets().entrySet(),
            ticket -> {
              boolean over = !ticket.getValue().isAfter(now);
              return parts
                  .admission()
                  .claimant(parts.me(), ticket.getKey(), over)
                  .thenApply(
                      newcomer ->
                          over || newcomer.isPresent()
                              ? Optional.of(closing(ticket.getKey(), newcomer))
                              : Optional.<Consumer<Facts>>empty());
            })
        .thenCompose(this::change);
  }

  private static Consumer<Facts> closing(NodeId ticket, Optional<AccountId> newcomer) {
    return facts -> {
      if (facts.hasTicket(ticket)) {
        newcomer.ifPresent(id -> facts.endorse(id, true));
        facts.setTicket(ticket, null);
      }
    };
  }

  /** Everyone joins a vote that was carried, so that later shifts of trust do not undo it. */
  private CompletableFuture<Void> secondExpulsions() {
    if (parts.admission().charter().governance() == Governance.OPERATOR) {
      return Futures.done();
    }
    return parts
        .admission()
        .roll()
        .thenCompose(
            roll ->
                change(
                    roll.expelled().stream()
                        .filter(
                            id -> !id.equals(parts.me()) && !parts.self().facts().hasExpelled(id))
                        .<Consumer<Facts>>map(id -> facts -> facts.expel(id))
                        .toList()));
  }

  /** Stops stating a friendship that the other has ended, so that they cannot resume it alone. */
  private CompletableFuture<Void> acceptEnds() {
    List<AccountId> ended = parts.requests().ended();
    return Maybe.present(ended, parts.accounts()::fresh)
        .thenCompose(
            others ->
                change(
                    others.stream()
                        .filter(other -> !other.knows().contains(parts.me()))
                        .map(other -> moving(other.id(), Tie.FRIEND, Tie.NONE))
                        .toList()))
        .thenCompose(changed -> Tasks.discard(Futures.map(ended, parts.requests()::dismissEnd)));
  }

  private CompletableFuture<Void> welcome(List<Dossier> friends) {
    Facts facts = parts.self().facts();
    List<Dossier> newcomers =
        friends.stream().filter(it -> facts.tieWith(it.id()) == Tie.ASKED).toList();
    return gifts
        .introduce(newcomers, friends)
        .thenCompose(
            introduced ->
                change(
                    newcomers.stream().map(it -> moving(it.id(), Tie.ASKED, Tie.FRIEND)).toList()));
  }

  private static Consumer<Facts> moving(AccountId other, Tie from, Tie to) {
    return facts -> {
      if (facts.tieWith(other) == from) {
        facts.tie(other, to);
      }
    };
  }

  private CompletableFuture<Void> change(List<Consumer<Facts>> edits) {
    return edits.isEmpty()
        ? Futures.done()
        : parts.self().change(facts -> edits.forEach(edit -> edit.accept(facts)));
  }

  @Override
  public void close() {
    closed = true;
  }
}
