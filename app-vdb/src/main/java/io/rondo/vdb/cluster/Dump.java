package io.rondo.vdb.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import io.rondo.core.Node;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Shape;
import io.rondo.vdb.range.Span;
import io.rondo.vdb.range.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies a whole database, as it is between two transactions, to a file and back. Members' own
 * backups cannot do that: each has only some ranges, and of a moment of its own.
 */
public final class Dump {
  private static final int FREE_ATTEMPTS = 2;
  private static final int MAX_ATTEMPTS = 5;
  private static final Duration BRIEF_LEASE = Duration.ofSeconds(10);

  /** Enough for reading one range, after which it is renewed. */
  private static final Duration LONG_LEASE = Duration.ofSeconds(60);

  private Dump() {}

  /** Writes the file. Writers wait only at its start, unless they keep undoing the attempt. */
  public static void write(Cluster cluster, Path file) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try (DumpFile.Writer out = new DumpFile.Writer(file)) {
        copy(cluster, out, attempt > FREE_ATTEMPTS);
        out.finish();
        return;
      } catch (SqlException e) {
        if (!e.isRetryable() || attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static void copy(Cluster cluster, DumpFile.Writer out, boolean keepWritersOut)
      throws IOException {
    Catalog catalog = cluster.refresh();
    List<Layout> tables = catalog.tables();
    try (Transaction brake = new Transaction(cluster);
        Transaction reader = new Transaction(cluster)) {
      brake.hold(tables, false, keepWritersOut ? LONG_LEASE : BRIEF_LEASE);
      reader.freeze(tables);
      if (!keepWritersOut) {
        brake.letGo();
      }
      // Counters only grow, so these are past every number in the rows, unless the table is gone.
      Map<Long, Long> taken = Maps.toMap(catalog.counters(), cluster.counters()::taken);
      if (cluster.refresh().epoch() != catalog.epoch()) {
        throw cluster.stale();
      }
      out.catalog(catalog);
      for (Layout table : tables) {
        out.counters(
            requireNonNull(taken.get(table.id())), requireNonNull(taken.get(table.identity())));
        for (Range range : table.ranges()) {
          Layout part = table.over(List.of(range), 1);
          out.rows(
              Iterators.transform(
                  reader.scan(part, Span.ROWS, null), row -> new Write(row.key(), row.row())));
          reader.moveOnFrom(range);
          brake.holdAllBut(range, LONG_LEASE);
        }
        out.endTable();
      }
    }
  }

  /**
   * Makes a database from the file. Its tables appear all at once, so it can be run again after a
   * failure.
   */
  public static Cluster restore(Node node, String name, Path file) throws IOException {
    DumpFile.verify(file);
    try (DumpFile.Reader in = new DumpFile.Reader(file)) {
      Catalog saved = in.catalog();
      Cluster.find(node, name).ifPresent(found -> dropRemains(node, found));
      Cluster cluster = Cluster.create(node, name, saved.leastRanges());
      Catalog empty = cluster.catalog();
      if (empty.epoch() != 0) {
        throw inUse(name);
      }
      Groups groups = new Groups(cluster);
      try (Transaction publishing = new Transaction(cluster)) {
        List<Layout> tables = new ArrayList<>();
        for (Layout table : saved.tables()) {
          tables.add(load(cluster, groups, table, in));
        }
        groups.publish(publishing, empty, empty.next(saved.script(), tables));
        return cluster;
      } finally {
        groups.abandon();
      }
    }
  }

  /** Deletes a database of which only backups are left, and refuses any other. */
  private static void dropRemains(Node node, AgreementGroup catalog) {
    String group = catalog.id().name();
    Set<String> running = Members.running(node);
    boolean serves = running.contains(group);
    Cluster old =
        Cluster.of(node, serves ? catalog : Cluster.join(node.agreements().recover(group)));
    Catalog found = old.catalog();
    if (found.tables().isEmpty()
        ? serves && !found.script().isEmpty()
        : !Collections.disjoint(found.groups(), running)) {
      throw inUse(old.name());
    }
    old.drop();
  }

  private static SqlException inUse(String name) {
    return new SqlException(
        SqlException.DATABASE_EXISTS,
        "database \"%s\" has data on running members; restore it under another name"
            .formatted(name));
  }

  private static Layout load(Cluster cluster, Groups groups, Layout saved, DumpFile.Reader in)
      throws IOException {
    Counters counters = cluster.counters();
    Shape shape = new Shape(1, saved.shape().definition(), saved.shape().indexes());
    Layout table =
        new Layout(
            counters.newId(),
            saved.name(),
            saved.signature(),
            shape,
            saved.key(),
            saved.identity() == 0 ? 0 : counters.newId(),
            saved.leastRanges(),
            groups.create(shape, 0, Range.END, saved.ranges().size(), 0));
    counters.skip(table.id(), in.counter());
    counters.skip(table.identity(), in.counter());
    for (List<Write> rows = in.rows(); !rows.isEmpty(); rows = in.rows()) {
      groups.fill(table, rows);
    }
    return table;
  }
}
