package io.rondo.vdb.cluster;

import io.rondo.core.agreement.GroupId;
import io.rondo.core.transport.Peer;
import io.rondo.vdb.RangeInfo;
import io.rondo.vdb.SqlException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Splits, merges and moves a database's ranges, a round at a time. Safety never rests on it. */
public final class Balancer {
  private static final Logger log = LoggerFactory.getLogger(Balancer.class);

  /** A range that was split for its load is merged only after it has been cold for so long. */
  private static final int ROUNDS_TO_COOL = 12;

  private final Cluster cluster;
  private final Map<GroupId, Long> requests = new HashMap<>();
  private final Map<Long, Integer> warmth = new HashMap<>();
  private final Janitor janitor;

  /** Starts with no knowledge of load. */
  public Balancer(Cluster cluster) {
    this.cluster = cluster;
    janitor = new Janitor(cluster);
  }

  /** Does one round, going by the limits of the member that leads the catalog. */
  public void round() {
    Peer leader = cluster.await(cluster.home.group.status()).leader();
    long[] limits = Cluster.join(cluster.node.request(leader.id(), Host.LIMITS, true));
    Members members = Members.survey(cluster.node);
    for (Layout table : cluster.refresh().tables()) {
      attempt(() -> resize(table, limits[0], limits[1], members.count()));
    }
    Set<GroupId> live = new HashSet<>();
    cluster.catalog().tables().forEach(t -> t.ranges().forEach(r -> live.add(r.group())));
    requests.keySet().retainAll(live);
    attempt(() -> move(Members.survey(cluster.node)));
    attempt(janitor::round);
  }

  /** A range that is out of reach must not keep the other tables from their turn. */
  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (SqlException e) {
      log.debug("A step of balancing {} is put off", cluster.name(), e);
    }
  }

  private void resize(Layout table, long mostBytes, long mostRequests, int members) {
    List<Measures.Size> sizes = cluster.measures().ofRanges(table, true);
    List<Range> ranges = table.ranges();
    int count = ranges.size();
    warmth.computeIfPresent(table.id(), (id, rounds) -> rounds > 1 ? rounds - 1 : null);
    for (int i = 0; i < ranges.size(); i++) {
      Measures.Size size = sizes.get(i);
      Long before = requests.put(ranges.get(i).group(), size.requests());
      long load = before == null ? 0 : size.requests() - before;
      if (load > mostRequests / 4) {
        warmth.put(table.id(), ROUNDS_TO_COOL);
      }
      // More ranges than members spread no load, and nor does splitting a single row.
      boolean hot = load > mostRequests && count < members;
      long parts = size.bytes() > mostBytes ? size.bytes() / (mostBytes / 2) : hot ? 2 : 1;
      parts = Math.min(Math.min(parts, size.rows()), Recut.MAX_RANGES - count + 1L);
      if (parts > 1) {
        Recut.run(cluster, table, List.of(ranges.get(i)), (int) parts, table.leastRanges());
        count += (int) parts - 1;
      }
    }
    if (count > ranges.size() || warmth.containsKey(table.id())) {
      return;
    }
    for (int i = 0; i + 1 < ranges.size() && count > table.leastRanges(); i++) {
      if (sizes.get(i).bytes() + sizes.get(i + 1).bytes() < mostBytes / 4) {
        Recut.run(cluster, table, ranges.subList(i, i + 2), 1, table.leastRanges());
        count--;
        i++;
      }
    }
  }

  /** Makes one move that leaves its target less full than its source was. */
  private void move(Members members) {
    List<Peer> order = members.emptiest(0);
    if (members.count() <= Members.COPIES
        || members.load(order.get(0), Members.REPLICA_BYTES)
            >= members.load(order.get(order.size() - 1), 0)) {
      return;
    }
    for (Layout table : cluster.catalog().tables()) {
      for (RangeInfo range : cluster.measures().describe(table)) {
        List<Peer> voters = new ArrayList<>(range.voters());
        long weight = range.bytes() + Members.REPLICA_BYTES;
        Optional<Peer> target =
            members.emptiest(weight).stream().filter(peer -> !voters.contains(peer)).findFirst();
        Peer source = Collections.max(voters, Comparator.comparingDouble(v -> members.load(v, 0)));
        if (target.isPresent()
            && voters.stream().allMatch(members::has)
            && members.load(target.get(), weight + weight / 8) < members.load(source, 0)) {
          voters.set(voters.indexOf(source), target.get());
          Collections.swap(voters, 0, Math.max(0, voters.indexOf(range.leader())));
          cluster.await(cluster.site(range.group(), 0).group.moveTo(voters));
          return;
        }
      }
    }
  }
}
