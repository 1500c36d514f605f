package io.rondo.core.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does the next thing that a span needs from this node, given a fresh {@link Survey} of it. In
 * order of urgency: contest, catch up, take over, move the span to its proper replicas, settle up
 * with them.
 */
final class Duties {
  private static final Logger log = LoggerFactory.getLogger(Duties.class);

  /** How long a majority must stay away before the survivors go on without it. */
  private static final Duration TAKEOVER = Duration.ofSeconds(4);

  /** When the wait began for a span whose view cannot muster a majority. */
  private record Vigil(@Nullable View view, long sinceNanos) {}

  private final Transport transport;
  private final Peer self;
  private final Loop loop;
  private final Holdings holdings;
  private final Janitor janitor;
  private final Succession succession;
  private final Repair repair;
  private final Reservations reservations;
  private final Policy policy;
  private final SpanMap<Optional<Vigil>> vigils = new SpanMap<>(Optional.empty());

  /** The id of the view in which each span was last compared with the other members. */
  private final SpanMap<Long> reconciled = new SpanMap<>(0L);

  /** Spans that this node could not hand over as it left, for want of anyone to take them. */
  private final SpanMap<Boolean> unwanted = new SpanMap<>(false);

  Duties(
      Transport transport,
      Holdings holdings,
      Janitor janitor,
      Repair repair,
      Reservations reservations,
      Policy policy) {
    this.transport = transport;
    this.self = transport.self();
    this.loop = transport.loop();
    this.holdings = holdings;
    this.janitor = janitor;
    this.repair = repair;
    this.reservations = reservations;
    this.policy = policy;
    succession = new Succession(transport, holdings);
    repair.onClockReading(policy.clock::compareWith);
  }

  /** Says, without sending anything, whether the span needs nothing. */
  boolean isInOrder(Span span, Holding holding, Site site) {
    View view = holding.view();
    return view != null
        && holding.counted()
        && holding.past() == null
        && holdings.rivals(span).isEmpty()
        && !policy.isLeaving()
        && view.members().equals(site.place(policy.copies, peer -> true))
        && Objects.equals(view.doubt(), policy.doubtToKeep(view))
        && reconciled.allMatch(span, id -> id == view.id())
        && !(view.members().get(0).equals(self)
            && (fragments(site).size() > 1 || policy.isEraDue(view)));
  }

  /** Makes every span due to be compared with its other members again. */
  void forgetReconciliations() {
    reconciled.put(Span.ALL, 0L);
  }

  void markReconciled(Span span, View view) {
    reconciled.put(span, view.id());
  }

  /**
   * Says whether so many of the site's candidates are leaving that members further on are needed.
   */
  boolean needsMoreCandidates(Site site, Survey survey) {
    return !survey.among(site.candidates(), Survey.Answer::leaving).isEmpty()
        && survey.among(site.candidates(), answer -> !answer.leaving()).size() < policy.copies;
  }

  boolean isUnwanted(Span span) {
    return unwanted.allMatch(span, yes -> yes);
  }

