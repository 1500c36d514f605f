package io.rondo.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.error.UnavailableException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The owner cache: which view serves which span, as far as this caller has heard. Replicas check
 * the view that each request names, so a stale route costs a retry and never a wrong answer.
 */
final class Routes {
  private static final int MAX_CACHED_SPANS = 16_384;
  private static final int MAX_SEARCHES = 16;
  private static final int OUTVOTES_A_LIAR = 3;

  /** How long to hold out for another view than the one that has just failed. */
  private static final Duration BETTER_ANSWER = Duration.ofMillis(20);

  /** How long a view in doubt waits for word of a sound one. */
  private static final Duration SECOND_OPINIONS = Duration.ofSeconds(1);

  private record Question(Peer informant, Span span) {}

  private final Transport transport;
  private final Lookups lookups;
  private final SpanMap<Optional<Route>> cache = new SpanMap<>(Optional.empty());
  private final Map<Question, CompletableFuture<Survey.Answer>> questions = new HashMap<>();
  private List<Operation> waiting = new ArrayList<>();
  private int searches;

  Routes(Transport transport, Lookups lookups) {
    this.transport = transport;
    this.lookups = lookups;
  }

  @Nullable Route get(long position) {
    return cache.get(position).orElse(null);
  }

  void forget(long position, Route route) {
    SpanMap.Piece<Optional<Route>> piece = cache.pieceAt(position);
    if (piece.value().equals(Optional.of(route))) {
      cache.put(piece.span(), Optional.empty());
    }
  }

  /** Takes a replica's word for what has become of {@code route}, which saves a search. */
  void follow(long position, Route route, Access.Referral referral) {
    SpanMap.Piece<Optional<Route>> piece = cache.pieceAt(position);
    if (piece.value().equals(Optional.of(route))
        && referral.span().contains(position)
        && route.bystanders.isEmpty()
        && !referral.view().isSmallerThan(route.view.members())) {
      learn(piece.span().within(referral.span()), referral.view(), List.of());
    }
  }

  /** Starts {@code operation} on its route as soon as that is known, or tells it why it is not. */
  void dispatch(Operation operation) {
    Route route = get(operation.position);
    if (route != null) {
      operation.attempt(route);
    } else if (searches < MAX_SEARCHES) {
      search(operation);
    } else {
      waiting.add(operation); // One answer often serves a great many.
    }
  }

  private void search(Operation operation) {
    searches++;
    Loop loop = transport.loop();
    loop.supervise(
        Site.find(operation.position, lookups)
            .thenCompose(
                site ->
                    operation.lastRoute == null && get(operation.position) != null
                        ? completedFuture(true) // Another search has found it meanwhile.
                        : ask(site, operation))
            .handleAsync(
                (found, failure) -> {
                  searches--;
                  if (failure == null) {
                    operation.resume();
                  } else {
                    operation.retry(transport.asRoutine(failure));
                  }
                  resumeWaiting();
                  return true;
                },
                loop));
  }

  private void resumeWaiting() {
    List<Operation> resumed = waiting;
    waiting = new ArrayList<>();
    resumed.forEach(Operation::resume);
  }

  /** Goes on at the first answer that names a view. Later answers still correct the cache. */
  private CompletableFuture<Boolean> ask(Site site, Operation operation) {
    Set<Peer> informants =
        new LinkedHashSet<>(site.candidates().subList(0, Math.min(3, site.candidates().size())));
    if (operation.lastRoute != null) {
      informants.addAll(site.candidates());
      informants.addAll(operation.lastRoute.view.members());
    } else if (operation.hasRetried()) {
      informants.addAll(site.candidates());
    }
    List<Peer> placed = site.place(OUTVOTES_A_LIAR, peer -> true);
    CompletableFuture<Boolean> known = new CompletableFuture<>();
    Alarm patience = new Alarm(transport.loop(), () -> known.complete(true));
    Function<Peer, CompletableFuture<Boolean>> askOne =
        peer ->
            survey(new Question(peer, site.span()))
                .thenCompose(answer -> withSecondOpinions(answer, site.span(), informants))
                .thenApply(
                    answers -> {
                      weigh(answers, operation.lastRoute, placed);
                      Route route = get(operation.position);
                      Route failed = operation.lastRoute;
                      boolean news =
                          route != null && (failed == null || route.view.id() != failed.view.id());
                      if (route != null && !news) {
                        patience.within(BETTER_ANSWER);
                      }
                      return news && known.complete(true);
                    });
    transport
        .loop()
        .supervise(
            Attempts.gather(informants, askOne)
                .thenApply(
                    answers ->
                        get(operation.position) != null
                            ? known.complete(true)
                            : known.completeExceptionally(
                                answers.isEmpty()
                                    ? new UnreachableException(
                                        "cannot reach the key's owner " + site.candidates().get(0))
                                    : new UnavailableException(
                                        "no member holds the key's range at present"))));
    return known;
  }

