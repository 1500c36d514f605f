package io.rondo.vdb.h2;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rondo.vdb.SqlException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** The rows of a result that do not fit in memory: a temporary file, written and then read. */
final class Overflow {
  private static final long MAX_BYTES = 16L << 30;
  private static final int BUFFER_BYTES = 64 << 10;

  private final FileChannel file;
  private final DataOutputStream out;
  private @Nullable DataInputStream in;
  private long bytes;
  private long rows;

  Overflow() {
    try {
      file =
          FileChannel.open(Files.createTempFile("rondo-result", ""), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
  }

  void add(byte[] row) {
    bytes += Integer.BYTES + row.length;
    if (bytes > MAX_BYTES) {
      throw Errors.tooLarge("a result may have 16 GiB");
    }
    try {
      out.writeInt(row.length);
      out.write(row);
      rows++;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  byte @Nullable [] poll() {
    if (rows == 0) {
      return null;
    }
    try {
      if (in == null) {
        out.flush();
        in =
            new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
      }
      rows--;
      return in.readNBytes(in.readInt());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static SqlException failure(IOException e) {
    return new SqlException(
        "58030", "a large result's temporary file failed: " + e.getMessage(), -1, e);
  }
}