  CompletableFuture<?> perform(Site site, Survey survey) {
    Span span = survey.span();
    View view = survey.view();
    Holding holding = holdings.get(span.upTo());
    if (!holdings.allMatch(
        span,
        each ->
            each.isIn(view)
                && each.counted() == holding.counted()
                && Objects.equals(each.past(), holding.past()))) {
      return completedFuture(false); // The survey brought news; the next look starts from it.
    }
    if (view != null && !holdings.rivals(span).isEmpty()) {
      return contest(survey, view);
    }
    List<Peer> staying = survey.among(site.candidates(), answer -> !answer.leaving());
    List<Peer> wanted = site.place(policy.copies, staying::contains);
    // An honest view that is short of members soon grows. Until it has, it is no reason to delete
    // anything.
    boolean keepsCopy =
        view != null && !view.includes(self) && !policy.isLeaving() && view.isSmallerThan(wanted);
    if (view != null && holding.needsPruning() && !survey.counted().isEmpty()) {
      if (keepsCopy) {
        return completedFuture(false);
      }
      long cutoff = Math.min(view.era().horizon(), requireNonNull(holding.past()).era().forkedAt());
      return repair
          .prune(
              survey.counted().get(0), new Repair.Scope(span, view.epoch(), view.epoch()), cutoff)
          .thenRun(() -> holdings.updateIn(span, view, Holding::pruned));
    }
    if (view != null && view.includes(self) && !holding.counted()) {
      CompletableFuture<?> pulled = catchUp(survey, view);
      if (pulled != null) {
        return pulled;
      }
    }
    boolean nobodyStays = wanted.isEmpty() && hasHeardFromAll(site, survey);
    if (nobodyStays && view != null && view.doubt() != null && !isUnwanted(span)) {
      log.warn(
          "No member is in reach to take {}; what was written there while it was degraded goes with this node",
          describe(span));
    }
    unwanted.put(span, nobodyStays);
    if (wanted.isEmpty()) {
      return completedFuture(false);
    }
    if (view == null || survey.counted().size() < view.quorum()) {
      awaitTakeover(site, survey, wanted);
      return completedFuture(false);
    }
    vigils.put(span, Optional.empty());
    // Nobody else has a reason to look at a leaver's ranges, so it moves them itself.
    List<Peer> leavers = survey.among(survey.counted(), Survey.Answer::leaving);
    boolean ourTurn = (leavers.isEmpty() ? survey.counted() : leavers).get(0).equals(self);
    // A side too small to serve keeps its view, so that the side which does serve outranks it.
    boolean mayChangeView = isLargeEnough(site, survey) || policy.isLeaving();
    if (!mayChangeView && holding.past() != null && holding.past().forked()) {
      return completedFuture(false);
    }
    if (ourTurn && hasHeardFromAll(site, survey) && mayChangeView) {
      // A member that the ring still lists keeps its place: it may be only we who cannot reach it.
      List<Peer> placed =
          site.place(
              policy.copies,
              peer ->
                  staying.contains(peer)
                      || (view.members().contains(peer) && !survey.heardFrom(peer)));
      CompletableFuture<?> moved = reconfigure(site, survey, view, placed);
      if (moved != null) {
        return moved;
      }
    }
    return holding.counted() || holding.past() != null
        ? settle(survey, view, holding, keepsCopy)
        : completedFuture(false);
  }

  /**
   * A few who were cut off have declared the span lost. If its majority is still here, that agrees
   * on a view which outranks theirs, and serves all the while.
   */
  private CompletableFuture<?> contest(Survey survey, View view) {
    Span span = survey.span();
    List<Peer> counted = survey.counted();
    if (counted.size() < view.quorum()) {
      holdings.concede(span);
      return completedFuture(false);
    }
    if (counted.get(0).equals(self)) {
      return succession.propose(span, view, view.next(loop.random().nextLong(), view.era()));
    }
    // Proposers would get in each other's way, so the first is told.
    return Attempts.gather(
        holdings.rivals(span),
        rival ->
            Survey.take(transport, holdings, rival.span(), rival.value(), counted.subList(0, 1)));
  }

  /** As a partition begins, the ring still lists members that the survey has found gone. */
  private boolean isLargeEnough(Site site, Survey survey) {
    long heard = site.candidates().stream().filter(survey::heardFrom).count();
    // Fewer than a window were the whole ring when the survey began, whatever has joined since.
    return site.candidates().size() < Site.WINDOW
        ? heard >= policy.minimumMembers
        : policy.isRingLargeEnoughWithout(site.candidates().size() - heard);
  }

  /** A candidate whose connection merely broke is asked again, not passed over. */
  private boolean hasHeardFromAll(Site site, Survey survey) {
    return site.candidates().stream()
        .allMatch(peer -> transport.isSuspected(peer) || survey.heardFrom(peer));
  }

  /**
   * Pulls from a majority of this view or of the one before, or returns null if neither is there.
   */
  private @Nullable CompletableFuture<?> catchUp(Survey survey, View view) {
    for (View.Origin origin :
        Stream.of(view.origin(), view.asOrigin()).filter(Objects::nonNull).toList()) {
      Repair.Scope scope = new Repair.Scope(survey.span(), origin.epoch(), view.epoch());
      List<Peer> sources = survey.among(origin.sources(), answer -> answer.holds(scope::isMetBy));
      if (sources.size() >= origin.needed()) {
        // What lay here already, from before a leave or a move that fell through, is of any age.
        long horizon = view.era().horizon();
        boolean unvouched = holdings.get(survey.span().upTo()).countedEpoch() == 0;
        CompletableFuture<Boolean> pulled =
            unvouched && horizon > 0 && !sources.isEmpty()
                ? repair.prune(sources.get(0), scope, horizon)
                : completedFuture(true);
        // One after the other, so that the second has only the difference to send.
        for (Peer source : sources.subList(0, origin.needed())) {
          pulled = pulled.thenCompose(done -> repair.pull(source, scope));
        }
        return pulled.thenRun(() -> holdings.updateIn(survey.span(), view, Holding::caughtUp));
      }
    }
    return null;
  }

