package io.rondo.core.store;

import static java.util.Objects.requireNonNull;

import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a lost majority a range has got back.
 *
 * <p>A view can break just as it is being installed, before a majority ever counted in it. Then no
 * majority of witnesses exists, and the doubt ends once a majority is accounted for, witness or
 * blank, and the view before it is made good in the same way.
 *
 * @param epoch that of the last sound view
 * @param needed its quorum
 * @param members its replicas
 * @param witnesses those that counted in it, and whose copies the range now holds
 * @param blanks those known never to have counted in it, and so to have acknowledged nothing
 * @param parent the same for the view before it, if that is known
 */
record Doubt(
    long epoch,
    int needed,
    List<Peer> members,
    List<NodeId> witnesses,
    List<NodeId> blanks,
    @Nullable Doubt parent) {
  /**
   * Nothing is known of the range, so any replica that turns up knows better. The {@code missed}
   * neighbours stand in for its members, so that a caller has someone else to ask.
   */
  static Doubt unknown(List<Peer> missed) {
    return new Doubt(0, 1, missed, List.of(), List.of(), null);
  }

  /** Returns the doubt about {@code view} before anyone has come back. */
  static Doubt about(View.Origin view, @Nullable Doubt parent) {
    return new Doubt(view.epoch(), view.needed(), view.sources(), List.of(), List.of(), parent);
  }

  Doubt withWitnesses(List<NodeId> ids) {
    return new Doubt(epoch, needed, members, plus(witnesses, ids), blanks, parent);
  }

  Doubt withBlanks(List<NodeId> ids) {
    return new Doubt(epoch, needed, members, witnesses, plus(blanks, ids), parent);
  }

  /**
   * Says whether nothing has been heard of {@code replica}, which was a member in this very
   * incarnation.
   */
  boolean awaits(Peer replica) {
    return members.stream().anyMatch(member -> View.isSameReplica(member, replica))
        && !plus(witnesses, blanks).contains(replica.id());
  }

  /** Returns the doubt once the copies that it had collected are gone too. */
  Doubt withoutWitnesses() {
    return new Doubt(
        epoch,
        needed,
        members,
        List.of(),
        blanks,
        parent == null ? null : parent.withoutWitnesses());
  }

  Doubt merge(@Nullable Doubt other) {
    if (other == null) {
      return this;
    }
    if (other.epoch > epoch) {
      return other.merge(this);
    }
    if (other.epoch == epoch) {
      return withParent(parent == null ? other.parent : parent.merge(other.parent))
          .withWitnesses(other.witnesses)
          .withBlanks(other.blanks);
    }
    boolean bearsOnParent = parent != null && other.epoch <= parent.epoch;
    return (bearsOnParent ? withParent(requireNonNull(parent).merge(other)) : this)
        .withBlanks(other.witnesses)
        .withBlanks(other.blanks);
  }

  /** Returns the doubt that is left after {@code testimony}: none, once a majority is back. */
  @Nullable Doubt after(Doubt testimony) {
    Doubt merged = merge(testimony);
    return merged.isDispelled() ? null : merged;
  }

  private boolean isDispelled() {
    return witnesses.size() >= needed
        || (plus(witnesses, blanks).size() >= needed
            && parent != null
            && parent.withWitnesses(witnesses).isDispelled());
  }

  private Doubt withParent(@Nullable Doubt before) {
    return new Doubt(epoch, needed, members, witnesses, blanks, before);
  }

  /** Keeps the members' order, so that equal doubts are equal records. */
  private List<NodeId> plus(List<NodeId> some, List<NodeId> more) {
    return members.stream()
        .map(Peer::id)
        .filter(id -> some.contains(id) || more.contains(id))
        .toList();
  }
}
