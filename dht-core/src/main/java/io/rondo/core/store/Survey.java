package io.rondo.core.store;

import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the nodes around a span hold of it. Asking spreads views both ways, and is the only way that
 * they spread: the question carries the asker's view, and the asker learns from each answer.
 *
 * @param view the asker's view of the whole span when it asked, if it had one
 * @param answers one for each node that answered
 */
record Survey(Span span, @Nullable View view, List<Answer> answers) {
  static final Rpc<Query, Answer> RPC = Rpc.control("store/survey/1", Query.class, Answer.class);

  record Query(Span span, @Nullable View view) {}

  /**
   * @param leaving whether the node wants no more ranges
   * @param copying whether it is making headway in pulling one
   */
  record Answer(Peer from, boolean leaving, boolean copying, List<SpanMap.Piece<Holding>> pieces) {
    boolean holds(Predicate<Holding> test) {
      return pieces.stream().map(SpanMap.Piece::value).allMatch(test);
    }
  }

  static CompletableFuture<Survey> take(
      Transport transport,
      Holdings holdings,
      Span span,
      @Nullable View view,
      Collection<Peer> peers) {
    Map<NodeId, Peer> distinct = new LinkedHashMap<>();
    peers.forEach(peer -> distinct.putIfAbsent(peer.id(), peer));
    return Attempts.gather(
            distinct.values(),
            peer ->
                transport
                    .request(peer, RPC, new Query(span, view))
                    .thenApply(
                        answer -> {
                          answer
                              .pieces()
                              .forEach(piece -> holdings.learn(piece.span(), piece.value().view()));
                          return answer;
                        }))
        .thenApply(answers -> new Survey(span, view, answers));
  }

  /** Returns those of {@code replicas} that answered and pass {@code test}, in the order given. */
  List<Peer> among(List<Peer> replicas, Predicate<Answer> test) {
    return replicas.stream()
        .flatMap(
            replica ->
                answers.stream().filter(answer -> View.isSameReplica(answer.from(), replica)))
        .filter(test)
        .map(Answer::from)
        .toList();
  }

  /** Says whether {@code peer} answered, in any incarnation. */
  boolean heardFrom(Peer peer) {
    return answers.stream().anyMatch(answer -> answer.from().id().equals(peer.id()));
  }

  /** Returns the view's members that answered. */
  List<Peer> present() {
    return view == null ? List.of() : among(view.members(), answer -> true);
  }

  /** Returns the view's members that answered and count in it. */
  List<Peer> counted() {
    return view == null
        ? List.of()
        : among(view.members(), answer -> answer.holds(holding -> holding.countsIn(view)));
  }
}