  private void awaitTakeover(Site site, Survey survey, List<Peer> wanted) {
    Span span = survey.span();
    View view = survey.view();
    List<Peer> survivors = survey.counted();
    List<Peer> heirs =
        !survivors.isEmpty() ? survivors : !survey.present().isEmpty() ? survey.present() : wanted;
    boolean recovering =
        view != null
            && survey
                    .among(
                        view.members(),
                        answer -> answer.copying() || survivors.contains(answer.from()))
                    .size()
                >= view.quorum();
    if (!heirs.get(0).equals(self) || recovering || !isLargeEnough(site, survey)) {
      vigils.put(span, Optional.empty());
      return;
    }
    long now = loop.nanoTime();
    vigils.update(
        span,
        vigil ->
            vigil
                .filter(kept -> Objects.equals(kept.view(), view))
                .or(() -> Optional.of(new Vigil(view, now))));
    // With no survivor in sight, the range may just be on its way from further round the ring.
    long patience = TAKEOVER.toNanos() * (survivors.isEmpty() ? 2 : 1);
    if (vigils.allMatch(span, vigil -> now - vigil.orElseThrow().sinceNanos() >= patience)
        && !holdings.hasJustRestarted()
        && hasHeardFromAll(site, survey)) {
      boolean olderCopy =
          survey.answers().stream()
              .anyMatch(answer -> answer.holds(holding -> holding.countedEpoch() > 0));
      log.warn(
          !survivors.isEmpty()
              ? "Most replicas of {} are gone; it goes on degraded, and may lack their last writes until they return"
              : olderCopy
                  ? "The replicas of {} are gone; it goes on from an older copy, which may lack their last writes"
                  : "No copy of {} survives; misses there are unavailable until its members return or the loss is accepted",
          describe(span));
      vigils.put(span, Optional.empty());
      long id = loop.random().nextLong();
      long millis = policy.clock.millis();
      succession.announce(
          span,
          view,
          view == null
              ? View.ofUnknown(id, wanted, policy.missed(), millis)
              : View.takenOver(view, id, wanted, survivors, millis, policy.isOutnumbered(view)));
    }
  }

  private String describe(Span span) {
    return span + transport.overlay().map(" in the overlay '%s'"::formatted).orElse("");
  }

  /** Proposes the next view, or returns null if this one is as it should be. */
  private @Nullable CompletableFuture<?> reconfigure(
      Site site, Survey survey, View view, List<Peer> wanted) {
    Span span = survey.span();
    Doubt doubt = policy.doubtToKeep(view);
    if (wanted.equals(view.members()) && Objects.equals(doubt, view.doubt())) {
      boolean allCount = survey.counted().size() == view.members().size();
      return allCount && policy.isEraDue(view) ? advanceEra(span, view) : coalesce(site, span);
    }
    // Newcomers get the bulk while the old view serves, so the pull that makes them count is short.
    List<Peer> newcomers = wanted.stream().filter(peer -> !view.includes(peer)).toList();
    return Attempts.gather(newcomers, newcomer -> repair.push(newcomer, span))
        .thenCompose(
            copied ->
                copied.size() == newcomers.size()
                    ? reservations.reserve(newcomers, span, view)
                    : completedFuture(false))
        .thenCompose(
            reserved ->
                reserved
                    ? succession
                        .propose(span, view, view.next(loop.random().nextLong(), wanted, doubt))
                        .thenApply(done -> true)
                    : completedFuture(false));
  }

  /** Brings every member level, after which the old tombstones have done their work. */
  private CompletableFuture<?> advanceEra(Span span, View view) {
    long started = policy.clock.millis();
    List<Peer> members = view.members();
    return Attempts.gather(members, member -> repair.pull(member, Repair.Scope.anyCopyOf(span)))
        .thenCompose(
            pulled ->
                Attempts.gather(
                    pulled.size() == members.size() ? members : List.of(),
                    member -> repair.push(member, span)))
        .thenCompose(
            level -> {
              // By now the clock has been compared with every member's.
              if (level.size() < members.size() || !policy.isEraDue(view)) {
                return completedFuture(false);
              }
              Era next =
                  view.era()
                      .advanced(Math.min(started, policy.clock.millis()), policy.tombstoneLifetime);
              return succession
                  .propose(span, view, view.next(loop.random().nextLong(), next))
                  .thenApply(done -> true);
            });
  }

