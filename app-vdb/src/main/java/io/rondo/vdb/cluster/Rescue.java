package io.rondo.vdb.cluster;

import com.google.common.collect.Maps;
import io.rondo.core.Node;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.vdb.SqlException;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings back a database whose groups have lost their majorities, or come from backups. Each such
 * group goes on under a new id, which the catalog must learn. It can be run again after a failure.
 */
public final class Rescue {
  private Rescue() {}

  /** Recovers the catalog and every range that needs it. */
  public static Cluster run(Node node, String name, boolean fromBackups) {
    AgreementGroup found = Cluster.catalogOf(node, name);
    if (!fromBackups) {
      requireRunning(node, name, List.of(found.id().name()));
    }
    Cluster cluster = Cluster.of(node, Cluster.join(node.agreements().recover(found.id().name())));
    Catalog old = cluster.catalog();
    if (!fromBackups) {
      requireRunning(node, name, old.groups());
    }
    List<Layout> tables = old.tables().stream().map(table -> recover(node, table)).toList();
    if (!tables.equals(old.tables()) || !cluster.home.group.id().equals(found.id())) {
      cluster.counters().leap(tables.stream().map(Layout::id).toList());
    }
    if (!tables.equals(old.tables())) {
      try (Transaction renaming = new Transaction(cluster)) {
        new Groups(cluster).replace(renaming, old, old.next(old.script(), tables));
      }
    }
    Groups groups = new Groups(cluster);
    for (String retired : Maps.filterValues(groups.marks(), Groups.Mark.RETIRED::equals).keySet()) {
      try {
        Cluster.join(node.agreements().recover(retired));
      } catch (SqlException noCopyLeft) {
        groups.find(retired).ifPresent(site -> Cluster.join(site.group.delete()));
      }
    }
    new Janitor(cluster).settleAll();
    tables.forEach(table -> check(cluster, table));
    return cluster;
  }

  private static void requireRunning(Node node, String name, List<String> groups) {
    if (!Members.running(node).containsAll(groups)) {
      throw new SqlException(
          SqlException.NO_RUNNING_COPY,
          "a part of database \"%s\" is only on members that are down or were restored from backups"
              .formatted(name));
    }
  }

  private static Layout recover(Node node, Layout table) {
    List<Range> ranges = new ArrayList<>();
    for (Range range : table.ranges()) {
      try {
        AgreementGroup group = Cluster.join(node.agreements().recover(range.group().name()));
        ranges.add(new Range(group.id(), range.from(), range.to()));
      } catch (SqlException e) {
        throw lost(table, e.getMessage() + "; start or restore more members", e);
      }
    }
    return table.over(ranges, table.leastRanges());
  }

  private static void check(Cluster cluster, Layout table) {
    try {
      cluster.measures().ofRanges(table);
    } catch (SqlException e) {
      throw e.isRetryable()
          ? lost(table, "its copies and the catalog's are from either side of a change", e)
          : e;
    }
  }

  private static SqlException lost(Layout table, String why, SqlException cause) {
    return new SqlException(
        SqlException.UNAVAILABLE, "cannot recover " + table.name() + ": " + why, -1, cause);
  }
}
