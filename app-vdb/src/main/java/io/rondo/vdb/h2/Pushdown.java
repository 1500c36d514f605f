package io.rondo.vdb.h2;

import static io.rondo.vdb.h2.Conditions.FLAGS;
import static java.util.stream.Collectors.joining;

import io.rondo.vdb.cluster.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.h2.command.Prepared;
import org.h2.command.query.Select;
import org.h2.expression.BinaryOperation;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.Parameter;
import org.h2.expression.UnaryOperation;
import org.h2.expression.ValueExpression;
import org.h2.expression.aggregate.Aggregate;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.TableFilter;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueInteger;
import org.jspecify.annotations.Nullable;

/**
 * A query of one table, cut in two. Each range runs the first part, and gives rows of the same
 * table: its top N, or one for each of its groups with partial aggregates in added columns. The
 * second part is the original query over those rows, with each aggregate replaced by one that
 * merges partials.
 */
final class Pushdown {
  private static final String PARTIAL = "\"partial %d\"";
  private static final long MAX_TOP = 10_000;
  private static final Set<Integer> SMALL_INTEGERS =
      Set.of(Value.TINYINT, Value.SMALLINT, Value.INTEGER);
  private static final Set<Integer> EXACT = Set.of(Value.BIGINT, Value.NUMERIC);

  private final Select select;
  private final TableFilter filter;
  private final RemoteTable table;
  private final List<String> partials = new ArrayList<>();
  private final List<String> added = new ArrayList<>();
  private final Map<String, String> merges = new LinkedHashMap<>();
  private final Set<Column> grouped = new LinkedHashSet<>();
  private String first = "";
  private String second = "";
  private String definition = "";

  private Pushdown(Select select, RemoteTable table) {
    this.select = select;
    this.table = table;
    filter = select.getTopTableFilter();
  }

  static @Nullable Pushdown of(Prepared statement) {
    if (!(statement instanceof Select select)
        || !(select.isGroupQuery() || (select.getFetch() != null && select.hasOrder()))
        || select.isWindowQuery()
        || select.getForUpdate() != null
        || !(select.getTopTableFilter().getTable() instanceof RemoteTable table)) {
      return null;
    }
    Pushdown pushdown = new Pushdown(select, table);
    return pushdown.cut() ? pushdown : null;
  }

  private boolean cut() {
    Expression where = select.getCondition();
    List<Expression> all = new ArrayList<>(select.getExpressions());
    Stream.of(where, select.getFetch(), select.getOffset())
        .filter(Objects::nonNull)
        .forEach(all::add);
    second = select.getPlanSQL(FLAGS);
    if (filter.getJoin() != null
        || filter.getNestedJoin() != null
        || filter.hasDerivedColumnList()
        || !second.startsWith("SELECT")
        || !all.stream().allMatch(e -> Conditions.isLocal(e, filter, new ArrayList<>()))) {
      return false;
    }
    String clause =
        where == null ? "" : "\nWHERE " + where.getSQL(FLAGS, Expression.WITHOUT_PARENTHESES);
    String source = " FROM " + Conditions.from(filter) + clause;
    if (!(select.isGroupQuery() ? cutGroups(source) : cutTop(source))) {
      return false;
    }
    if (!clause.isEmpty()) {
      merges.put(clause, "");
    }
    definition = table.definition(added);
    return rewrite();
  }

  private boolean cutTop(String source) {
    if (select.isAnyDistinct() || select.isFetchPercent() || select.getSortOrder() == null) {
      return false;
    }
    StringJoiner order = new StringJoiner(", ");
    int[] positions = select.getSortOrder().getQueryColumnIndexes();
    for (int i = 0; i < positions.length; i++) {
      Expression key = select.getExpressions().get(positions[i]).getNonAliasExpression();
      if (key.isConstant() || key instanceof Parameter) {
        return false;
      }
      StringBuilder sql = key.getUnenclosedSQL(new StringBuilder(), FLAGS);
      SortOrder.typeToString(sql, select.getSortOrder().getSortTypes()[i]);
      order.add(sql);
    }
    String columns =
        Arrays.stream(table.getColumns()).map(c -> c.getSQL(FLAGS)).collect(joining(", "));
    first = "SELECT " + columns + source + "\nORDER BY " + order;
    return true;
  }

  private boolean cutGroups(String source) {
    if (!select.getExpressions().stream().allMatch(this::collect)) {
      return false;
    }
    Stream<String> columns =
        Arrays.stream(table.getColumns()).map(c -> grouped.contains(c) ? c.getSQL(FLAGS) : "NULL");
    first =
        Stream.concat(columns, partials.stream()).collect(joining(", ", "SELECT ", source))
            + grouped.stream().map(c -> c.getSQL(FLAGS)).collect(joining(", ", "\nGROUP BY (", ")"))
            + "\nHAVING COUNT(*) > 0";
    return true;
  }

  /** Ranges group by every column outside an aggregate, which can only make the groups finer. */
  private boolean collect(Expression expression) {
    if (expression instanceof ExpressionColumn column) {
      grouped.add(column.getColumn());
      return column.getType().getValueType() != Value.VARCHAR_IGNORECASE;
    }
    return expression instanceof Aggregate aggregate
        ? split(aggregate)
        : Conditions.childrenOf(expression).stream().allMatch(this::collect);
  }

