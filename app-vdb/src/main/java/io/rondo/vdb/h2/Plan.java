package io.rondo.vdb.h2;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.rondo.vdb.Column;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.cluster.Layout;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.Prepared;
import org.h2.command.dml.Explain;
import org.h2.command.dml.Insert;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.DbObject;
import org.h2.result.ResultInterface;
import org.h2.table.MetaTable;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;

/** A statement as H2 has parsed it, and what is known of it beforehand. */
final class Plan {
  private static final Set<String> MEETS_DUPLICATES = Set.of("CONFLICT", "IGNORE", "DUPLICATE");

  private static final Set<String> CHANGES = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");

  final Prepared prepared;
  final Kind kind;
  final String command;
  final List<Column> columns;
  final List<Column> parameters;

  /** Whether a duplicate key can only fail it, so that the check can wait until its end. */
  final boolean plainInsert;

  /** Whether it means to change the rows that it reads. */
  final boolean locks;

  private final Sandbox h2;
  private final Command runner;
  private final TypeInfo[] types;
  private final List<RemoteTable> tables;
  private final boolean readsSchema;
  private final boolean streams;
  private final @Nullable Pushdown pushdown;
  private final @Nullable Projection projection;

  Plan(Sandbox h2, Prepared prepared) {
    this.h2 = h2;
    this.prepared = prepared;
    kind = Kind.of(prepared);
    command = Kind.nameOf(prepared);
    List<String> words = Kind.wordsOf(prepared);
    Set<DbObject> used =
        new LinkedHashSet<>(
            new CommandContainer(h2.session, prepared.getSQL(), prepared).getDependencies());
    if (kind != Kind.DEFINITION && (words.lastIndexOf("SELECT") > 0 || words.contains("TABLE"))) {
      used.addAll(namedIn(prepared));
    }
    runner =
        new CommandContainer(h2.session, prepared.getSQL(), prepared) {
          @Override
          public Set<DbObject> getDependencies() {
            return Set.of(); // H2 would collect them at each run, for tables of its own.
          }
        };
    tables = ImmutableList.copyOf(Iterables.filter(used, RemoteTable.class));
    readsSchema =
        used.stream().anyMatch(o -> o instanceof TableView || o instanceof MetaTable)
            || prepared instanceof Explain;
    ResultInterface meta = kind == Kind.QUERY ? prepared.queryMeta() : null;
    types = new TypeInfo[meta == null ? 0 : meta.getVisibleColumnCount()];
    Arrays.setAll(types, i -> requireNonNull(meta).getColumnType(i));
    columns = meta == null ? List.of() : Types.columnsOf(meta);
    parameters =
        prepared.getParameters().stream()
            .map(p -> Types.describe("$" + (p.getIndex() + 1), p.getType(), true))
            .toList();
    plainInsert = prepared instanceof Insert && Collections.disjoint(words, MEETS_DUPLICATES);
    locks =
        prepared instanceof Query query
            ? query.getForUpdate() != null
            : kind == Kind.CHANGE && !(prepared instanceof Insert);
    boolean settled = !isOutdated(); // With ORDER BY ? the plan waits for the values.
    Prepared explained = prepared instanceof Explain explain ? explain.getCommand() : prepared;
    pushdown = settled ? Pushdown.of(explained) : null;
    streams =
        prepared instanceof Select select
            && givesRowsAsItFindsThem(select)
            && settled
            && !readsSchema
            && Collections.disjoint(words, CHANGES);
    projection = streams ? Projection.of((Select) prepared) : null;
  }

  /** H2 overlooks some of what subqueries use. This goes by names, and errs toward more. */
  private static List<Table> namedIn(Prepared statement) {
    Set<String> names = Set.copyOf(Kind.namesOf(statement));
    Predicate<DbObject> named = object -> names.contains(object.getName().toUpperCase(Locale.ROOT));
    return statement.getSession().getDatabase().getAllTablesAndViews().stream()
        .filter(named)
        .filter(table -> !(table instanceof MetaTable) || named.test(table.getSchema()))
        .toList();
  }

  private static boolean givesRowsAsItFindsThem(Select select) {
    return !select.isGroupQuery()
        && !select.isWindowQuery()
        && !select.isAnyDistinct()
        && !select.hasOrder()
        && !select.isFetchPercent()
        && select.getOffset() == null
        && select.isReadOnly();
  }

  /** Returns how the tables that it uses are stored. */
  List<Layout> layouts() {
    return tables.stream().map(table -> requireNonNull(table.layout)).toList();
  }

  boolean isOutdated() {
    return prepared.needRecompile();
  }

  /** Says whether ranges have vouched for all of the schema that it rests on. */
  boolean isVouchedFor(Work work) {
    for (RemoteTable table : tables) {
      if (table.layout == null || !work.transaction.tables().contains(table.layout.id())) {
        return false;
      }
    }
    return !readsSchema;
  }

  void bind(@Nullable Object[] values) {

    if (values.length != parameters.size() && !prepared.isWithParamValues()) {
      throw new SqlException(
          "07001",
          "the statement has %d parameters, and got %d"
              .formatted(parameters.size(), values.length));
    }
    for (int i = 0; i < values.length; i++) {
      prepared.getParameters().get(i).setValue(Types.toValue(h2.session, values[i]));
    }
  }

  long update() {
    return runner.executeUpdate(null).getUpdateCount();
  }

  Spool query(Work work) {
    Spool spool = new Spool(command, columns, types, h2.codec);
    boolean done = false;
    try {
      if (prepared instanceof Explain) {
        String parts = pushdown == null ? "" : pushdown.describe();
        h2.query(
            runner,
            prepared,
            row -> spool.add(new Value[] {ValueVarchar.get(row[0].getString() + parts)}));
      } else if (streams) {
        Supplier<Value @Nullable []> rows = projection == null ? null : projection.rows(work);
        spool.drawFrom(rows == null ? h2.open(runner, (Query) prepared) : h2.open(runner, rows));
      } else if (pushdown == null || !pushdown.run(work, prepared.getParameters(), spool)) {
        h2.query(runner, prepared, spool::add);
      }
      done = true;
      return spool;
    } finally {
      if (!done) {
        spool.close();
      }
    }
  }
}
