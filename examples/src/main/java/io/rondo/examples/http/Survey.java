package io.rondo.examples.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.examples.status.Checkup;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;

/**
 * What the dashboard draws: the figures of {@code rondo status}, with each member's links and token
 * groups.
 *
 * @param ids those of all members, in order
 * @param checkup covers the members that were asked
 */
record Survey(
    String self,
    long takenAtMillis,
    List<String> ids,
    @JsonUnwrapped Checkup checkup,
    Map<String, Ties> ties) {
  /** Each member that is asked costs a connection, and a few requests a second. */
  private static final int MAX_ASKED = 128;

  record Ties(
      List<String> successors,
      List<String> predecessors,
      List<String> longLinks,
      List<Seat> tokenGroups) {}

  record Seat(
      String name,
      long epoch,
      List<String> members,
      boolean hasToken,
      long visits,
      long rotationMicros,
      long retransmissions) {

    static Seat of(Group.Summary group) {
      Group.Figures figures = group.figures();
      return new Seat(
          group.name(),
          group.view().epoch(),
          group.view().members().stream().map(NodeId::toString).toList(),
          figures.hasToken(),
          figures.visits(),
          TimeUnit.MICROSECONDS.convert(figures.rotation()),
          figures.retransmissions());
    }
  }

  /** Asks this member and those after it, and blocks until all have answered or failed. */
  static Survey of(Node node) {
    List<Peer> all = node.members().join();
    List<Peer> asked =
        all.stream()
            .sorted(
                Comparator.comparing(
                    peer -> peer.position() - node.self().position(), Long::compareUnsigned))
            .limit(MAX_ASKED)
            .sorted(Comparator.comparing(Peer::id))
            .toList();
    Map<String, Ties> ties = new ConcurrentSkipListMap<>();
    CompletableFuture<?>[] answers =
        asked.stream()
            .map(
                peer ->
                    tiesOf(peer, node).thenAccept(found -> ties.put(peer.id().toString(), found)))
            .toArray(CompletableFuture<?>[]::new);
    Checkup checkup = Checkup.of(node, asked);
    // The checkup names those that do not answer.
    CompletableFuture.allOf(answers).handle((done, failure) -> true).join();
    return new Survey(node.id().toString(), System.currentTimeMillis(), idsOf(all), checkup, ties);
  }

  private static CompletableFuture<Ties> tiesOf(Peer member, Node node) {
    return node.linksOf(member)
        .thenCombine(
            node.groupsOf(member),
            (links, groups) ->
                new Ties(
                    idsOf(links.successors()),
                    idsOf(links.predecessors()),
                    idsOf(links.longLinks()),
                    groups.stream().map(Seat::of).toList()));
  }

  private static List<String> idsOf(List<Peer> peers) {
    return peers.stream().map(peer -> peer.id().toString()).toList();
  }
}
