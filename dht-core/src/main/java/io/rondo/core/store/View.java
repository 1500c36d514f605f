package io.rondo.core.store;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.transport.Peer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The replicas of a range during one stretch of its history.
 *
 * @param epoch grows with each view, so the later of two is known
 * @param id random; it is what reads and writes are addressed to
 * @param members the replicas, the owner first
 * @param origin where new members get the range from; null if there are none
 * @param era how far tombstones have been forgotten
 * @param doubt null unless a majority was lost, and with it perhaps some writes
 */
record View(
    long epoch,
    long id,
    List<Peer> members,
    @Nullable Origin origin,
    Era era,
    @Nullable Doubt doubt) {

  /**
   * A sound view's epoch leaps, and a doubted one's creeps. So after a partition the side that kept
   * its majority has the later view, and the other side hands its writes in.
   */
  private static final long SOUND_STEP = 1 << 16;

  /**
   * The replicas that went before.
   *
   * @param viewId the view that agreed to this one, or 0 if none did
   * @param epoch a source must have counted in this epoch or a later one
   * @param needed how many sources hold every acknowledged write between them
   */
  record Origin(long viewId, long epoch, List<Peer> sources, int needed) {}

  View {
    checkArgument(
        members.stream().map(Peer::id).distinct().count() == members.size(),
        "a view that names a member twice");
  }

  /** Returns the view of a ring's first members, who have nothing to catch up on. */
  static View founding(long id, List<Peer> members, Era era) {
    return new View(SOUND_STEP, id, members, new Origin(0, 0, List.of(), 0), era, null);
  }

  /** Returns the view that the survivors of {@code broken} declare on their own. */
  static View takenOver(
      View broken,
      long id,
      List<Peer> members,
      List<Peer> survivors,
      long now,
      boolean outnumbered) {
    Era era = survivors.isEmpty() ? broken.era.withNoCopy() : broken.era;
    return new View(
        broken.epoch + 1,
        id,
        members,
        new Origin(0, broken.epoch, survivors, survivors.size()),
        era.forked(now, outnumbered),
        broken.testimonyOf(survivors));
  }

  /** Returns the view declared for a range of which no view is known. Any other outranks it. */
  static View ofUnknown(long id, List<Peer> members, List<Peer> missed, long now) {
    Era era = Era.beginning(id, now).forked(now, false);
    return new View(1, id, members, new Origin(0, 0, List.of(), 0), era, Doubt.unknown(missed));
  }

  /**
   * Returns one view to follow all of {@code views}, which have the same members and doubt. Its
   * origin is the latest of them, which asks too much of the others' copies and never too little.
   */
  static View common(long id, List<View> views) {
    View latest = Collections.max(views, Comparator.comparingLong(View::epoch));
    Era era = views.stream().map(View::era).reduce(latest.era, Era::joinedWith);
    return new View(
        epochAfter(latest.epoch, latest.doubt),
        id,
        latest.members,
        latest.asOrigin(),
        era,
        latest.doubt);
  }

  private static long epochAfter(long epoch, @Nullable Doubt doubt) {
    return epoch + (doubt == null ? SOUND_STEP : 1);
  }

  /** Returns a view for this one's members to agree on. */
  View next(long nextId, List<Peer> nextMembers, @Nullable Doubt nextDoubt) {
    return new View(
        epochAfter(epoch, nextDoubt),
        nextId,
        nextMembers,
        asOrigin(),
        nextDoubt == null ? era.healed() : era,
        nextDoubt);
  }

  /** Returns a view of the same members in a later era. */
  View next(long nextId, Era nextEra) {
    return new View(epochAfter(epoch, doubt), nextId, members, asOrigin(), nextEra, doubt);
  }

  /** Returns this view as it is once it has taken in the writes of a fork. */
  View merged() {
    return new View(epoch, id, members, origin, era.merged(), doubt);
  }

  Origin asOrigin() {
    return new Origin(id, epoch, members, quorum());
  }

  int quorum() {
    return members.size() / 2 + 1;
  }

  /** A node that moved is the same replica; one that lost its data is not. */
  static boolean isSameReplica(Peer one, Peer other) {
    return one.id().equals(other.id()) && one.incarnation() == other.incarnation();
  }

  boolean includes(Peer peer) {
    for (Peer member : members) {
      if (isSameReplica(member, peer)) {
        return true;
      }
    }
    return false;
  }

  boolean isSmallerThan(List<Peer> placed) {
    return members.size() < placed.size();
  }

  boolean isLaterThan(@Nullable View other) {
    return other == null || (epoch != other.epoch ? epoch > other.epoch : id > other.id);
  }

  /** Says whether no copy survives that could tell that a key is absent. */
  boolean isLost() {
    return doubt != null && doubt.witnesses().isEmpty();
  }

  /**
   * Says whether {@code rival} is only the word of a few, who had no copy, that this view is gone.
   */
  boolean isWrittenOffBy(View rival) {
    return doubt == null
        && rival.isLaterThan(this)
        && rival.isLost()
        && rival.era.outnumbered()
        && rival.epoch < epochAfter(epoch, null);
  }

  /** Returns what the copies of {@code replicas}, which counted in this view, can vouch for. */
  Doubt testimonyOf(List<Peer> replicas) {
    if (doubt != null) {
      return replicas.isEmpty() ? doubt.withoutWitnesses() : doubt;
    }
    Doubt parent = origin == null || origin.viewId() == 0 ? null : Doubt.about(origin, null);
    return Doubt.about(asOrigin(), parent).withWitnesses(replicas.stream().map(Peer::id).toList());
  }
}
