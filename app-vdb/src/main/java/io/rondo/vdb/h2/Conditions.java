package io.rondo.vdb.h2;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.ExpressionVisitor;
import org.h2.expression.Parameter;
import org.h2.expression.ValueExpression;
import org.h2.expression.aggregate.Aggregate;
import org.h2.expression.condition.Comparison;
import org.h2.expression.condition.ConditionAndOr;
import org.h2.expression.condition.ConditionAndOrN;
import org.h2.result.Row;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.util.HasSQL;
import org.h2.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** The parts of a WHERE clause that concern one use of a table. */
final class Conditions {
  static final int FLAGS = HasSQL.DEFAULT_SQL_FLAGS;

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");
  private static final Pattern SUBQUERY = Pattern.compile("\\b(SELECT|TABLE|VALUES|OVER)\\b");

  private final TableFilter filter;
  private final List<Expression> own = new ArrayList<>();
  private final List<Parameter> parameters = new ArrayList<>();
  private final Map<Integer, ExpressionColumn> joinedTo = new HashMap<>();
  private final String query;

  /** Whether the ranges are sent all of the clause. */
  final boolean complete;

  Conditions(TableFilter filter, @Nullable Expression where) {
    this.filter = filter;
    // Dropping a row on the inner side of an outer join would make a row of nulls in its place.
    boolean inner = !filter.isJoinOuter() && !filter.isJoinOuterIndirect();
    for (Expression part : partsOf(where)) {
      if (inner && !filter.hasDerivedColumnList() && isLocal(part, filter, parameters)) {
        own.add(part);
      }
      noteJoin(part);
    }
    partsOf(filter.getJoinCondition()).forEach(this::noteJoin);
    complete = own.size() == partsOf(where).size();
    query = "SELECT " + clause() + " FROM " + from(filter);
  }

  private static List<Expression> partsOf(@Nullable Expression condition) {
    if (condition == null) {
      return List.of();
    }
    if ((condition instanceof ConditionAndOr || condition instanceof ConditionAndOrN)
        && isAnd(condition)) {
      return childrenOf(condition).stream().flatMap(part -> partsOf(part).stream()).toList();
    }
    return List.of(condition);
  }

  /** H2 tells AND from OR only in its text. */
  private static boolean isAnd(Expression both) {
    String first = both.getSubexpression(0).getSQL(FLAGS, Expression.AUTO_PARENTHESES);
    return both.getSQL(FLAGS, Expression.WITHOUT_PARENTHESES).startsWith(first + "\n    AND ");
  }

  static List<Expression> childrenOf(Expression parent) {
    return IntStream.range(0, parent.getSubexpressionCount())
        .mapToObj(parent::getSubexpression)
        .toList();
  }

  /** Says whether a range could work this out from one row, and collects its parameters. */
  static boolean isLocal(Expression expression, TableFilter filter, List<Parameter> parameters) {
    return expression.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR)
        && !SUBQUERY.matcher(QUOTED.matcher(expression.getSQL(FLAGS)).replaceAll("")).find()
        && hasLocalLeaves(expression, filter, parameters);
  }

  private static boolean hasLocalLeaves(
      Expression expression, TableFilter filter, List<Parameter> parameters) {
    if (expression instanceof ExpressionColumn column) {
      return filter.equals(column.getTableFilter());
    } else if (expression instanceof Parameter parameter) {
      return parameters.add(parameter);
    } else if (expression instanceof Aggregate aggregate) {
      return Objects.equals(aggregate.getSelect(), filter.getSelect())
          && childrenOf(aggregate).stream()
              .allMatch(child -> hasLocalLeaves(child, filter, parameters));
    }
    return expression instanceof ValueExpression
        || (expression.getSubexpressionCount() > 0
            && childrenOf(expression).stream()
                .allMatch(child -> hasLocalLeaves(child, filter, parameters)));
  }

  static String from(TableFilter filter) {
    Table table = filter.getTable();
    String alias = filter.getTableAlias();
    return table.getSQL(FLAGS)
        + (alias.equals(table.getName()) ? "" : " " + StringUtils.quoteIdentifier(alias));
  }

  private void noteJoin(Expression part) {
    if (part instanceof Comparison
        && part.getSubexpression(0) instanceof ExpressionColumn left
        && part.getSubexpression(1) instanceof ExpressionColumn right
        && part.getSQL(FLAGS, Expression.WITHOUT_PARENTHESES)
            .equals(left.getSQL(FLAGS) + " = " + right.getSQL(FLAGS))) {
      if (filter.equals(left.getTableFilter())) {
        joinedTo.put(left.getColumn().getColumnId(), right);
      } else if (filter.equals(right.getTableFilter())) {
        joinedTo.put(right.getColumn().getColumnId(), left);
      }
    }
  }

  private String clause() {
    return own.stream()
        .map(part -> part.getEnclosedSQL(new StringBuilder(), FLAGS))
        .collect(joining(" AND "));
  }

  String describe() {
    return own.isEmpty() ? "" : ", which filter";
  }

  /** Returns the condition for the ranges, with the values that its parameters have now. */
  byte @Nullable [] forRanges(Codec codec) {
    return own.isEmpty() ? null : Scratch.request(query, parameters, codec);
  }

  /** Guesses the keys that the next rows of a join will look up. A wrong guess only costs time. */
  List<byte[]> upcomingKeys(List<Integer> key, int count) {
    if (!joinedTo.keySet().containsAll(key)) {
      return List.of();
    }
    List<ExpressionColumn> sources = key.stream().map(joinedTo::get).toList();
    TableFilter outer = sources.get(0).getTableFilter();
    if (outer == null
        || outer.equals(filter)
        || !(outer.getIndex() instanceof RemoteIndex index)
        || !sources.stream().allMatch(source -> outer.equals(source.getTableFilter()))) {
      return List.of();
    }
    List<byte[]> keys = new ArrayList<>();
    for (Row row : index.upcoming(count)) {
      keys.add(
          Keys.of(
              io.rondo.vdb.range.Span.slot(0),
              row.getValueList(),
              Lists.transform(sources, source -> source.getColumn().getColumnId())));
    }
    return keys;
  }
}
