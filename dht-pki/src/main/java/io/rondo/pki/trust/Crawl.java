package io.rondo.pki.trust;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.NodeId;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One breadth-first reading of the web, many identities at a time. */
final class Crawl {
  private static final int READS_AT_ONCE = 256;
  private static final int MAX_IDENTITIES = 100_000;
  private static final int MAX_ENDORSEMENTS = 2_000_000;

  private final Function<NodeId, CompletableFuture<List<Endorsement>>> reader;
  private final List<NodeId> roots;
  private final int depth;
  private final @Nullable NodeId goal;
  private final Map<NodeId, Integer> distances = new HashMap<>();
  private final Deque<NodeId> unread = new ArrayDeque<>();
  private final Map<NodeId, List<Endorsement>> read = new LinkedHashMap<>();
  private int endorsements;

  /** The crawl ends early once it has met {@code goal}. */
  Crawl(
      Function<NodeId, CompletableFuture<List<Endorsement>>> reader,
      Collection<NodeId> roots,
      int depth,
      @Nullable NodeId goal) {
    checkArgument(
        depth >= 1 && depth <= WebOfTrust.MAX_DEPTH,
        "a depth is between 1 and %s, got %s",
        WebOfTrust.MAX_DEPTH,
        depth);
    checkArgument(!roots.isEmpty(), "trust must start from someone");
    this.reader = reader;
    this.roots = List.copyOf(roots);
    this.depth = depth;
    this.goal = goal;
    roots.forEach(root -> meet(root, 0));
  }

  CompletableFuture<TrustGraph> run() {
    if (unread.isEmpty() || distances.containsKey(goal)) {
      return completedFuture(TrustGraph.of(roots, read));
    }
    Map<NodeId, CompletableFuture<List<Endorsement>>> batch = new LinkedHashMap<>();
    while (!unread.isEmpty() && batch.size() < READS_AT_ONCE) {
      NodeId next = unread.remove();
      batch.put(next, reader.apply(next));
    }
    return Futures.allOf(batch.values())
        .thenCompose(
            all -> {
              batch.forEach((endorser, slate) -> take(endorser, slate.join()));
              return run();
            });
  }

  private void take(NodeId endorser, List<Endorsement> slate) {
    read.put(endorser, slate);
    int distance = distances.getOrDefault(endorser, 0) + 1;
    slate.forEach(endorsement -> meet(endorsement.subject(), distance));
    endorsements += slate.size();
    if (!distances.containsKey(goal)
        && (distances.size() > MAX_IDENTITIES || endorsements > MAX_ENDORSEMENTS)) {
      throw new LimitExceededException(
          "over %d identities or %d endorsements lie within a depth of %d; choose a smaller one"
              .formatted(MAX_IDENTITIES, MAX_ENDORSEMENTS, distance));
    }
  }

  private void meet(NodeId identity, int distance) {
    if (distances.putIfAbsent(identity, distance) == null && distance < depth) {
      unread.add(identity);
    }
  }
}
