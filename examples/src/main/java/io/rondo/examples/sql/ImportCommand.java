package io.rondo.examples.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.cli.Rereadable;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.csv.TableReader;
import io.rondo.vdb.Column;
import io.rondo.vdb.Database;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.Statement;
import io.rondo.vdb.TableInfo;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rondo sql import}. */
@Command(
    name = "import",
    description =
        "Adds the rows of a CSV or TSV to a table, by the names in its header. If a cell does not"
            + " fit its column, it adds none.",
    footer = {"%nExample:", "  rondo sql import --db shop towns towns.csv"})
final class ImportCommand extends DatabaseCommand {
  private static final int BATCH_ROWS = 10_000;
  private static final int BATCH_CHARS = 2 << 20;

  @Parameters(index = "0", paramLabel = "TABLE", description = "A table that exists.")
  private String tableName = "";

  @Parameters(index = "1", paramLabel = "FILE", description = "The file, or - for standard input.")
  private Path file = Path.of("-");

  @Option(
      names = "--delimiter",
      paramLabel = "comma|semicolon|tab|CHAR",
      description = "What separates the columns (default: told from the header).")
  private @Nullable String delimiter;

  @Option(names = "--encoding", paramLabel = "NAME", description = "The encoding (default UTF-8).")
  private Charset encoding = UTF_8;

  @Option(names = "--from-line", paramLabel = "N", description = "Skip rows before this line.")
  private long fromLine;

  @Option(names = "--skip-unknown", description = "Leave out columns that the table does not have.")
  private boolean skipUnknown;

  @Mixin private CellParser parser = new CellParser();

  private final List<@Nullable Object[]> batch = new ArrayList<>();
  private final List<Long> lines = new ArrayList<>();
  private long stored;
  private String lastLabel = "";

  @Override
  Exit run(Database database, Terminal terminal) throws IOException {
    TableInfo table = Tables.find(database, tableName);
    try (Rereadable input = Rereadable.open(file, terminal);
        Session session = database.session()) {
      long rows = check(input, table, new Progress(terminal, "Checking", 0, "rows"));
      TableReader reader = new TableReader(input.fromStart(), delimiter, encoding);
      Map<Integer, Column> columns = columnsOf(reader, table);
      Statement insert = session.prepare(insertInto(table, List.copyOf(columns.values())));
      Progress progress = new Progress(terminal, "Storing", rows, "rows");
      long chars = 0;
      for (List<String> row = next(reader); !row.isEmpty(); row = next(reader)) {
        batch.add(parser.parse(row, columns, reader.line()));
        lines.add(reader.line());
        lastLabel = row.get(0).strip();
        chars += row.stream().mapToInt(String::length).sum();
        if (batch.size() == BATCH_ROWS || chars > BATCH_CHARS) {
          store(insert);
          progress.reach(stored);
          chars = 0;
        }
      }
      store(insert);
    }
    terminal.print("Imported %d %s into %s.", stored, stored == 1 ? "row" : "rows", table.name());
    if (lastLabel.matches("(?i)(grand )?(totals?|sum):?")) {
      terminal.note("The last row starts with '%s', and was imported like any other.", lastLabel);
    }
    if (parser.tookGuards()) {
      terminal.note("Took the apostrophe off text such as '=1+1; --unguarded keeps it.");
    }
    return Exit.DONE;
  }

  private long check(Rereadable input, TableInfo table, Progress progress) throws IOException {
    try {
      TableReader reader = new TableReader(input.fromStart(), delimiter, encoding);
      Map<Integer, Column> columns = columnsOf(reader, table);
      long rows = 0;
      for (List<String> row = next(reader); !row.isEmpty(); row = next(reader)) {
        parser.parse(row, columns, reader.line());
        progress.reach(++rows);
      }
      return rows;
    } catch (Failure e) {
      throw Failure.badInput("%s. Nothing was imported.", e.getMessage()).causedBy(e);
    }
  }

  private List<String> next(TableReader reader) throws IOException {
    List<String> row = reader.next();
    while (!row.isEmpty() && reader.line() < fromLine) {
      row = reader.next();
    }
    return row;
  }

  /** Returns the table's columns by their places in the file. */
  private Map<Integer, Column> columnsOf(TableReader reader, TableInfo table) {
    parser.follow(reader.delimiter());
    Map<Integer, Column> columns = new LinkedHashMap<>();
    for (int i = 0; i < reader.header().size(); i++) {
      String name = reader.header().get(i);
      Optional<Column> column = Tables.match(table.columns(), Column::name, name);
      if (column.isEmpty() && skipUnknown) {
        continue;
      }
      if (column.isEmpty() || columns.containsValue(column.get())) {
        throw Failure.badInput(
            "line %d, column %d: %s '%s'; the first row must name columns out of %s (--skip-unknown leaves out others)",
            reader.line(),
            i + 1,
            column.isEmpty() ? table.name() + " has no column" : "the header repeats",
            Ascii.truncate(name, 60, "..."),
            String.join(", ", Lists.transform(table.columns(), Column::name)));
      }
      columns.put(i, column.get());
    }
    if (columns.isEmpty()) {
      throw Failure.badInput("line %d names no column of %s", reader.line(), table.name());
    }
    return columns;
  }

  private static String insertInto(TableInfo table, List<Column> columns) {
    return "INSERT INTO %s.%s (%s) VALUES (%s)"
        .formatted(
            Tables.quote(table.schema()),
            Tables.quote(table.name()),
            String.join(", ", Lists.transform(columns, column -> Tables.quote(column.name()))),
            String.join(", ", Collections.nCopies(columns.size(), "?")));
  }

  private void store(Statement insert) {
    if (batch.isEmpty()) {
      return;
    }
    try {
      insert.executeBatch(batch);
    } catch (SqlException e) {
      throw explain(
          e.batchIndex() < 0 ? "" : "line " + lines.get(e.batchIndex()) + ": ", e, standing(e));
    }
    stored += batch.size();
    batch.clear();
    lines.clear();
  }

  private String standing(SqlException e) {
    if (e.sqlState().equals(SqlException.OUTCOME_UNKNOWN)) {
      return "\nThe rows before line %d were imported, and either all or none from there to line %d."
          .formatted(lines.get(0), Iterables.getLast(lines));
    }
    return stored == 0
        ? "\nNothing was imported."
        : "\nThe %d rows before line %d were imported; go on with --from-line %2$d."
            .formatted(stored, lines.get(0));
  }
}
