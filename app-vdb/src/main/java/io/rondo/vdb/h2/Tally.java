package io.rondo.vdb.h2;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.aggregate.Aggregate;
import org.h2.expression.aggregate.AggregateType;
import org.h2.result.Row;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueNull;
import org.h2.value.ValueNumeric;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a range's partial aggregates for a {@link Pushdown}. H2 evaluates every expression, but
 * would keep the groups in a tree, which costs more than all the rest. Hashing may tell apart
 * values that H2 takes for equal, such as 1.0 and 1.00; the caller's merge joins them again.
 */
final class Tally {
  private static final int MAX_GROUPS = 100_000;

  private final Select select;
  private final SessionLocal session;
  private final List<Expression> columns;
  private final Expression[] keys;
  private final Aggregate[] aggregates;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Group(Value[] shown, Partial[] partials) {}

  /** The query must give plain columns, and then only COUNT, exact SUM, MIN and MAX. */
  Tally(Select select) {
    this.select = select;
    session = select.getSession();
    List<Expression> all = select.getExpressions().subList(0, select.getColumnCount());
    aggregates = all.stream().filter(Aggregate.class::isInstance).toArray(Aggregate[]::new);
    columns = all.subList(0, all.size() - aggregates.length);
    keys = columns.stream().filter(column -> !column.isConstant()).toArray(Expression[]::new);
  }

  void run(Iterator<Row> rows, Consumer<Value[]> sink) {
    Map<Object, Group> groups = new HashMap<>();
    Expression condition = select.getCondition();
    while (rows.hasNext()) {
      select.getTopTableFilter().set(rows.next());
      if (condition == null || condition.getBooleanValue(session)) {
        for (Partial partial : groupOf(groups).partials()) {
          partial.add();
        }
      }
    }
    for (Group group : groups.values()) {
      Value[] row = Arrays.copyOf(group.shown(), columns.size() + aggregates.length);
      for (int i = 0; i < aggregates.length; i++) {
        row[columns.size() + i] = group.partials()[i].result();
      }
      sink.accept(row);
    }
  }

  private Group groupOf(Map<Object, Group> groups) {
    Object key = keys.length == 1 ? keys[0].getValue(session) : Arrays.asList(valuesOf(keys));
    Group group = groups.get(key);
    if (group == null) {
      if (groups.size() == MAX_GROUPS) {
        throw Errors.tooLarge("a partial result has too many groups");
      }
      Partial[] partials = new Partial[aggregates.length];
      Arrays.setAll(partials, i -> new Partial(aggregates[i]));
      group = new Group(valuesOf(columns.toArray(Expression[]::new)), partials);
      groups.put(key, group);
    }
    return group;
  }

  private Value[] valuesOf(Expression[] expressions) {
    Value[] values = new Value[expressions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = expressions[i].getValue(session);
    }
    return values;
  }

  private final class Partial {
    private final AggregateType kind;
    private final @Nullable Expression argument;

    private final boolean isBigint;

    private long count;
    private long sum;
    private BigDecimal decimalSum = BigDecimal.ZERO;
    private Value extreme = ValueNull.INSTANCE;

    Partial(Aggregate aggregate) {
      kind = aggregate.getAggregateType();
      argument = kind == AggregateType.COUNT_ALL ? null : aggregate.getSubexpression(0);
      isBigint = aggregate.getType().getValueType() == Value.BIGINT;
    }

    void add() {
      if (argument == null) {
        count++;
        return;
      }
      Value value = argument.getValue(session);
      if (value.getValueType() == Value.NULL) {
        return;
      }
      count++;
      if (kind == AggregateType.SUM && isBigint) {
        sum = Math.addExact(sum, value.getLong());
      } else if (kind == AggregateType.SUM) {
        decimalSum = decimalSum.add(value.getBigDecimal());
      } else if (kind != AggregateType.COUNT && (count == 1 || surpasses(value))) {
        extreme = value;
      }
    }

    private boolean surpasses(Value value) {
      int order = session.compare(value, extreme);
      return kind == AggregateType.MIN ? order < 0 : order > 0;
    }

    Value result() {
      return switch (kind) {
        case COUNT, COUNT_ALL -> ValueBigint.get(count);
        case MIN, MAX -> extreme;
        case SUM ->
            count == 0
                ? ValueNull.INSTANCE
                : isBigint ? ValueBigint.get(sum) : ValueNumeric.get(decimalSum);
        default -> throw Errors.unsupported(kind + " as a partial aggregate");
      };
    }
  }
}
