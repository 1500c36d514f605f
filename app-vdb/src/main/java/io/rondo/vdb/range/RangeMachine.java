package io.rondo.vdb.range;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.core.agreement.Command;
import io.rondo.core.agreement.Snapshot;
import io.rondo.core.agreement.StateMachine;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One replica of a range, or of a catalog, which is a range that has no table.
 *
 * <p>Transactions are optimistic. They read without leaving a trace, and their commit brings a
 * {@link Check} for each read. A range takes it only if all of those still hold and no prepared
 * transaction is in the way; so the order of commits is an order in which they could have run
 * alone.
 */
public class RangeMachine implements StateMachine {
  private static final byte[] OK = Verdict.OK.reply().done();
  private static final byte[] STALE = Verdict.STALE.reply().done();
  private static final byte[] CONFLICT = Verdict.CONFLICT.reply().done();
  private static final int COPY_BYTES = 1 << 20;

  /** Hears what becomes of a replica. */
  public interface Observer {
    /** Takes the change of its size; the first call adds it, and the last takes it away. */
    void onResize(long bytes);

    /** Learns that it has ended. */
    void onClose();
  }

  final Rows rows;
  private final Intents intents;
  private final Reads reads;
  private final Decisions decisions;
  private final Observer observer;
  private final Handover handover = new Handover();
  private long requests;
  private long reported;

  RangeMachine(Shelf shelf, RowLogic logic, Observer observer) {
    this.observer = observer;
    rows = new Rows(shelf, logic);
    intents = new Intents(rows);
    reads = new Reads(rows, intents, logic);
    decisions = new Decisions(shelf, this::write);
    load();
  }

  /** Returns a replica that keeps its rows under {@code folder}, or with none on the heap. */
  public static RangeMachine of(
      @Nullable Path folder, String storageName, RowLogic logic, Observer observer) {
    return folder == null
        ? new RangeMachine(new MemoryShelf(), logic, observer)
        : DiskRangeMachine.open(folder, storageName, logic, observer);
  }

  private void load() {
    rows.load();
    intents.load();
    handover.stop();
    report(rows.bytes + 1);
  }

  private void report(long bytes) {
    observer.onResize(bytes - reported);
    reported = bytes;
  }

  @Override
  public byte[] apply(Command command) {
    Unpacker in = new Unpacker(command.bytes());
    Op op = in.choice(Op.ALL);
    long shapeVersion = in.number();
    requests++;
    if (op == Op.FINISH) {
      return finish(in.number(), in.flag());
    }
    if (shapeVersion != rows.shape.version()) {
      return STALE;
    }
    return switch (op) {
      case WRITE, PREPARE -> propose(op, Proposal.read(in), command.timeMillis());
      case HOLD -> hold(in.number(), in.flag(), in.number(), command.timeMillis());
      case SETTLE -> settle(new Write(in.bytes(), in.bytes()));
      case ADD -> add(in.bytes(), in.number());
      case DECIDE -> decisions.decide(in.number(), in.flag());
      case FORGET -> decisions.forget(in.list(Unpacker::number));
      default -> throw new IllegalArgumentException(op + " is no command");
    };
  }

  private byte[] propose(Op op, Proposal proposal, long nowMillis) {
    proposal.writes().forEach(rows::vet);
    proposal.checks().forEach(check -> vet(check.span()));
    intents.expire(nowMillis);
    Blocker blocker = intents.blockerOf(proposal);
    if (blocker != null) {
      return blocker.reply();
    }
    if (!rows.holdAll(proposal.checks())) {
      return CONFLICT;
    }
    if (op == Op.WRITE) {
      write(proposal.writes());
    } else {
      intents.prepare(proposal);
      rows.version += proposal.writes().isEmpty() ? 0 : 1;
    }
    return OK;
  }

  private static void vet(Span span) {
    checkArgument(
        span.from().length >= 2
            && span.from()[0] >= 0
            && Span.ORDER.compare(span.to(), Span.startingWith(Arrays.copyOf(span.from(), 2)).to())
                <= 0,
        "a span must lie within one slot");
  }

  private byte[] finish(long id, boolean commit) {
    for (Proposal part : intents.end(id)) {
      if (commit) {
        write(part.writes());
      }
    }
    return OK;
  }

