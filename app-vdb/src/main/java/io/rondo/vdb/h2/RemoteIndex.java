package io.rondo.vdb.h2;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Ints;
import io.rondo.vdb.cluster.Layout;
import io.rondo.vdb.range.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.IndexCondition;
import org.h2.index.IndexType;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * A way into a {@link RemoteTable}. A plan gets a copy of its own for each use of the table, which
 * so knows the conditions that it can send to the ranges, and the rows that a join will ask for
 * next.
 */
final class RemoteIndex extends BareIndex {
  /** What H2 looks for: the rows within the bounds that also pass the test. */
  record Search(Bounds bounds, Predicate<Row> test) {}

  /** A search of one span in every range. */
  record Sweep(Span span, Predicate<Row> test) {}

  final List<Integer> ids;
  private final RemoteTable remote;
  private final @Nullable TableFilter filter;
  private @Nullable Conditions conditions;
  private @Nullable RowCursor latest;
  private @Nullable List<Search> sought;

  RemoteIndex(
      RemoteTable table,
      int id,
      String name,
      IndexColumn[] columns,
      int unique,
      IndexType type,
      @Nullable TableFilter filter) {
    super(table, id, name, columns, unique, type);
    this.filter = filter;
    remote = table;
    ids = Ints.asList(columnIds);
  }

  RemoteIndex usedBy(TableFilter user) {
    return new RemoteIndex(
        remote, getId(), getName(), indexColumns, uniqueColumnColumn, indexType, user);
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    Bounds bounds = Bounds.of(session, indexColumns, first, last);
    Predicate<Row> within = first == null && last == null ? null : between(first, last);
    if (sought != null) {
      sought.add(new Search(bounds, within == null ? row -> true : within));
      return new RowCursor(Collections.emptyIterator());
    }
    Iterator<Row> rows = remote.access().find(this, bounds);
    if (within != null) {
      rows = Iterators.filter(rows, within::test);
    }
    latest = new RowCursor(rows);
    return latest;
  }

  private Predicate<Row> between(@Nullable SearchRow first, @Nullable SearchRow last) {
    // H2 goes on changing the row that it searches with.
    SearchRow low = first == null ? null : copy(first);
    SearchRow high = last == null ? null : copy(last);
    return row ->
        (low == null || compareRows(row, low) >= 0)
            && (high == null || compareRows(row, high) <= 0);
  }

  /** Says whether the plan gives all of the primary key. */
  boolean seeksOneRow() {
    int[] masks = filter == null ? null : filter.getMasks();
    return masks != null
        && !ids.isEmpty()
        && ids.equals(remote.storedKey())
        && ids.stream().allMatch(id -> (masks[id] & IndexCondition.EQUALITY) != 0);
  }

  /**
   * Returns what H2 would search with the present parameters, or null unless that is one span in
   * every range. H2 tells that only by searching, so it is let search and finds nothing.
   */
  @Nullable Sweep sweep(Layout layout) {
    if (indexType.isScan()) {
      return new Sweep(Span.ROWS, row -> true);
    }
    TableFilter user = filter;
    if (user == null) {
      return null;
    }
    List<Search> searches = new ArrayList<>();
    sought = searches;
    try {
      user.startQuery(user.getSession());
      user.reset();
      user.next();
    } finally {
      sought = null;
    }
    int slot = Stored.slotOf(layout, ids);
    return searches.size() != 1
            || slot < 0
            || (slot == 0 && searches.get(0).bounds().fixed() == layout.key().size())
        ? null
        : new Sweep(searches.get(0).bounds().in(slot), searches.get(0).test());
  }

  private SearchRow copy(SearchRow row) {
    Value[] values = new Value[table.getColumns().length];
    for (int id : columnIds) {
      values[id] = row.getValue(id);
    }
    return Row.get(values, 0);
  }

  /** Returns the rows that the latest cursor has yet to give, or some of them. */
  Collection<Row> upcoming(int count) {
    return latest == null ? List.of() : latest.peek(count);
  }

  Optional<Conditions> conditions() {
    if (conditions == null && filter != null) {
      conditions = new Conditions(filter, remote.planner.conditionOf(filter));
    }
    return Optional.ofNullable(conditions);
  }

  /** Returns the keys that no other row may share with this one, if there are any. */
  @Nullable Bounds claimOf(Row row) {
    if (uniqueColumnColumn == 0 || !needsUniqueCheck(row)) {
      return null;
    }
    byte[] key = Keys.of(new byte[0], row.getValueList(), ids.subList(0, uniqueColumnColumn));
    return new Bounds(key, key, uniqueColumnColumn);
  }

  DbException duplicate(Row row) {
    return getDuplicateKeyException(
        ids.stream().map(id -> row.getValue(id).getTraceSQL()).collect(joining(", ", "(", ")")));
  }

  void checkExistingRows(SessionLocal session) {
    Set<ByteBuffer> seen = new HashSet<>();
    for (Cursor all = table.getScanIndex(session).find(session, null, null, false); all.next(); ) {
      session.checkCanceled();
      Bounds claim = claimOf(all.get());
      if (claim != null && !seen.add(ByteBuffer.wrap(claim.from()))) {
        throw duplicate(all.get());
      }
    }
  }

  @Override
  public double getCost(
      SessionLocal session,
      int[] masks,
      TableFilter @Nullable [] filters,
      int position,
      SortOrder order,
      AllColumnsForPlan all,
      boolean select) {
    Layout layout = remote.layout;
    // Only the order of a join depends on sizes, which take a round trip to learn.
    long rows =
        layout != null && filters != null && filters.length > 1
            ? remote.planner.rowsOf(layout)
            : table.getRowCountApproximation(session);
    return 10
        * getCostRangeIndex(masks, rows, filters, position, null, indexType.isScan(), null, select);
  }

  @Override
  public String getPlanSQL() {
    String name = indexType.isScan() ? remote.getTraceSQL() + ".scan" : super.getPlanSQL();
    Layout layout = remote.layout;
    if (layout == null || filter == null) {
      return name;
    }
    boolean byKey = seeksOneRow();
    String sent = byKey ? "" : conditions().map(Conditions::describe).orElse("");
    int ranges = layout.ranges().size();
    return "%s (%d of %d ranges%s)"
        .formatted(name, byKey ? 1 : ranges, ranges, sent)
        .replace("*/", "* /");
  }
}
