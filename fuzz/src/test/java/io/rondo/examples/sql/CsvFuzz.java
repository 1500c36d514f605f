package io.rondo.examples.sql;

import static io.rondo.fuzz.Inputs.checkSame;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.csv.Dialect;
import io.rondo.examples.csv.Row;
import io.rondo.examples.csv.RowFormat;
import io.rondo.examples.csv.RowReader;
import io.rondo.examples.csv.TableReader;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import io.rondo.vdb.Column;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine;

/**
 * What {@code load} and {@code sql import} read, and that {@code dump} writes what is read back.
 */
public final class CsvFuzz implements Target {
  private static final List<JDBCType> TYPES =
      List.of(
          JDBCType.INTEGER,
          JDBCType.NUMERIC,
          JDBCType.DOUBLE,
          JDBCType.BOOLEAN,
          JDBCType.DATE,
          JDBCType.TIME,
          JDBCType.TIMESTAMP_WITH_TIMEZONE,
          JDBCType.VARBINARY,
          JDBCType.VARCHAR);

  private final Dialect plain = new Dialect();
  private final Dialect headed = CommandLine.populateCommand(new Dialect(), "--header", "--trim");
  private final CellParser cells = new CellParser();

  @Override
  public List<byte[]> seeds() {
    return List.of(
        Inputs.of(
            0,
            RowFormat.format("=a", new byte[] {-1}, true),
            RowFormat.format("b;", Inputs.of("\"\n"), true)),
        Inputs.of(1, 0xef, 0xbb, 0xbf, "sep=;\r\nvalue;key;x\r\n\r\na; b;\r\n"),
        Inputs.of(
            2, "a,b,c,d,e,f,g,h,i\n1,2.5,1e9,yes,2030-1-2,9:15,2030/1/2T9:15:01.5+09,\\x00,'=1\n"),
        Inputs.of(3, "key\0value"));
  }

  @Override
  public void accept(byte[] input) throws IOException {
    byte[] file = Inputs.rest(input);
    int choice = Inputs.choice(input, 4);
    if (choice == 3) {
      checkDumped(file);
      return;
    }
    try {
      if (choice == 2) {
        importTable(new TableReader(new ByteArrayInputStream(file), null, UTF_8));
      } else {
        RowReader rows =
            new RowReader(new ByteArrayInputStream(file), choice == 0 ? plain : headed, false);
        while (rows.next() != null) {}
      }
    } catch (Failure expected) {
      // It names the line and the cause.
    }
  }

  private void importTable(TableReader table) throws IOException {
    Map<Integer, Column> columns = new TreeMap<>();
    for (int i = 0; i < table.header().size(); i++) {
      JDBCType type = TYPES.get(i % TYPES.size());
      columns.put(i, new Column("c", type, type.name(), 20, 2, true));
    }
    for (List<String> row = table.next(); !row.isEmpty(); row = table.next()) {
      cells.parse(row, columns, table.line());
    }
  }

  /** The first NUL parts the key from the value. */
  private void checkDumped(byte[] entry) throws IOException {
    int gap = Math.max(0, Bytes.indexOf(entry, (byte) 0));
    String key = new String(entry, 0, gap, UTF_8);
    byte[] value = Inputs.rest(Arrays.copyOfRange(entry, gap, entry.length));
    for (boolean guarded : List.of(true, false)) {
      byte[] file = RowFormat.format(key, value, guarded).getBytes(UTF_8);
      Row row = new RowReader(new ByteArrayInputStream(file), plain, false).next();
      checkSame(key, row.key());
      checkSame(value, row.value());
    }
  }
}
