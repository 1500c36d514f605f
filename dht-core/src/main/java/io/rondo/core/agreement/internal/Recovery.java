package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.raft.Roster;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.routing.internal.RingWalk;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Chooses the copy from which a group that has lost its majority goes on. */
final class Recovery {
  private record Copy(Peer peer, Errands.Standing standing) {}

  private Recovery() {}

  /** Returns the group that goes on, which is the old one if it still can. */
  static CompletableFuture<GroupId> of(Surroundings around, GroupId old) {
    Transport transport = around.transport();
    return around
        .facilities()
        .persist(() -> RingWalk.members(around.lookups()))
        .thenCompose(
            members ->
                Attempts.gather(
                    members.stream()
                        .filter(peer -> around.door().mayHold(old.name(), peer.id()))
                        .toList(),
                    member ->
                        transport
                            .request(member, Errands.INSPECT, old.number())
                            .thenApply(standing -> new Copy(member, standing))))
        .thenCompose(
            copies -> {
              // The other copies are deleted afterwards, so this must be one that can run.
              Copy best =
                  copies.stream()
                      .filter(copy -> copy.standing.lastIndex() > 0 && !copy.standing.failed())
                      .max(
                          Comparator.<Copy>comparingLong(copy -> copy.standing.lastTerm())
                              .thenComparingLong(copy -> copy.standing.lastIndex()))
                      .orElseThrow(
                          () ->
                              new UnavailableException(
                                  "no member has a working copy of group " + old));
              if (hasMajority(best.standing.latest(), copies)) {
                return completedFuture(old);
              }
              GroupId next = Founding.newId(around, old.name());
              return transport
                  .request(
                      best.peer, Errands.REVIVE, new Errands.Revival(old.number(), next.number()))
                  .thenApply(done -> next);
            });
  }

  private static boolean hasMajority(Roster roster, List<Copy> copies) {
    long present =
        copies.stream()
            .filter(copy -> copy.standing.active() && roster.votes(copy.standing.seat()))
            .count();
    return present > roster.voters().size() / 2;
  }
}
