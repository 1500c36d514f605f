package io.rondo.vdb.range;

import com.google.common.collect.Iterators;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the queries for rows, and caches what was costly until the range next changes. */
final class Reads {
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final int MAX_CACHED_BYTES = 256 << 10;

  /** A filter that passes little must not keep the range from its commands for long. */
  private static final int MAX_ROWS_EXAMINED = 100_000;

  private final Rows rows;
  private final Intents intents;
  private final RowLogic logic;
  private final Map<ByteBuffer, byte[]> cache = new HashMap<>();
  private long cachedVersion;
  private int cachedBytes;

  Reads(Rows rows, Intents intents, RowLogic logic) {
    this.rows = rows;
    this.intents = intents;
    this.logic = logic;
  }

  byte[] get(Unpacker in) {
    return unlessBusy(in.list(Unpacker::bytes), Span::of, keys -> rowsOf(rows.shelf, keys, ok()));
  }

  /** Keeps the rows readable as they are now, and tells their version. */
  byte[] pin(Unpacker in) {
    Blocker writer = intents.writerOf(Span.ROWS);
    if (writer != null) {
      return writer.reply();
    }
    rows.shelf.pin(in.number());
    return ok().done();
  }

  byte[] unpin(Unpacker in) {
    rows.shelf.unpin(in.number());
    return ok().done();
  }

  /** Answers a GET or a SCAN as of a pin, which a range that has not changed can do without. */
  byte[] asOf(Unpacker in) {
    View pinned = rows.shelf.asOf(in.number());
    long version = in.number();
    View view = pinned == null && version == rows.version ? rows.shelf : pinned;
    if (view == null) {
      return Verdict.CONFLICT.reply().done();
    }
    Packer out = Verdict.OK.reply().number(version);
    return in.flag()
        ? page(view, Span.read(in), in.integer(), in.optional(), out)
        : rowsOf(view, in.list(Unpacker::bytes), out);
  }

  /** Answers for as many of the keys as a reply has room for. */
  private static byte[] rowsOf(View view, List<byte[]> keys, Packer reply) {
    List<Write> found = new ArrayList<>(keys.size());
    for (int i = 0, bytes = 0; i < keys.size() && bytes < MAX_PAGE_BYTES; i++) {
      found.add(new Write(keys.get(i), view.get(keys.get(i))));
      bytes += found.get(i).weight();
    }
    return reply.list(found, (row, out) -> out.bytes(row.value())).done();
  }

  byte[] check(Unpacker in) {
    return unlessBusy(
        in.list(Check::read),
        Check::span,
        checks -> (rows.holdAll(checks) ? Verdict.OK : Verdict.CONFLICT).reply().done());
  }

  private <T> byte[] unlessBusy(
      List<T> items, Function<T, Span> spanOf, Function<List<T>, byte[]> answer) {
    for (T item : items) {
      Blocker writer = intents.writerOf(spanOf.apply(item));
      if (writer != null) {
        return writer.reply();
      }
    }
    return answer.apply(items);
  }

  byte[] scan(byte[] request, Unpacker in) {
    Span span = Span.read(in);
    int limit = in.integer();
    byte[] condition = in.optional();
    Blocker writer = intents.writerOf(span);
    if (writer != null) {
      return writer.reply();
    }
    Supplier<byte[]> page = () -> page(rows.shelf, span, limit, condition, ok());
    return condition == null ? page.get() : cached(request, page);
  }

  private byte[] page(View view, Span span, int limit, byte @Nullable [] condition, Packer out) {
    if (condition == null) {
      return write(view, span, limit, null, out);
    }
    try (RowLogic.Filter filter = logic.filter(rows.shape.definition(), condition)) {
      return write(view, span, limit, filter, out);
    }
  }

  byte[] page(Span span, int limit) {
    return write(rows.shelf, span, limit, null, ok());
  }

  /** Writes entries, a missing key, the key to go on from if there is more, and the digest. */
  private static byte[] write(
      View view, Span span, int wanted, RowLogic.@Nullable Filter filter, Packer out) {
    int limit = Math.min(wanted, MAX_PAGE_BYTES);
    var walk =
        new Rows.Visitor() {
          byte @Nullable [] resume;
          long digest;
          int examined;

          @Override
          public boolean visit(byte[] key, int rowKeyStart, byte[] row) {
            if (out.size() > limit || ++examined > MAX_ROWS_EXAMINED) {
              resume = key;
              return false;
            }
            digest = Check.digest(digest, key, row);
            if (filter == null || filter.test(row)) {
              out.bytes(key).number(rowKeyStart).bytes(row).flag(filter == null || filter.isSure());
            }
            return true;
          }
        };
    Rows.visit(view, span, walk);
    return out.bytes(null).bytes(walk.resume).number(walk.digest).done();
  }

  byte[] evaluate(byte[] request, Unpacker in) {
    Span span = Span.read(in);
    byte[] query = in.bytes();
    Blocker writer = intents.writerOf(span);
    return writer != null ? writer.reply() : cached(request, () -> evaluate(span, query));
  }

  /** Any write changes the digest of all rows, so for those the version alone will do. */
  private byte[] evaluate(Span span, byte[] query) {
    boolean direct = span.isOfRows();
    boolean whole =
        Arrays.equals(span.from(), Span.ROWS.from()) && Arrays.equals(span.to(), Span.ROWS.to());
    long[] digest = {0};
    try (Shelf.Cursor cursor = rows.shelf.scan(span)) {
      Iterator<byte[]> input =
          Iterators.transform(
              cursor,
              entry -> {
                byte[] row = direct ? entry.getValue() : rows.shelf.rowOf(entry);
                digest[0] = whole ? 0 : Check.digest(digest[0], entry.getKey(), row);
                return row;
              });
      List<byte[]> result = logic.evaluate(rows.shape.definition(), query, input);
      Packer out =
          ok().number(whole || input.hasNext() ? Check.NO_DIGEST : digest[0]).flag(result != null);
      return (result == null ? out : out.list(result, (row, o) -> o.bytes(row))).done();
    }
  }

  private byte[] cached(byte[] request, Supplier<byte[]> work) {
    if (cachedVersion != rows.version || cachedBytes > MAX_CACHED_BYTES) {
      cache.clear();
      cachedVersion = rows.version;
      cachedBytes = 0;
    }
    byte[] reply = cache.get(ByteBuffer.wrap(request));
    if (reply == null) {
      reply = work.get();
      if (request.length + reply.length < MAX_CACHED_BYTES) {
        cache.put(ByteBuffer.wrap(request), reply);
        cachedBytes += request.length + reply.length;
      }
    }
    return reply;
  }

  private Packer ok() {
    return Verdict.OK.reply().number(rows.version);
  }
}