  /** Gives one view to the pieces of an arc that departed members have left in several. */
  private @Nullable CompletableFuture<?> coalesce(Site site, Span span) {
    List<SpanMap.Piece<Holding>> pieces = fragments(site);
    if (pieces.size() < 2 || !pieces.get(0).span().contains(span.first())) {
      return null;
    }
    List<View> views = pieces.stream().map(piece -> requireNonNull(piece.value().view())).toList();
    View common = View.common(loop.random().nextLong(), views);
    return Attempts.gather(
        pieces,
        piece ->
            succession
                .propose(piece.span(), requireNonNull(piece.value().view()), common)
                .thenApply(done -> true));
  }

  /**
   * Returns the first run of the site's pieces that differ in their view alone, if there is one.
   */
  private List<SpanMap.Piece<Holding>> fragments(Site site) {
    List<SpanMap.Piece<Holding>> run = new ArrayList<>();
    List<Peer> wanted = site.place(policy.copies, peer -> true);
    for (SpanMap.Piece<Holding> piece : holdings.pieces(site.span())) {
      View view = piece.value().view();
      boolean fits =
          view != null
              && piece.value().counted()
              && piece.value().past() == null
              && view.members().equals(wanted);
      if (!run.isEmpty()
          && !(fits
              && Objects.equals(
                  requireNonNull(view).doubt(),
                  requireNonNull(run.get(0).value().view()).doubt()))) {
        if (run.size() > 1) {
          break;
        }
        run.clear();
      }
      if (fits) {
        run.add(piece);
      }
    }
    return run;
  }

  private CompletableFuture<?> settle(
      Survey survey, View view, Holding holding, boolean keepsCopy) {
    Span span = survey.span();
    List<Peer> others = survey.counted().stream().filter(peer -> !peer.equals(self)).toList();
    if (holding.counted() && !reconciled.allMatch(span, id -> id == view.id())) {
      return Attempts.gather(others, other -> repair.pull(other, Repair.Scope.anyCopyOf(span)))
          .thenRun(() -> markReconciled(span, view));
    }
    Holding.Past past = holding.past();
    boolean pending = !holding.counted() && view.includes(self);
    // A former member is a source for the new ones until every one of them counts.
    if (past == null || pending || survey.counted().size() < view.members().size()) {
      return completedFuture(false);
    }
    // One that never counted has only its word to give. What it holds may be of any age.
    List<Peer> receivers = holding.countedEpoch() == 0 ? List.of() : others;
    return Attempts.gather(receivers, other -> repair.push(other, span))
        .thenCompose(
            pushed -> {
              if (pushed.size() < receivers.size()) {
                return completedFuture(false);
              }
              Doubt left = view.doubt() == null ? null : view.doubt().after(past.testimony());
              // A member that was alone has a fork of every range, and most of them are empty.
              return (past.forked() && left == null
                      ? repair.holdsAnyOf(span)
                      : completedFuture(false))
                  .thenCompose(
                      seam -> {
                        if (seam || !Objects.equals(left, view.doubt())) {
                          return testify(span, view, left, seam);
                        }
                        return keepsCopy ? completedFuture(false) : handIn(span, view, holding);
                      });
            });
  }

  /** Has the next view show what this copy has brought: less doubt, or the writes of a fork. */
  private CompletableFuture<Boolean> testify(
      Span span, View view, @Nullable Doubt left, boolean seam) {
    View plain = view.next(loop.random().nextLong(), view.members(), left);
    View next = seam ? plain.merged() : plain;
    return succession
        .propose(span, view, next)
        .thenApply(
            done -> {
              holdings.updateIn(span, next, Holding::merged);
              return true;
            });
  }

  private CompletableFuture<Boolean> handIn(Span span, View view, Holding holding) {
    if (!holdings.allMatch(
        span, each -> each.isIn(view) && Objects.equals(each.past(), holding.past()))) {
      return completedFuture(false);
    }
    holdings.updateIn(span, view, Holding::handedIn);
    // A node that leaves keeps its copy, which saves it the transfer if it comes back.
    if (!policy.isLeaving()) {
      janitor.discard(span);
    }
    return completedFuture(true);
  }
}
