package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Group;
import io.rondo.core.identity.NodeId;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.routing.Links;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tells other nodes of this member's links and token groups, and asks other members for theirs. */
final class Inspector {
  private static final Rpc<Boolean, Links> LINKS =
      Rpc.control("node/links/1", Boolean.class, Links.class);
  private static final Rpc<Boolean, Seats> GROUPS =
      Rpc.control("node/groups/1", Boolean.class, Seats.class);

  private record Seats(List<Group.Summary> seats) {}

  private final Participant node;
  private final Groups groups;

  Inspector(Participant node, Groups groups) {
    this.node = node;
    this.groups = groups;
    Member member = node.member;
    if (member != null) {
      node.transport.serve(LINKS, (from, nothing) -> completedFuture(links(member)));
      node.transport.serve(GROUPS, (from, nothing) -> completedFuture(seats(from.id())));
    }
  }

  CompletableFuture<Links> linksOf(Peer member) {
    return node.calls.run(() -> node.transport.request(member, LINKS, true));
  }

  CompletableFuture<List<Group.Summary>> groupsOf(Peer member) {
    return node.calls.run(() -> node.transport.request(member, GROUPS, true), Seats::seats);
  }

  private static Links links(Member member) {
    Neighbourhood around = member.ring().neighbourhood();
    return new Links(
        List.copyOf(around.successors()),
        List.copyOf(around.predecessors()),
        member.lookups().links().all().stream().distinct().toList());
  }

  /** On an open network anyone may ask, and a group's name is all that it takes to join it. */
  private Seats seats(NodeId asker) {
    boolean trusted = !node.open || asker.equals(node.transport.self().id());
    return new Seats(
        groups.summaries().stream()
            .filter(group -> trusted && groups.admittedTo(group.name()).test(asker))
            .toList());
  }
}
