package io.rondo.core.store;

import static java.util.Objects.requireNonNull;

import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.ring.Ring;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A member's share of the replicated store: the ranges that it holds, and the work of keeping them
 * on the right members. {@link Operations} is the caller's side, which clients have too.
 */
public final class Store {
  /** The most copies that a ring can keep of a key. */
  public static final int MAX_COPIES = Site.WINDOW;

  /** How many neighbours a side a member must know, to place every range that it may hold. */
  public static final int NEIGHBOURS_NEEDED = Site.WINDOW + 1;

  private static final Rpc<Boolean, Boolean> ACCEPT_LOSS =
      Rpc.control("store/accept-loss/1", Boolean.class, Boolean.class);

  private static final Rpc<Boolean, Figures> FIGURES =
      Rpc.control("store/figures/1", Boolean.class, Figures.class);

  private static final String HISTORY_LOST = "history-lost";

  /**
   * What a member is set to.
   *
   * @param copies how many the ring keeps of each key
   * @param minimumMembers below how many it refuses to serve
   * @param tombstoneLifetime how long a removal is remembered, at least
   * @param filters the tests that scans may name
   * @param rules users' rules, by the name of their bucket
   * @param quotaBytes how much one writer may add, or {@link Long#MAX_VALUE} for no limit
   */
  public record Options(
      int copies,
      int minimumMembers,
      Duration tombstoneLifetime,
      Map<String, Selection.Filter> filters,
      Map<String, Rule> rules,
      long quotaBytes) {}

  /** One member's figures, which {@code io.rondo.core.Status} explains. */
  public record Figures(
      long entries,
      long writes,
      double held,
      double moving,
      double shortOfCopies,
      double degraded,
      double lost,
      Storage.Load disk) {}

  private final Transport transport;
  private final Peer self;
  private final Ring ring;
  private final Storage storage;
  private final Policy policy;
  final Holdings holdings;
  private final Replica replica;
  private final Repair repair;
  private final Reservations reservations;
  private final Duties duties;
  private final Steward steward;
  private final Janitor janitor;
  private final Subscribers subscribers;
  private final Shards shards;
  private final boolean historyLost;
  private boolean started;

  /** Creates the store of a member that has yet to join. */
  public Store(
      Transport transport,
      Ring ring,
      Lookups lookups,
      Storage storage,
      Offload offload,
      Options options) {
    this.transport = transport;
    this.self = transport.self();
    this.ring = ring;
    this.storage = storage;
    historyLost = storage.savedState(HISTORY_LOST) != null;
    policy = new Policy(options, transport.loop());
    holdings = new Holdings(self, transport.loop(), storage);
    janitor = new Janitor(transport, holdings, storage, policy);
    Rules rules = new Rules(transport, offload, options.rules());
    Quotas quotas = new Quotas(options.quotaBytes(), self, transport.loop());
    shards = new Shards(transport, holdings, storage, rules, offload);
    subscribers = new Subscribers(transport, holdings);
    Shelf shelf = new Shelf(holdings, storage, janitor, subscribers, rules, quotas, shards);
    replica = new Replica(transport, holdings, storage, shelf, shards, rules, offload, policy);
    repair = new Repair(transport, holdings, storage, shelf);
    reservations =
        new Reservations(transport, holdings, () -> ring.hasJoined() && !policy.isLeaving());
    duties = new Duties(transport, holdings, janitor, repair, reservations, policy);
    steward = new Steward(transport, ring, lookups, holdings, duties);
    transport.serve(Survey.RPC, this::onSurvey);
    transport.handle(ACCEPT_LOSS, this::onAcceptLoss);
    transport.serve(FIGURES, (from, unused) -> figures());
    ring.onChange(this::onRingChange);
  }

  private void onRingChange(Neighbourhood before, Neighbourhood now) {
    policy.onRingChange(now);
    if (!started) {
      started = true;
      steward.start();
      janitor.start();
    }
    steward.wake();
  }

  /**
   * Marks an empty engine as the replacement of one that was lost, so that it never founds a ring.
   */
  public static void markHistoryLost(Engine engine) {
    engine.saveState(HISTORY_LOST, () -> new byte[0]);
  }

  /** Starts the store of a new ring, empty and caught up, unless this node has a history. */
  public void found() {
    if (!historyLost && holdings.allMatch(Span.ALL, Holding.NOTHING::equals)) {
      long id = transport.loop().random().nextLong();
      install(Span.ALL, View.founding(id, List.of(self), Era.beginning(id, policy.clock.millis())));
    }
  }

  /** Starts empty and caught up among {@code around}, all of whom do the same: for simulations. */
  public void layOut(Neighbourhood around) {
    for (Site site : properSites(around)) {
      View view =
          View.founding(
              site.candidates().get(0).position(),
              site.place(policy.copies, peer -> true),
              Era.beginning(0, policy.clock.millis()));
      install(site.span(), view);
      duties.markReconciled(site.span(), view);
    }
  }

