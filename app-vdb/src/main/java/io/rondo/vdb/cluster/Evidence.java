package io.rondo.vdb.cluster;

import static java.util.Comparator.comparingLong;

import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Check;
import io.rondo.vdb.range.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The versions of the catalog and of the ranges that one query's result was made from. */
public final class Evidence {
  private final Cluster cluster;
  private final long epoch;
  private @Nullable Map<Site, Long> versions;

  /** Starts with none, under the catalog that {@code cluster} has now. */
  public Evidence(Cluster cluster) {
    this.cluster = cluster;
    epoch = cluster.catalog().epoch();
  }

  /** Runs a query on this thread and takes note of what it read. If it tries to write, it fails. */
  public <T> T gather(Supplier<T> query) {
    Evidence outer = cluster.witness.get();
    cluster.witness.set(this);
    try {
      return query.get();
    } finally {
      cluster.witness.set(outer); // In the simulator all queries share a thread.
    }
  }

  void note(List<Share> shares) {
    Map<Site, Long> read = new LinkedHashMap<>();
    for (Share share : shares) {
      if (!share.writes.isEmpty()) {
        throw new SqlException(SqlException.UNSUPPORTED, "a VDB node only reads");
      }
      read.put(share.site, Collections.min(share.checks, comparingLong(Check::version)).version());
    }
    versions = read;
  }

  /** Asks whether none of them has changed, or is about to, so that the result is still right. */
  public boolean holds() {
    if (versions == null) {
      return false;
    }
    List<Site.Call> calls = new ArrayList<>();
    versions.forEach(
        (site, version) ->
            calls.addAll(
                new Share(site).verify(List.of(new Check(Span.ROWS, version, Check.NO_DIGEST)))));
    return cluster.refresh().epoch() == epoch && Share.allHold(calls);
  }
}
