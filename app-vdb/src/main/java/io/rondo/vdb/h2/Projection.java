package io.rondo.vdb.h2;

import io.rondo.vdb.cluster.Entry;
import io.rondo.vdb.cluster.Layout;
import java.util.Iterator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.h2.command.query.Select;
import org.h2.expression.ExpressionColumn;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.table.TableFilter;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * A query that only picks columns from the rows of one table. If the ranges can work out all of its
 * condition, their rows are the result, and the caller's H2 tests only those that they doubted.
 */
final class Projection {
  private final Select select;
  private final TableFilter filter;
  private final RemoteTable table;
  private final RemoteIndex index;
  private final int[] columns;

  private Projection(Select select, RemoteTable table, RemoteIndex index, int[] columns) {
    this.select = select;
    this.table = table;
    this.index = index;
    this.columns = columns;
    filter = select.getTopTableFilter();
  }

  /** Takes a query that needs no sorting or grouping. */
  static @Nullable Projection of(Select select) {
    TableFilter filter = select.getTopTableFilter();
    if (select.getFetch() != null
        || select.getForUpdate() != null
        || filter.getJoin() != null
        || filter.getNestedJoin() != null
        || filter.getJoinCondition() != null
        || !(filter.getTable() instanceof RemoteTable table)
        || !(filter.getIndex() instanceof RemoteIndex index)
        || index.seeksOneRow()) {
      return null;
    }
    int[] columns = new int[select.getExpressions().size()];
    for (int i = 0; i < columns.length; i++) {
      if (!(select.getExpressions().get(i).getNonAliasExpression()
              instanceof ExpressionColumn named)
          || named.getColumn().getColumnId() < 0) {
        return null;
      }
      columns[i] = named.getColumn().getColumnId();
    }
    return new Projection(select, table, index, columns);
  }

  /** Returns the source of its rows, or null with nothing done if H2 must find them. */
  @Nullable Supplier<Value @Nullable []> rows(Work work) {
    Layout layout = table.layout;
    Conditions conditions = index.conditions().filter(sent -> sent.complete).orElse(null);
    if (layout == null || conditions == null || !work.access(table).isUnchanged()) {
      return null;
    }
    RemoteIndex.Sweep sweep = index.sweep(layout);
    if (sweep == null) {
      return null;
    }
    byte[] condition = conditions.forRanges(work.codec);
    Iterator<Entry> entries =
        work.alone
            ? work.transaction.scanOnly(layout, sweep.span(), condition)
            : work.transaction.scan(layout, sweep.span(), condition);
    TypeInfo[] types = table.types();
    return () -> {
      while (entries.hasNext()) {
        select.checkCanceled();
        Entry entry = entries.next();
        Value[] values = work.codec.decode(entry.row(), types);
        if (entry.sure() || passes(values, sweep.test())) {
          return picked(values);
        }
      }
      return null;
    };
  }

  private boolean passes(Value[] values, Predicate<Row> sought) {
    Row row = table.createRow(values, SearchRow.MEMORY_CALCULATE);
    filter.set(row);
    return sought.test(row) && select.getCondition().getBooleanValue(select.getSession());
  }

  private Value[] picked(Value[] values) {
    Value[] row = new Value[columns.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = values[columns[i]];
    }
    return row;
  }
}
