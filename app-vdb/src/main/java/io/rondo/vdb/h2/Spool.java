package io.rondo.vdb.h2;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.rondo.vdb.Column;
import io.rondo.vdb.Result;
import io.rondo.vdb.SqlException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;

/**
 * A statement's result. Most are gathered before they are read, so that they can be checked and if
 * need be made again. A large one that H2 can give row by row is drawn a portion at a time instead.
 *
 * <p>Its session may call for the rest while another thread reads it, hence the locking.
 */
final class Spool implements Result {
  private static final long PORTION_BYTES = 1 << 20;
  private static final long MEMORY_BYTES = 8 << 20;

  private final String command;
  private final List<Column> columns;
  private final TypeInfo[] types;
  private final Codec codec;
  private final Queue<Value[]> head = new ArrayDeque<>(1);
  private long count;
  private long bytes;
  private @Nullable Overflow overflow;
  private Sandbox.@Nullable Flow flow;
  private Runnable afterStream = () -> {};
  private @Nullable SqlException failure;
  private volatile boolean cancelled;
  private Value @Nullable [] current;

  Spool(String command, List<Column> columns, TypeInfo[] types, Codec codec) {
    this.command = command;
    this.columns = columns;
    this.types = types;
    this.codec = codec;
  }

  static Spool ofCount(String command, long count, Codec codec) {
    Spool spool = new Spool(command, List.of(), new TypeInfo[0], codec);
    spool.count = count;
    return spool;
  }

  void addEncoded(byte[] row) {
    add(codec.decode(row, types));
  }

  void add(Value[] values) {
    Value[] row = Arrays.copyOf(values, types.length);
    count++;
    if (bytes < MEMORY_BYTES) {
      head.add(row);
      bytes += Integer.SIZE;
      for (Value value : row) {
        bytes += Long.BYTES + value.getMemory();
      }
    } else {
      overflow = overflow == null ? new Overflow() : overflow;
      overflow.add(codec.encode(row));
    }
  }

  /** Takes the first portion of a query's rows, and leaves the rest until they are wanted. */
  void drawFrom(Sandbox.Flow rows) {
    flow = rows;
    draw(rows, PORTION_BYTES);
  }

  private void draw(Sandbox.Flow rows, long limit) {
    if (!rows.pour(this::add, () -> bytes < limit && !cancelled)) {
      endStream();
    } else if (cancelled) {
      throw new SqlException("57014", "the statement was cancelled");
    }
  }

  /** The rows before a failure are still read, and the failure comes after them. */
  private void drawMore(long limit) {
    try {
      if (flow != null) {
        draw(flow, limit);
      }
    } catch (SqlException e) {
      failure = e;
      endStream();
    }
  }

  private void endStream() {
    Sandbox.Flow ended = flow;
    flow = null;
    if (ended != null) {
      ended.close();
      afterStream.run();
    }
  }

  boolean isStreaming() {
    return flow != null;
  }

  void afterStream(Runnable action) {
    afterStream = action;
  }

  /** Takes all the rows that are yet to come. */
  synchronized void gather() {
    drawMore(Long.MAX_VALUE);
  }

  /** Does without the rows that are yet to come, and fails whoever reads so far. */
  synchronized void abandon() {
    if (flow != null) {
      failure =
          new SqlException(
              "24000",
              "this result was closed, or its session closed or rolled back, before its end");
      endStream();
    }
  }

  void cancel() {
    cancelled = true;
  }

  @Override
  public synchronized boolean next() {
    if (head.isEmpty() && flow != null) {
      bytes = 0;
      drawMore(PORTION_BYTES);
    }
    current = head.poll();
    byte[] spilled = current == null && overflow != null ? overflow.poll() : null;
    if (spilled != null) {
      current = codec.decode(spilled, types);
    }
    if (current == null) {
      close();
      checkWhole();
    }
    return current != null;
  }

  private void checkWhole() {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public String command() {
    return command;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public synchronized long count() {
    gather();
    checkWhole();
    return count;
  }

  @Override
  public @Nullable Object get(int column) {
    return Types.toObject(value(column));
  }

  @Override
  public @Nullable String text(int column) {
    return value(column).getString();
  }

  private Value value(int column) {
    checkState(current != null, "the result is not on a row");
    Value value = requireNonNull(current)[column];
    // H2 stores CHAR trimmed, and pads it on the way out.
    return value.getValueType() == Value.CHAR && types[column].getValueType() == Value.CHAR
        ? ValueVarchar.get(
            Strings.padEnd(value.getString(), (int) types[column].getPrecision(), ' '))
        : value;
  }

  @Override
  public synchronized void close() {
    abandon();
    head.clear();
    Overflow file = overflow;
    overflow = null;
    if (file != null) {
      file.close();
    }
  }
}
