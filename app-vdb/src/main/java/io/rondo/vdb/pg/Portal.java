package io.rondo.vdb.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.vdb.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its arguments, and then the rows that it has yet to send. */
final class Portal implements AutoCloseable {
  private final Prepared prepared;
  private final @Nullable Object[] arguments;
  private final int[] formats;
  private boolean describeRows;
  private boolean describeNoRows;
  private @Nullable Result result;
  private boolean exhausted;

  Portal(Prepared prepared, @Nullable Object[] arguments, int[] formats) {
    this.prepared = prepared;
    this.arguments = arguments;
    this.formats = formats;
  }

  void describe(Wire wire) {
    prepared.describeRows(
        wire, result == null ? prepared.plan.columns() : result.columns(), formats);
  }

  /** Puts the description off until the statement has run. */
  void describeWithRows(boolean evenIfNone) {
    describeRows = true;
    describeNoRows = evenIfNone;
  }

  /**
   * Sends up to {@code maxRows} rows, or all with 0, and returns the command's tag, or null if it
   * stopped at that number.
   */
  @Nullable String run(Wire wire, Conversation conversation, int maxRows, boolean lastOfBatch) {
    conversation.checkMayRun(prepared.plan.kind());
    if (result == null) {
      result = conversation.run(prepared.plan, arguments, lastOfBatch, this::checkAsTold);
    }
    Result rows = result;
    boolean isQuery = !rows.columns().isEmpty();
    if (describeRows && (isQuery || describeNoRows)) {
      describe(wire);
    }
    describeRows = false;
    String command = prepared.plan.tag(rows);
    if (!isQuery) {
      return tag(command, rows.count());
    }
    List<PgType> types = prepared.typesFor(rows.columns());
    long sent = 0;
    while (!exhausted) {
      if (maxRows > 0 && sent == maxRows) {
        return null;
      }
      exhausted = !rows.next();
      if (!exhausted) {
        send(wire, rows, types);
        sent++;
      }
    }
    return tag(command, sent);
  }

  /** A driver answers this failure by sending the statement again. */
  private void checkAsTold(Result rows) {
    if (!describeRows) {
      var unused = prepared.typesFor(rows.columns());
    }
  }

  private void send(Wire wire, Result row, List<PgType> types) {
    wire.begin('D').int16(types.size());
    for (int i = 0; i < types.size(); i++) {
      Object value = row.get(i);
      if (value == null) {
        wire.int32(-1);
      } else {
        byte[] bytes =
            Prepared.isBinary(formats, i)
                ? BinaryFormat.write(types.get(i), value)
                : TextFormat.write(types.get(i), value).getBytes(UTF_8);
        wire.int32(bytes.length).bytes(bytes);
      }
    }
    wire.end();
  }

  private static String tag(String command, long count) {
    return switch (command) {
      case "INSERT" -> "INSERT 0 " + count;
      case "SELECT", "UPDATE", "DELETE", "MERGE", "COPY" -> command + " " + count;
      default -> command;
    };
  }

  @Override
  public void close() {
    if (result != null) {
      result.close();
    }
  }
}
