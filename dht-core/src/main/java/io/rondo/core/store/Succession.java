package io.rondo.core.store;

import static java.util.Objects.requireNonNull;

import io.rondo.core.error.UnavailableException;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.store.Holding.Vote;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets a view's members agree on the one view that follows it, so that two sets of replicas can
 * never both think that they took over.
 *
 * <p>This is single-decree Paxos. Every position has an instance of its own, in which the members
 * that count are the acceptors; a message about a span is just many such messages at once. That is
 * why ranges can split and merge with no protocol for it.
 */
final class Succession {
  private static final Rpc<Ballot, Votes> VOTE =
      Rpc.control("store/vote/1", Ballot.class, Votes.class);

  /** Asks for a promise or, if it has a proposal, for its acceptance. */
  record Ballot(Span span, long viewId, long number, @Nullable View proposal) {}

  /**
   * @param votes as they stood before the ballot
   */
  record Votes(boolean granted, List<SpanMap.Piece<Vote>> votes) {}

  private final Transport transport;
  private final Holdings holdings;
  private long highestSeen;

  Succession(Transport transport, Holdings holdings) {
    this.transport = transport;
    this.holdings = holdings;
    transport.serve(VOTE, (from, ballot) -> holdings.onceSaved(vote(ballot)));
  }

  private Votes vote(Ballot ballot) {
    List<SpanMap.Piece<Vote>> before =
        holdings.pieces(ballot.span()).stream()
            .map(piece -> new SpanMap.Piece<>(piece.span(), piece.value().vote()))
            .toList();
    View view = holdings.get(ballot.span().upTo()).view();
    long number = ballot.number();
    // A promise is given once for each number, so two proposers never share one.
    long highestAllowed = ballot.proposal() == null ? number - 1 : number;
    boolean granted =
        view != null
            && view.id() == ballot.viewId()
            && holdings.allMatch(
                ballot.span(),
                holding -> holding.countsIn(view) && holding.vote().promised() <= highestAllowed);
    if (granted) {
      holdings.updateIn(
          ballot.span(),
          view,
          holding ->
              holding.with(
                  ballot.proposal() == null
                      ? new Vote(number, holding.vote().acceptedBallot(), holding.vote().accepted())
                      : new Vote(number, number, ballot.proposal())));
    }
    return new Votes(granted, before);
  }

  /**
   * Tries to make {@code wanted} follow {@code current}, and announces the result. If an earlier
   * proposal may have been chosen for part of the span, that one is carried through instead.
   */
  CompletableFuture<?> propose(Span span, View current, View wanted) {
    long number = ++highestSeen;
    return poll(current, new Ballot(span, current.id(), number, null))
        .thenCompose(
            promises -> {
              Ballot ballot =
                  promises.stream()
                      .flatMap(promise -> promise.votes().stream())
                      .filter(vote -> vote.value().accepted() != null)
                      .max(Comparator.comparingLong(vote -> vote.value().acceptedBallot()))
                      .map(
                          vote ->
                              new Ballot(
                                  vote.span(), current.id(), number, vote.value().accepted()))
                      .orElse(new Ballot(span, current.id(), number, wanted));
              return poll(current, ballot)
                  .thenAccept(
                      accepted ->
                          announce(ballot.span(), current, requireNonNull(ballot.proposal())));
            });
  }

  /** Tells the old members and the new that {@code next} is in force. */
  void announce(Span span, @Nullable View previous, View next) {
    holdings.learn(span, next);
    List<Peer> concerned = new ArrayList<>(next.members());
    if (previous != null) {
      concerned.addAll(previous.members());
    }
    transport.loop().supervise(Survey.take(transport, holdings, span, next, concerned));
  }

  /** Completes as soon as a majority has granted the ballot, and fails if none does. */
  private CompletableFuture<List<Votes>> poll(View view, Ballot ballot) {
    CompletableFuture<List<Votes>> majority = new CompletableFuture<>();
    List<Votes> granted = new ArrayList<>();
    Function<Votes, Boolean> tally =
        votes -> {
          votes
              .votes()
              .forEach(vote -> highestSeen = Math.max(highestSeen, vote.value().promised()));
          return votes.granted()
              && granted.add(votes)
              && granted.size() == view.quorum()
              && majority.complete(List.copyOf(granted));
        };
    transport
        .loop()
        .supervise(
            Attempts.gather(
                    view.members(),
                    member -> transport.request(member, VOTE, ballot).thenApply(tally))
                .thenApply(
                    all ->
                        majority.completeExceptionally(
                            new UnavailableException("no majority granted the ballot"))));
    return majority;
  }
}