  private byte[] hold(long id, boolean exclusive, long leaseMillis, long nowMillis) {
    intents.expire(nowMillis);
    Blocker blocker = intents.hold(id, exclusive, nowMillis + leaseMillis);
    return blocker == null ? OK : blocker.reply();
  }

  private byte[] settle(Write offer) {
    rows.vet(offer);
    if (rows.shelf.get(offer.key()) == null) {
      write(List.of(offer));
    }
    return Verdict.OK.reply().bytes(rows.shelf.get(offer.key())).done();
  }

  private byte[] add(byte[] key, long amount) {
    byte[] stored = rows.shelf.get(key);
    long before = stored == null ? 0 : Longs.fromByteArray(stored);
    Write sum = new Write(key, Longs.toByteArray(before + amount));
    rows.vet(sum);
    write(List.of(sum));
    return Verdict.OK.reply().number(before).done();
  }

  private void write(List<Write> writes) {
    rows.expect(writes);
    for (Write write : writes) {
      rows.apply(write);
      handover.note(write.key());
    }
    if (!writes.isEmpty()) {
      rows.version++;
      report(rows.bytes + 1);
    }
  }

  @Override
  public CompletableFuture<byte[]> startQuery(byte[] query) {
    Unpacker in = new Unpacker(query);
    if (in.choice(Op.ALL) != Op.AWAIT) {
      return completedFuture(query(query));
    }
    long unusedShapeVersion = in.number();
    return intents.await(in.number());
  }

  @Override
  public byte[] query(byte[] query) {
    Unpacker in = new Unpacker(query);
    Op op = in.choice(Op.ALL);
    if (op == Op.PENDING) {
      return intents.pending();
    }
    if (in.number() != rows.shape.version()) {
      return STALE;
    }
    requests++;
    return switch (op) {
      case GET -> reads.get(in);
      case SCAN -> reads.scan(query, in);
      case EVALUATE -> reads.evaluate(query, in);
      case CHECK -> reads.check(in);
      case PIN -> reads.pin(in);
      case AS_OF -> reads.asOf(in);
      case UNPIN -> reads.unpin(in);
      case MEASURE -> measure(in.flag());
      case COPY ->
          !rows.shelf.defersRecut() && handover.follows(in.number(), in.number())
              ? Bytes.concat(
                  reads.page(Span.read(in), COPY_BYTES),
                  new Packer().number(handover.backlog()).done())
              : CONFLICT;
      case CATCH_UP -> catchUp(in.number(), in.number(), in.flag());
      default -> throw new IllegalArgumentException(op + " is no query");
    };
  }

  private byte[] measure(boolean round) {
    if (round) {
      rows.shelf.agePins();
    }
    return Verdict.OK.reply().number(rows.count).number(rows.bytes).number(requests).done();
  }

  private byte[] catchUp(long copier, long step, boolean settled) {
    if (rows.shelf.defersRecut() || !handover.follows(copier, step)) {
      return CONFLICT;
    }
    Blocker writer = settled ? intents.writerOf(Span.ROWS) : null;
    return writer == null ? handover.catchUp(rows) : writer.reply();
  }

  @Override
  public boolean isQuick(byte[] request) {
    return Brevity.isQuick(request, intents);
  }

  @Override
  public Snapshot snapshot() {
    rows.saveTotals();
    Shelf.Frozen frozen = rows.shelf.freeze();
    return new Snapshot() {
      @Override
      public void writeTo(OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(stream));
        frozen.copyTo(
            (key, value) -> {
              out.writeInt(key.length);
              out.write(key);
              out.writeInt(value.length);
              out.write(value);
            });
        out.writeInt(0);
        out.flush();
      }

      @Override
      public void close() {
        frozen.release();
      }
    };
  }

  @Override
  public void restore(InputStream snapshot) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(snapshot));
    rows.shelf.refill(
        sink -> {
          for (int length = in.readInt(); length > 0; length = in.readInt()) {
            sink.accept(in.readNBytes(length), in.readNBytes(in.readInt()));
          }
        });
    load();
  }

  @Override
  public void onFollowing() {
    intents.wakeAll();
    rows.shelf.dropPins();
    handover.stop();
  }

  @Override
  public void close() {
    onFollowing();
    report(0);
    rows.shelf.close();
    observer.onClose();
  }
}
