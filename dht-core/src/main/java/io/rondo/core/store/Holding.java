package io.rondo.core.store;

import static java.util.Objects.requireNonNull;

import io.rondo.core.transport.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node knows and owes about a range.
 *
 * @param view the latest that it has heard of, whether or not it is a member
 * @param counted whether it counts toward a majority in that view
 * @param past set while it has a copy from an earlier view, which may have writes that the present
 *     members lack
 * @param vote its part in agreeing on the next view
 */
record Holding(@Nullable View view, boolean counted, @Nullable Past past, Vote vote) {
  static final Holding NOTHING = new Holding(null, false, null, Vote.NONE);

  /**
   * A copy that has yet to be handed in.
   *
   * @param epoch the last in which it counted
   * @param testimony what it can vouch for
   * @param era that of the view in which it last counted
   * @param forked whether it may have taken writes apart from the present members, and the view has
   *     yet to show that
   */
  record Past(long epoch, Doubt testimony, Era era, boolean forked) {}

  /** The state of a Paxos acceptor. */
  record Vote(long promised, long acceptedBallot, @Nullable View accepted) {
    static final Vote NONE = new Vote(0, 0, null);
  }

  /**
   * Moves on to {@code next} if that is later, and from then on refuses the old view.
   *
   * <p>A member of both goes on counting if the new view directly follows its own and the quorum
   * does not shrink: then any new majority is an old majority, or has a member that has pulled from
   * one. Everyone else must pull before it counts.
   */
  Holding learn(View next, Peer self) {
    if (!next.isLaterThan(view)) {
      return this;
    }
    Holding moved = moveTo(next, self);
    Doubt doubt = next.doubt();
    // It never heard of the view in doubt, so it cannot have counted there, and only it can say so.
    // With no view at all, it may have heard and forgotten.
    return doubt != null && doubt.awaits(self) && view != null && view.epoch() < doubt.epoch()
        ? new Holding(
            next,
            moved.counted,
            moved.pastWith(doubt.withoutWitnesses().withBlanks(List.of(self.id())), next.era()),
            Vote.NONE)
        : moved;
  }

  private Holding moveTo(View next, Peer self) {
    if (view == null || !counted) {
      return new Holding(next, false, next.doubt() == null ? past : pastAsBlank(self), Vote.NONE);
    }
    boolean follows =
        next.equals(vote.accepted())
            || (next.origin() != null && next.origin().viewId() == view.id());
    if (follows && next.includes(self) && next.quorum() >= view.quorum()) {
      return new Holding(next, true, past, Vote.NONE);
    }
    boolean forked = view.doubt() != null || view.era().lineage() != next.era().lineage();
    return new Holding(next, false, pastOf(view, self, forked), Vote.NONE);
  }

  /** That a member never got to count is evidence too, for a range that is waiting for it. */
  private @Nullable Past pastAsBlank(Peer self) {
    if (view == null || view.doubt() != null || !view.includes(self)) {
      return past;
    }
    return pastWith(view.testimonyOf(List.of()).withBlanks(List.of(self.id())), view.era());
  }

  private Past pastWith(Doubt blank, Era era) {
    return past == null
        ? new Past(0, blank, era, false)
        : new Past(past.epoch(), blank.merge(past.testimony()), past.era(), past.forked());
  }

  /** Returns the state once this copy no longer counts. */
  Holding retired(Peer self) {
    return view == null || !counted
        ? this
        : new Holding(view, false, pastOf(view, self, false), Vote.NONE);
  }

  private Past pastOf(View left, Peer self, boolean forked) {
    Doubt testimony = left.testimonyOf(List.of(self)).merge(past == null ? null : past.testimony());
    return new Past(left.epoch(), testimony, left.era(), forked || (past != null && past.forked()));
  }

  /** Says whether to ask the other members before believing {@code rival}. */
  boolean contests(View rival) {
    return counted && view != null && view.isWrittenOffBy(rival);
  }

  Holding caughtUp() {
    return new Holding(view, true, past, vote);
  }

  /** Returns the state once what the view's members have forgotten is set aside. */
  Holding pruned() {
    return past == null || view == null
        ? this
        : new Holding(
            view,
            counted,
            new Past(past.epoch(), past.testimony(), view.era(), past.forked()),
            vote);
  }

  /** Returns the state once the view shows that a fork was merged. */
  Holding merged() {
    return past == null
        ? this
        : new Holding(
            view, counted, new Past(past.epoch(), past.testimony(), past.era(), false), vote);
  }

  /** Returns the state once the view's members have all that this copy had. */
  Holding handedIn() {
    return new Holding(view, counted, null, vote);
  }

  Holding with(Vote next) {
    return new Holding(view, counted, past, next);
  }

  /** Returns the last epoch in which the copy here counted, or 0 if there is no such copy. */
  long countedEpoch() {
    return counted && view != null ? view.epoch() : past == null ? 0 : past.epoch();
  }

  /** Returns the time before which this node may drop the range's tombstones. */
  long horizon() {
    return counted && view != null && past == null ? view.era().horizon() : 0;
  }

  /**
   * Says whether an earlier incarnation of {@code self} held this, so that nobody is waiting for
   * it.
   */
  boolean isFromBackupOf(Peer self) {
    return past != null
        && view != null
        && !view.includes(self)
        && view.members().stream().anyMatch(member -> member.id().equals(self.id()));
  }

  /** Says whether it counts, in a view that does not call lost what this copy has brought back. */
  boolean isServing() {
    if (!counted || past == null || view == null || !view.isLost()) {
      return counted;
    }
    Doubt left = requireNonNull(view.doubt()).after(past.testimony());
    return left != null && left.witnesses().isEmpty();
  }

  boolean needsPruning() {
    return !counted && view != null && past != null && past.era().isOutlivedBy(view.era());
  }

  boolean isIn(@Nullable View other) {
    return view == null ? other == null : other != null && view.id() == other.id();
  }

  boolean countsIn(View other) {
    return counted && isIn(other);
  }

  /** Says whether {@code self} is a member, or a former one that has yet to hand in its copy. */
  boolean concerns(Peer self) {
    return past != null || (view != null && view.includes(self));
  }
}