  /** Returns the sites of which {@code around} would make this node a replica. */
  private List<Site> properSites(Neighbourhood around) {
    return around.members().stream()
        .filter(owner -> around.covers(owner.position()))
        .flatMap(
            owner ->
                Span.ofArc(around.before(owner.position()).position(), owner.position()).stream())
        .map(span -> Site.at(span.upTo(), around))
        .filter(site -> site != null && site.place(policy.copies, peer -> true).contains(self))
        .toList();
  }

  private void install(Span span, View view) {
    holdings.learn(span, view);
    holdings.updateIn(span, view, Holding::caughtUp);
  }

  private CompletableFuture<Survey.Answer> onSurvey(Peer from, Survey.Query query) {
    holdings.learn(query.span(), query.view());
    return holdings.onceSaved(
        new Survey.Answer(
            self, policy.isLeaving(), repair.isMakingHeadway(), holdings.pieces(query.span())));
  }

  /** Asks {@code member} to write off what its ranges have lost so far. */
  public static CompletableFuture<Boolean> acceptLoss(Transport transport, Peer member) {
    return transport.request(member, ACCEPT_LOSS, true);
  }

  private void onAcceptLoss(Peer from, Boolean unused, Reply<Boolean> reply) {
    policy.accept(views().map(piece -> piece.value().doubt()).filter(Objects::nonNull).toList());
    steward.wake();
    reply.succeed(true);
  }

  /** Says whether this node serves every range that its neighbours would have it hold. */
  public boolean isCaughtUp() {
    Neighbourhood around = ring.neighbourhood();
    return ring.isMember()
        && policy.isRingLargeEnough()
        && Site.at(self.position(), around) != null
        && properSites(around).stream()
            .allMatch(site -> holdings.allMatch(site.span(), Holding::isServing));
  }

  /** Starts handing every range to the members that stay. */
  public void leave() {
    policy.leave();
    steward.wake();
  }

  /** Says whether nothing is left here that anyone could take, and nothing is on its way here. */
  public boolean isHandedOver() {
    return !ring.hasJoined()
        || (reservations.areOver()
            && holdings.pieces(Span.ALL).stream()
                .allMatch(
                    piece -> !piece.value().concerns(self) || duties.isUnwanted(piece.span())));
  }

  Storage storage() {
    return storage;
  }

  /**
   * Sends watchers elsewhere: a member that leaves an overlay breaks no connection to tell them.
   */
  public void endWatches() {
    subscribers.close();
  }

  /** Ends all upkeep. */
  public void stop() {
    steward.stop();
    janitor.stop();
    shards.stop();
  }

  /** Asks {@code member}, which may be this node, for its figures. */
  public static CompletableFuture<Figures> figuresOf(Transport transport, Peer member) {
    return transport.request(member, FIGURES, true);
  }

  private CompletableFuture<Figures> figures() {
    Storage.Load disk = storage.load();
    double shortOfCopies = share(view -> view.members().size() < policy.copies);
    double held = share(view -> true);
    double degraded = share(view -> view.doubt() != null);
    double lost = share(View::isLost);
    double moving =
        holdings.pieces(Span.ALL).stream()
                .filter(piece -> piece.value().concerns(self) && !isPlaced(piece))
                .mapToDouble(piece -> piece.span().shareOfRing())
                .sum()
            + shareToCome();
    long writes = replica.writes();
    return storage.submit(
        engine ->
            new Figures(
                engine.digest(Span.ALL).count(),
                writes,
                held,
                moving,
                shortOfCopies,
                degraded,
                lost,
                disk));
  }

  /** Returns the share that the ring would have here, and that no view has given this node yet. */
  private double shareToCome() {
    if (!ring.isMember() || policy.isLeaving()) {
      return 0;
    }
    return properSites(ring.neighbourhood()).stream()
        .flatMap(site -> holdings.pieces(site.span()).stream())
        .filter(piece -> !piece.value().concerns(self))
        .mapToDouble(piece -> piece.span().shareOfRing())
        .sum();
  }

  private boolean isPlaced(SpanMap.Piece<Holding> piece) {
    View view = requireNonNull(piece.value().view());
    for (Span rest = piece.span(); rest != null; ) {
      Site site = Site.at(rest.first(), ring.neighbourhood());
      if (site == null || !view.members().equals(site.place(policy.copies, peer -> true))) {
        return false;
      }
      rest = rest.past(site.span().upTo());
    }
    return piece.value().counted() && piece.value().past() == null;
  }

  private double share(Predicate<View> test) {
    return views()
        .filter(piece -> test.test(piece.value()))
        .mapToDouble(piece -> piece.span().shareOfRing())
        .sum();
  }

  /** Returns the views that this node is a member of. */
  private Stream<SpanMap.Piece<View>> views() {
    return holdings.pieces(Span.ALL).stream()
        .filter(piece -> piece.value().view() != null && piece.value().view().includes(self))
        .map(piece -> new SpanMap.Piece<>(piece.span(), requireNonNull(piece.value().view())));
  }
}
