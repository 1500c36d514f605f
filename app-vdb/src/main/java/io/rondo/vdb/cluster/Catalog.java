package io.rondo.vdb.cluster;

import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Unpacker;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A database's schema and ranges at one moment.
 *
 * @param epoch grows with each change
 * @param leastRanges how many ranges a new table starts with
 * @param script the statements that make an empty H2 into one with this schema
 */
public record Catalog(long epoch, int leastRanges, List<String> script, List<Layout> tables) {
  private static final int FORMAT = 1;
  private static final int MAX_BYTES = 2 << 20;

  static Catalog read(byte[] bytes) {
    Unpacker in = new Unpacker(bytes);
    long format = in.number();
    if (format != FORMAT) {
      throw new SqlException(
          SqlException.UNSUPPORTED,
          "the database has format " + format + ", which is unknown here");
    }
    return new Catalog(in.number(), in.integer(), in.list(Unpacker::text), in.list(Layout::read));
  }

  byte[] toBytes() {
    Packer out =
        new Packer()
            .number(FORMAT)
            .number(epoch)
            .number(leastRanges)
            .list(script, (sql, o) -> o.text(sql))
            .list(tables, Layout::write);
    if (out.size() > MAX_BYTES) {
      throw new SqlException(
          SqlException.TOO_LARGE, "the schema and its ranges would take more than 2 MiB");
    }
    return out.done();
  }

  /** Returns the next epoch, with this schema. */
  public Catalog next(List<String> nextScript, List<Layout> nextTables) {
    return new Catalog(epoch + 1, leastRanges, nextScript, nextTables);
  }

  /** Returns the names of all its ranges' groups. */
  List<String> groups() {
    return tables.stream()
        .flatMap(table -> table.ranges().stream())
        .map(range -> range.group().name())
        .toList();
  }

  /** Returns the counters that number its tables' rows and identities. */
  Set<Long> counters() {
    Set<Long> counters = new TreeSet<>();
    tables.forEach(table -> counters.addAll(List.of(table.id(), table.identity())));
    return counters;
  }

  /** Returns the table of this id, unless it has been dropped or rewritten. */
  public Optional<Layout> table(long id) {
    return tables.stream().filter(table -> table.id() == id).findFirst();
  }
}
