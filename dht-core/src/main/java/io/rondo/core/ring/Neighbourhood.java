package io.rondo.core.ring;

import com.google.common.collect.Lists;
import io.rondo.core.identity.Positions;
import io.rondo.core.transport.Peer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The stretch of the ring that one member knows without a gap.
 *
 * @param self the member
 * @param successors the members after it, nearest first
 * @param predecessors the members before it, nearest first; in a small ring, the same ones
 */
public record Neighbourhood(Peer self, List<Peer> successors, List<Peer> predecessors) {

  /** Returns the neighbourhood of a ring of one. */
  public static Neighbourhood alone(Peer self) {
    return new Neighbourhood(self, List.of(), List.of());
  }

  /** Orders peers as they are met going clockwise, starting with one at {@code position}. */
  public static Comparator<Peer> clockwiseFrom(long position) {
    return (one, other) ->
        Long.compareUnsigned(one.position() - position, other.position() - position);
  }

  List<Peer> towards(Direction side) {
    return side == Direction.SUCCESSOR ? successors : predecessors;
  }

  /** Says whether the two lists meet, so that they hold the whole ring. */
  public boolean isWholeRing() {
    if (successors.isEmpty() || predecessors.isEmpty()) {
      return successors.isEmpty() && predecessors.isEmpty();
    }
    return Long.compareUnsigned(offset(last(successors)), offset(last(predecessors))) >= 0;
  }

  /** Returns every member once, clockwise: from self if the ring is whole, else end to end. */
  public List<Peer> members() {
    if (!isWholeRing()) {
      List<Peer> members = new ArrayList<>(Lists.reverse(predecessors));
      members.add(self);
      members.addAll(successors);
      return members;
    }
    List<Peer> all = new ArrayList<>(1 + successors.size() + predecessors.size());
    all.add(self);
    all.addAll(successors);
    all.addAll(Lists.reverse(predecessors));
    all.sort(clockwiseFrom(self.position()));
    List<Peer> members = new ArrayList<>(all.size());
    for (Peer peer : all) {
      if (members.isEmpty() || last(members).position() != peer.position()) {
        members.add(peer);
      }
    }
    return members;
  }

  /** Says whether the owner of {@code position} is known. */
  public boolean covers(long position) {
    return isWholeRing()
        || Positions.isWithin(
            position,
            (predecessors.isEmpty() ? self : last(predecessors)).position(),
            (successors.isEmpty() ? self : last(successors)).position());
  }

  /**
   * Returns the owner of {@code position}, which is the first member at or after it, and then the
   * members that follow, as far as they are known. It is empty if the owner is not known.
   */
  public List<Peer> from(long position) {
    if (!covers(position)) {
      return List.of();
    }
    List<Peer> members = members();
    int owner = members.indexOf(Collections.min(members, clockwiseFrom(position)));
    if (!isWholeRing()) {
      return members.subList(owner, members.size());
    }
    Collections.rotate(members, -owner);
    return members;
  }

  /** Returns the last member before {@code position}, which must be covered. */
  public Peer before(long position) {
    return Collections.max(members(), clockwiseFrom(position));
  }

  /** Returns this neighbourhood cut down to {@code count} members a side. */
  public Neighbourhood nearest(int count) {
    return new Neighbourhood(self, first(successors, count), first(predecessors, count));
  }

  /** Returns what a newcomer just before this member can expect its own neighbourhood to be. */
  Neighbourhood seenFrom(Peer newcomer) {
    List<Peer> after =
        new ArrayList<>(covers(newcomer.position()) ? from(newcomer.position()) : List.of(self));
    List<Peer> before = new ArrayList<>(members());
    if (!isWholeRing()) {
      before.removeAll(after);
    }
    after.removeIf(peer -> peer.position() == newcomer.position());
    before.removeIf(peer -> peer.position() == newcomer.position());
    before.sort(clockwiseFrom(newcomer.position()).reversed());
    return new Neighbourhood(newcomer, after, before);
  }

  private long offset(Peer peer) {
    return Direction.SUCCESSOR.distance(self, peer);
  }

  private static Peer last(List<Peer> peers) {
    return peers.get(peers.size() - 1);
  }

  private static List<Peer> first(List<Peer> peers, int count) {
    return peers.size() <= count ? peers : peers.subList(0, count);
  }
}
