package io.rondo.examples.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.agreement.ReplicaCounts;
import io.rondo.core.transport.Peer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What every member of a ring says of itself, and what follows for the whole. */
public record Checkup(boolean healthy, Health health, String advice, List<Member> members) {
  private static final int MEMBERS_AT_ONCE = 16;

  /** Shares are sums of fractions. */
  private static final double ALL_KEYS = 1 - 1e-9;

  /** A member has either figures and a latency, or an error. */
  record Member(
      String id,
      String address,
      Health health,
      @Nullable Long latencyMicros,
      @JsonUnwrapped @Nullable Status figures,
      @Nullable ReplicaCounts groups,
      @Nullable String error) {}

  static Checkup of(Node client) {
    return of(client, client.members().join());
  }

  /** Asks {@code peers}, and blocks until each has answered or failed. */
  public static Checkup of(Node client, List<Peer> peers) {

    List<Member> members = new ArrayList<>();
    for (List<Peer> some : Lists.partition(peers, MEMBERS_AT_ONCE)) {
      some.stream()
          .map(peer -> ask(client, peer))
          .toList()
          .forEach(answer -> members.add(answer.join()));
    }
    return of(members);
  }

  static Checkup of(List<Member> members) {
    Health health =
        members.stream().map(Member::health).max(Comparator.naturalOrder()).orElseThrow();
    List<Status> figures = members.stream().map(Member::figures).filter(Objects::nonNull).toList();
    if (health != Health.HEALTHY || figures.stream().allMatch(each -> each.shortShare() == 0)) {
      return new Checkup(health == Health.HEALTHY, health, health.advice, members);
    }
    // When every member has every key, only more members can make up the missing copies.
    return figures.stream().allMatch(each -> each.heldShare() >= ALL_KEYS)
        ? new Checkup(
            true,
            health,
            "Every member has every key. Add members for the full number of copies.",
            members)
        : new Checkup(false, Health.REPAIRING, Health.REPAIRING.advice, members);
  }

  /** Asks twice, since the first answer waits for a connection. */
  private static CompletableFuture<Member> ask(Node client, Peer peer) {
    String id = peer.id().toString();
    String address = peer.address().toString();
    Stopwatch latency = Stopwatch.createUnstarted();
    return client
        .statusOf(peer)
        .thenCompose(
            first -> {
              latency.start();
              return client.statusOf(peer);
            })
        .thenCombine(
            client.agreements().countsOn(peer),
            (status, groups) ->
                new Member(
                    id,
                    address,
                    Health.of(status, groups),
                    latency.elapsed(TimeUnit.MICROSECONDS),
                    status,
                    groups,
                    null))
        .exceptionally(
            failure ->
                new Member(
                    id,
                    address,
                    Health.UNREACHABLE,
                    null,
                    null,
                    null,
                    Throwables.getRootCause(failure).getMessage()));
  }
}
