package io.rondo.vdb.h2;

import io.rondo.vdb.SqlException;
import io.rondo.vdb.cluster.Cluster;
import io.rondo.vdb.cluster.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One attempt at a transaction, with the changes that it has made so far. */
final class Work implements AutoCloseable {
  /** What a changed row counts for beside its bytes. */
  static final int ROW_OVERHEAD_BYTES = 100;

  private static final long MAX_BYTES = 64 << 20;

  private record Undo(long bytes, Runnable action) {}

  final Cluster cluster;
  final Transaction transaction;
  final Codec codec;

  /** Whether an insert takes its keys to be free, and leaves it to a later check. */
  boolean assuming;

  /** Whether the transaction ends with the present statement. */
  boolean alone;

  /** Whether a row that is read by its key is locked first. */
  boolean locking;

  private final Map<RemoteTable, Access> tables = new LinkedHashMap<>();
  private final List<Undo> undo = new ArrayList<>();
  private long bytes;

  Work(Cluster cluster, Codec codec) {
    this.cluster = cluster;
    this.codec = codec;
    transaction = new Transaction(cluster);
  }

  Access access(RemoteTable table) {
    return tables.computeIfAbsent(table, t -> new Access(t, this));
  }

  void forget(RemoteTable table) {
    tables.remove(table);
  }

  /** Returns a mark that {@link #undoTo} takes. */
  int changeCount() {
    return undo.size();
  }

  void changed(long moreBytes, Runnable reverse) {
    undo.add(new Undo(moreBytes, reverse));
    bytes += moreBytes;
    if (bytes > MAX_BYTES) {
      throw new SqlException(
          SqlException.OUT_OF_MEMORY,
          "a transaction may change 64 MiB, counting 100 bytes more for each row; change fewer rows at once");
    }
  }

  void undoTo(int mark) {
    while (undo.size() > mark) {
      Undo last = undo.remove(undo.size() - 1);
      last.action().run();
      bytes -= last.bytes();
    }
    transaction.dropAssumptions();
    endStatement();
  }

  void endStatement() {
    tables.values().forEach(Access::endStatement);
  }

  void commit() {
    tables.values().forEach(Access::flush);
    transaction.commit();
  }

  @Override
  public void close() {
    transaction.close();
  }
}
