package io.rondo.vdb.h2;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterators;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Locales;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.RowLogic;
import io.rondo.vdb.range.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.h2.command.CommandContainer;
import org.h2.command.ddl.CreateTableData;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Parameter;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexType;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An H2 with one bare table, whose rows are handed to it for each query. Ranges filter and
 * aggregate on these, and callers merge on them. They are pooled by the table's definition.
 */
final class Scratch {
  /** Stands between the statements of a definition. H2 escapes it wherever it writes a name. */
  static final String SEPARATOR = "\0";

  private static final Logger log = LoggerFactory.getLogger(Scratch.class);
  private static final int MAX_RESULT_BYTES = 2 << 20;
  private static final int MAX_QUERIES = 32;
  private static final Cache<String, Queue<Scratch>> IDLE =
      CacheBuilder.newBuilder().maximumSize(256).softValues().build();

  private final String definition;
  private final Sandbox h2 = new Sandbox(Feed::new);
  private final Map<String, Query> queries = new HashMap<>();
  private Iterator<Row> rows = Collections.emptyIterator();
  private TypeInfo[] types = {};
  private long stamp;

  private Scratch(String definition) {
    this.definition = definition;
    Splitter.on(SEPARATOR).split(definition).forEach(sql -> h2.define(h2.parse(sql)));
  }

  private static Scratch borrow(String definition) {
    Queue<Scratch> idle = IDLE.getIfPresent(definition);
    Scratch scratch = idle == null ? null : idle.poll();
    return scratch == null ? new Scratch(definition) : scratch;
  }

  private void giveBack() {
    rows = Collections.emptyIterator();
    if (!h2.isBroken()) {
      IDLE.asMap().computeIfAbsent(definition, key -> new ConcurrentLinkedQueue<>()).add(this);
    }
  }

  /** Returns a query with the values that these parameters have now. */
  static byte[] request(String sql, List<Parameter> parameters, Codec codec) {
    Value[] values =
        new Value[parameters.stream().mapToInt(Parameter::getIndex).max().orElse(-1) + 1];
    Arrays.fill(values, ValueNull.INSTANCE);
    parameters.forEach(parameter -> values[parameter.getIndex()] = parameter.getParamValue());
    return new Packer().text(Locales.neededBy(sql)).text(sql).bytes(codec.encode(values)).done();
  }

  private Query compile(byte[] request) {
    Unpacker in = new Unpacker(request);
    if (!Locales.suits(in.text())) {
      throw Errors.unsupported("a part of a query whose caller has another locale");
    }
    if (queries.size() > MAX_QUERIES) {
      queries.clear();
    }
    Query query = queries.computeIfAbsent(in.text(), sql -> (Query) h2.parse(sql));
    Value[] values = h2.codec.decode(in.bytes());
    query.getParameters().forEach(parameter -> parameter.setValue(values[parameter.getIndex()]));
    return query;
  }

  private Row decode(byte[] row) {
    return new LazyRow(row, h2.codec, types);
  }

  /** Runs the first part of a {@link Pushdown}. See {@link RowLogic#evaluate}. */
  static @Nullable List<byte[]> evaluate(String definition, byte[] request, Iterator<byte[]> rows) {
    return evaluate(definition, request, rows, true);
  }

  /** Runs the second part, over the rows that the first gave. */
  static @Nullable List<byte[]> merge(String definition, byte[] request, Iterator<byte[]> rows) {
    return evaluate(definition, request, rows, false);
  }

  private static @Nullable List<byte[]> evaluate(
      String definition, byte[] request, Iterator<byte[]> rows, boolean partial) {
    try {
      Scratch scratch = borrow(definition);
      try {
        return scratch.h2.guarded(() -> scratch.run(request, rows, partial));
      } finally {
        scratch.giveBack();
      }
    } catch (SqlException | DbException | ArithmeticException e) {
      log.debug("A part of a query failed, so its caller will run all of it", e);
      return null;
    }
  }

  private List<byte[]> run(byte[] request, Iterator<byte[]> input, boolean partial) {
    Query query = compile(request);
    rows = Iterators.transform(input, this::decode);
    stamp = h2.session.getDatabase().getNextModificationDataId();
    List<byte[]> result = new ArrayList<>();
    int[] bytes = {0};
    Consumer<Value[]> sink =
        values -> {
          byte[] row = h2.codec.encode(Arrays.copyOf(values, query.getColumnCount()));
          result.add(row);
          bytes[0] += row.length + Integer.BYTES;
          if (bytes[0] > MAX_RESULT_BYTES) {
            throw Errors.tooLarge("a partial result is too large");
          }
        };
    if (partial && query instanceof Select select && select.isGroupQuery()) {
      new Tally(select).run(rows, sink);
    } else {
      h2.query(new CommandContainer(h2.session, query.getSQL(), query), query, sink);
    }
    return result;
  }

  /** See {@link RowLogic#filter}. The request selects the condition. */
  static RowLogic.Filter filter(String definition, byte[] request) {
    return borrow(definition).new RowFilter(request);
  }

  private final class RowFilter implements RowLogic.Filter {
    private @Nullable Select select;
    private boolean sure;

    RowFilter(byte[] request) {
      try {
        select = (Select) h2.guarded(() -> compile(request));
      } catch (SqlException e) {
        log.debug("A condition cannot be used here, so its caller will get all rows", e);
      }
    }

    @Override
    public boolean test(byte[] row) {
      sure = select != null;
      if (select == null) {
        return true;
      }
      try {
        select.getTopTableFilter().set(decode(row));
        return select.getExpressions().get(0).getBooleanValue(h2.session);
      } catch (DbException | OutOfMemoryError e) {
        sure = false;
        return true;
      }
    }

    @Override
    public boolean isSure() {
      return sure;
    }

    @Override
    public void close() {
      giveBack();
    }
  }

  private final class Feed extends BareTable {
    Feed(CreateTableData data) {
      super(data);
      types = types();
      indexes.add(
          new BareIndex(this, 0, "scan", new IndexColumn[0], 0, IndexType.createScan(false)) {
            @Override
            public Cursor find(
                SessionLocal session, SearchRow first, SearchRow last, boolean reverse) {
              return new RowCursor(rows);
            }

            @Override
            public double getCost(
                SessionLocal session,
                int[] masks,
                TableFilter[] filters,
                int filter,
                SortOrder order,
                AllColumnsForPlan all,
                boolean select) {
              return 1;
            }
          });
    }

    @Override
    public long getMaxDataModificationId() {
      return stamp;
    }

    @Override
    public Index addIndex(
        SessionLocal session,
        String name,
        int id,
        IndexColumn[] columns,
        int unique,
        IndexType type,
        boolean create,
        String comment) {
      throw readOnly();
    }

    @Override
    public void addRow(SessionLocal session, Row row) {
      throw readOnly();
    }

    @Override
    public void removeRow(SessionLocal session, Row row) {
      throw readOnly();
    }

    @Override
    public long truncate(SessionLocal session) {
      throw readOnly();
    }

    private SqlException readOnly() {
      return Errors.unsupported("changes in a part of a query");
    }
  }
}