  /** Takes only aggregates whose value cannot depend on the order in which rows are added. */
  private boolean split(Aggregate aggregate) {
    String sql = aggregate.getSQL(FLAGS, Expression.WITHOUT_PARENTHESES);
    if (aggregate.isDistinct() || aggregate.getFilterCondition() != null) {
      return false;
    }
    if (merges.containsKey(sql)) {
      return true;
    }
    TypeInfo type = aggregate.getType();
    int given =
        aggregate.getSubexpressionCount() == 0
            ? Value.NULL
            : aggregate.getSubexpression(0).getType().getValueType();
    if (given == Value.NUMERIC && !hasItsDeclaredScale(aggregate.getSubexpression(0))) {
      return false;
    }
    String merge =
        switch (aggregate.getAggregateType()) {
          case COUNT, COUNT_ALL -> "COALESCE(SUM(" + partial(sql, type) + "), 0)";
          case MIN, MAX ->
              given > Value.NULL && given != Value.VARCHAR_IGNORECASE
                  ? aggregate.getAggregateType() + "(" + partial(sql, type) + ")"
                  : null;
          case SUM ->
              SMALL_INTEGERS.contains(given) || EXACT.contains(given)
                  ? "SUM(" + partial(sql, type) + ")"
                  : null;
          case AVG ->
              SMALL_INTEGERS.contains(given) ? average(sql.substring("AVG".length())) : null;
          default -> null;
        };
    if (merge != null) {
      merges.put(sql, "CAST(" + merge + " AS " + type.getSQL(FLAGS) + ")");
    }
    return merge != null;
  }

  /** The merge casts to the declared type, which would pad what a CASE or a parameter gives. */
  private static boolean hasItsDeclaredScale(Expression number) {
    if (number instanceof BinaryOperation || number instanceof UnaryOperation) {
      return Conditions.childrenOf(number).stream().allMatch(Pushdown::hasItsDeclaredScale);
    }
    return number instanceof ExpressionColumn || number instanceof ValueExpression;
  }

  private String average(String argument) {
    return "CAST(SUM(%s) AS DOUBLE PRECISION) / CAST(SUM(%s) AS DOUBLE PRECISION)"
        .formatted(
            partial("SUM" + argument, TypeInfo.TYPE_BIGINT),
            partial("COUNT" + argument, TypeInfo.TYPE_BIGINT));
  }

  private String partial(String sql, TypeInfo type) {
    String name = PARTIAL.formatted(partials.size());
    partials.add(sql);
    added.add(name + " " + type.getSQL(FLAGS));
    return name;
  }

  /** Replaces the aggregates and the WHERE clause in H2's own text, outside all quotes. */
  private boolean rewrite() {
    StringBuilder out = new StringBuilder();
    Set<String> unmet = new HashSet<>(merges.keySet());
    for (int at = 0; at < second.length(); ) {
      int start = at;
      boolean wordStarts =
          at == 0
              || second.charAt(at) == '\n'
              || !Character.isJavaIdentifierPart(second.charAt(at - 1));
      Optional<String> match =
          merges.keySet().stream()
              .filter(sql -> wordStarts && second.startsWith(sql, start))
              .findFirst();
      char c = second.charAt(at);
      if (match.isPresent()) {
        at += match.get().length();
        unmet.remove(match.get());
        out.append(merges.get(match.get()));
      } else {
        at = c == '\'' || c == '"' ? second.indexOf(c, at + 1) + 1 : at + 1;
        out.append(second, start, at);
      }
    }
    second = out.toString();
    return unmet.isEmpty();
  }

  String describe() {
    return "\n/* each range runs: "
        + first.replace('\n', ' ')
        + (select.isGroupQuery() ? "" : " for its top rows")
        + " */";
  }

  /** Answers the query, or returns false with nothing done if that is better left to H2 whole. */
  boolean run(Work work, List<Parameter> parameters, Spool result) {
    Layout layout = table.layout;
    String sql = select.isGroupQuery() ? first : withLimit();
    if (layout == null || sql == null || !work.access(table).isUnchanged()) {
      return false;
    }
    RemoteIndex.Sweep sweep = ((RemoteIndex) filter.getIndex()).sweep(layout);
    List<byte[]> rows =
        sweep == null
            ? null
            : work.transaction.evaluate(
                layout, sweep.span(), Scratch.request(sql, parameters, work.codec));
    List<byte[]> merged =
        rows == null
            ? null
            : Scratch.merge(
                definition, Scratch.request(second, parameters, work.codec), rows.iterator());
    if (merged != null) {
      merged.forEach(result::addEncoded);
    }
    return merged != null;
  }

  private @Nullable String withLimit() {
    Value fetch = select.getFetch().getValue(select.getSession());
    Value offset =
        select.getOffset() == null
            ? ValueInteger.get(0)
            : select.getOffset().getValue(select.getSession());
    if (Stream.of(fetch, offset)
        .anyMatch(
            v -> v.getValueType() == Value.NULL || v.getLong() < 0 || v.getLong() > MAX_TOP)) {
      return null;
    }
    return "%s FETCH FIRST %d ROWS %s"
        .formatted(
            first, fetch.getLong() + offset.getLong(), select.isWithTies() ? "WITH TIES" : "ONLY");
  }
}
