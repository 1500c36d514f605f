package io.rondo.vdb.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteStreams;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Write;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * The file of a {@link Dump}. Inside gzip it has a first line, the catalog, and for each table two
 * counters and pages of rows, of which the last is empty. The catalog and each page follow their
 * length.
 */
final class DumpFile {
  private static final byte[] FIRST_LINE = "rondo sql dump 1\n".getBytes(US_ASCII);
  private static final int PAGE_BYTES = 1 << 20;
  private static final int BUFFER_BYTES = 64 << 10;

  private DumpFile() {}

  /** Reads all of a file, and refuses it unless it is a whole dump. */
  static void verify(Path file) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = new GZIPInputStream(raw, BUFFER_BYTES)) {
      if (!Arrays.equals(in.readNBytes(FIRST_LINE.length), FIRST_LINE)) {
        throw new ZipException("it has no known format");
      }
      ByteStreams.exhaust(in);
    } catch (ZipException | EOFException e) {
      throw new SqlException("22000", file + " is no dump of a database, or is damaged", -1, e);
    }
  }

  /** Writes a draft, which only its owner can read, and which gets its name once it is whole. */
  static final class Writer implements Closeable {
    private final Path file;
    private final Path draft;
    private final FileChannel channel;
    private final GZIPOutputStream gzip;
    private final DataOutputStream out;

    Writer(Path file) throws IOException {
      this.file = file;
      draft = Files.createTempFile(file.toAbsolutePath().getParent(), "unfinished-", "");
      channel = FileChannel.open(draft, WRITE);
      gzip =
          new GZIPOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES) {
            {
              def.setLevel(Deflater.BEST_SPEED);
            }
          };
      out = new DataOutputStream(gzip);
    }

    void catalog(Catalog catalog) throws IOException {
      out.write(FIRST_LINE);
      frame(catalog.toBytes());
    }

    void counters(long ofRows, long ofIdentity) throws IOException {
      out.writeLong(ofRows);
      out.writeLong(ofIdentity);
    }

    void rows(Iterator<Write> rows) throws IOException {
      while (rows.hasNext()) {
        List<Write> page = new ArrayList<>();
        for (int bytes = 0; bytes < PAGE_BYTES && rows.hasNext(); ) {
          Write row = rows.next();
          page.add(row);
          bytes += row.weight();
        }
        page(page);
      }
    }

    void endTable() throws IOException {
      page(List.of());
    }

    private void page(List<Write> rows) throws IOException {
      frame(new Packer().list(rows, Write::write).done());
    }

    private void frame(byte[] bytes) throws IOException {
      out.writeInt(bytes.length);
      out.write(bytes);
    }

    void finish() throws IOException {
      gzip.finish();
      channel.force(true);
      Files.move(draft, file, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
      try (channel;
          out) {
        Files.deleteIfExists(draft);
      }
    }
  }

  /** Reads a file that has been verified, in the order in which it was written. */
  static final class Reader implements Closeable {
    private final DataInputStream in;

    Reader(Path file) throws IOException {
      in = new DataInputStream(new GZIPInputStream(Files.newInputStream(file), BUFFER_BYTES));
    }

    Catalog catalog() throws IOException {
      in.skipNBytes(FIRST_LINE.length);
      return Catalog.read(frame());
    }

    long counter() throws IOException {
      return in.readLong();
    }

    /** Returns the next page, which is empty at the end of a table. */
    List<Write> rows() throws IOException {
      return new Unpacker(frame()).list(Write::read);
    }

    private byte[] frame() throws IOException {
      return in.readNBytes(in.readInt());
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