  /**
   * A member that was cut off goes on naming the view that it declared alone until it has met the
   * others again, and a caller may reach it first. So a doubt is put to those whom it misses.
   */
  private CompletableFuture<List<Survey.Answer>> withSecondOpinions(
      Survey.Answer first, Span span, Set<Peer> informants) {
    List<Doubt> doubts =
        first.pieces().stream()
            .map(piece -> piece.value().view())
            .filter(Objects::nonNull)
            .map(View::doubt)
            .filter(Objects::nonNull)
            .toList();
    if (doubts.isEmpty()) {
      return completedFuture(List.of(first));
    }
    Set<Peer> others = new LinkedHashSet<>(informants);
    doubts.forEach(doubt -> others.addAll(doubt.members()));
    others.removeIf(peer -> peer.id().equals(first.from().id()));
    List<Survey.Answer> answers = new ArrayList<>(List.of(first));
    CompletableFuture<List<Survey.Answer>> heard = new CompletableFuture<>();
    new Alarm(transport.loop(), () -> heard.complete(answers)).within(SECOND_OPINIONS);
    transport
        .loop()
        .supervise(
            Attempts.gather(
                    others, peer -> survey(new Question(peer, span)).thenApply(answers::add))
                .thenApply(all -> heard.complete(answers)));
    return heard;
  }

  /** Learns the latest views, but prefers to a doubt a sound view that a majority still serves. */
  private void weigh(List<Survey.Answer> answers, @Nullable Route failed, List<Peer> placed) {
    List<SpanMap.Piece<Holding>> pieces =
        answers.stream().flatMap(answer -> answer.pieces().stream()).toList();
    pieces.forEach(piece -> learn(piece.span(), piece.value().view(), placed));
    for (SpanMap.Piece<Holding> piece : pieces) {
      View view = piece.value().view();
      if (view == null
          || view.doubt() != null
          || (failed != null && failed.view.id() == view.id())) {
        continue;
      }
      long serving =
          pieces.stream()
              .filter(each -> each.span().contains(piece.span().first()))
              .filter(each -> each.value().countsIn(view))
              .count();
      if (serving >= view.quorum()) {
        cache.update(
            piece.span(),
            cached ->
                cached
                    .filter(route -> route.view.doubt() == null)
                    .or(() -> Optional.of(new Route(view, placed, transport.self()))));
      }
    }
  }

  /** Searches that meet in one span share each informant's answer. */
  private CompletableFuture<Survey.Answer> survey(Question question) {
    questions.values().removeIf(CompletableFuture::isDone);
    return questions.computeIfAbsent(
        question,
        absent ->
            transport.request(absent.informant, Survey.RPC, new Survey.Query(absent.span, null)));
  }

  private void learn(Span span, @Nullable View view, List<Peer> placed) {
    if (view == null) {
      return;
    }
    if (cache.size() > MAX_CACHED_SPANS) {
      cache.put(Span.ALL, Optional.empty());
    }
    cache.update(
        span,
        cached ->
            view.isLaterThan(cached.map(route -> route.view).orElse(null))
                ? Optional.of(new Route(view, placed, transport.self()))
                : cached);
  }
}
