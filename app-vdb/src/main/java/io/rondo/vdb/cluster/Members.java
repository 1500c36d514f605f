package io.rondo.vdb.cluster;

import com.google.common.collect.Maps;
import io.rondo.core.Node;
import io.rondo.core.error.RefusedException;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import io.rondo.vdb.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** The members that host ranges, and how full each is. */
final class Members {
  /** Answered with the member's capacity and what it uses. */
  static final Protocol<Boolean, long[]> CAPACITY =
      new Protocol<>("vdb/capacity/1", Boolean.class, long[].class);

  /** Answered with the names of the groups that the member runs, which restored copies are not. */
  static final Protocol<Boolean, String[]> RUNNING =
      new Protocol<>("vdb/running/1", Boolean.class, String[].class);

  /** What a replica counts for beside its rows, so that empty ones spread out too. */
  static final long REPLICA_BYTES = 256 << 10;

  static final int COPIES = 3;
  private static final int MOST_ASKED = 64;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Map<Peer, Long> capacity = new LinkedHashMap<>();
  private final Map<Peer, Long> used = new HashMap<>();

  /** Asks the members from this node onward. */
  static Members survey(Node node) {
    List<Peer> ring = admitted(node);
    Collections.rotate(ring, -Math.max(0, ring.indexOf(node.self())));
    Map<Peer, CompletableFuture<long[]>> replies =
        Maps.toMap(
            ring.subList(0, Math.min(ring.size(), MOST_ASKED)),
            peer -> node.request(peer.id(), CAPACITY, true, PATIENCE));
    Members members = new Members();
    replies.forEach(
        (peer, reply) -> {
          long[] figures = reply.exceptionally(failure -> new long[0]).join();
          if (figures.length == 2 && figures[0] > 0) {
            members.capacity.put(peer, figures[0]);
            members.used.put(peer, figures[1]);
          }
        });
    if (members.capacity.isEmpty()) {
      throw new SqlException(
          SqlException.UNAVAILABLE, "no member of the ring hosts databases for this node");
    }
    return members;
  }

  private static List<Peer> admitted(Node node) {
    List<Peer> ring = new ArrayList<>(Cluster.join(node.members()));
    GroupRule rule = Admission.of(node);
    ring.removeIf(peer -> !rule.members().test(peer.id()));
    return ring;
  }

  /**
   * Returns the names of the groups that some member of the ring runs a copy of. It fails if a
   * member does not say, as what is left out may be taken for lost.
   */
  static Set<String> running(Node node) {
    List<CompletableFuture<String[]>> replies =
        admitted(node).stream().map(peer -> node.request(peer.id(), RUNNING, true)).toList();
    Set<String> names = new HashSet<>();
    for (CompletableFuture<String[]> reply : replies) {
      names.addAll(namesIn(reply));
    }
    return names;
  }

  /** Reads a reply to {@link #RUNNING}, which a node that hosts no databases does not serve. */
  static List<String> namesIn(CompletableFuture<String[]> reply) {
    try {
      return List.of(reply.join());
    } catch (CompletionException e) {
      if (e.getCause() instanceof RefusedException refusal
          && refusal.reason() == RefusedException.Reason.NOT_SERVED) {
        return List.of();
      }
      throw Cluster.failure(e);
    }
  }

  int count() {
    return capacity.size();
  }

  boolean has(Peer member) {
    return capacity.containsKey(member);
  }

  /** Returns the share of its capacity that a member would use with {@code more} bytes. */
  double load(Peer member, long more) {
    return (double) (used.getOrDefault(member, 0L) + more) / capacity.getOrDefault(member, 1L);
  }

  /** Returns the members, those first that would be least full with {@code more} bytes. */
  List<Peer> emptiest(long more) {
    return capacity.keySet().stream()
        .sorted(Comparator.comparingDouble(member -> load(member, more)))
        .toList();
  }

  /** Chooses the voters of a new range. Ranges with successive turns get different leaders. */
  List<Peer> place(long bytes, long turn) {
    long weight = bytes + REPLICA_BYTES;
    List<Peer> voters =
        emptiest(weight).stream()
            .limit(COPIES)
            .sorted(Comparator.comparing(peer -> peer.id().toString()))
            .collect(Collectors.toCollection(ArrayList::new));
    voters.forEach(voter -> used.merge(voter, weight, Long::sum));
    Collections.rotate(voters, (int) (turn % voters.size()));
    return voters;
  }
}
