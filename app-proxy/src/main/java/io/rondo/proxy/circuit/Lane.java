package io.rondo.proxy.circuit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import org.jspecify.annotations.Nullable;

/**
 * One exchange on a circuit, at either end of it.
 *
 * <p>It holds a body to its announced length, so that neither a requester can smuggle a second
 * request to an origin, nor a gateway a second response to a browser.
 */
final class Lane implements Caller {
  private static final int FIRST_WINDOW = 64 << 10;
  private static final int LARGEST_WINDOW = 4 << 20;

  /** The lanes of a circuit share this, so that many stalled ones hold little each. */
  private static final int ALL_WINDOWS = 8 << 20;

  /** Each frame takes this much credit besides its bytes, as tiny ones cost more to hold. */
  private static final int COST_OF_A_FRAME = 256;

  private static final int COST_OF_A_LANE = 8 << 10;
  private static final int COST_OF_A_FIELD = 256;

  /** A head is held as it came, as the cache passes it on, and as it waits to leave. */
  private static final int COPIES_OF_A_HEAD = 3;

  private static final int MAX_INTERIM_HEADS = 16;
  private static final long UNKNOWN = -1;

  /** Long enough for a slow reader to get through the largest window. */
  private static final int MAX_STALLED_MINUTES = 10;

  private final Mux mux;
  private final int number;
  private final Request request;
  private ByteBuf unsent = Unpooled.EMPTY_BUFFER;
  private long reserved;
  private int counted;
  private boolean serving;

  private End near = End.NONE;
  private @Nullable Caller awaitingHead;
  private long mayWrite = FIRST_WINDOW;
  private int mayRead = FIRST_WINDOW;
  private int window = FIRST_WINDOW;
  private long due = UNKNOWN;
  private int heads;
  private int stalledMinutes;
  private boolean ending;
  private boolean wroteAll;
  private boolean readAll;
  private boolean over;

  private Lane(Mux mux, int number, Request request) {
    this.mux = mux;
    this.number = number;
    this.request = request;
  }

  static Lane asking(Mux mux, int number, Request request, Caller caller) {
    Lane lane = new Lane(mux, number, request);
    lane.near = caller;
    lane.awaitingHead = caller;
    lane.wroteAll = request.kind() == Request.Kind.BARE;
    return lane;
  }

  static Lane serving(Mux mux, int number, Request request) {
    Lane lane = new Lane(mux, number, request);
    lane.serving = true;
    lane.readAll = request.kind() == Request.Kind.BARE;
    lane.due = request.isTunnel() ? UNKNOWN : Fields.length(request.headers());
    return lane;
  }

  /** Takes room for the head and the first window, and says whether there was any. */
  boolean reserve(int headBytes) {
    long head = headBytes + (long) COST_OF_A_FIELD * request.headers().size();
    return reserveMore(COST_OF_A_LANE + COPIES_OF_A_HEAD * head + (readAll ? 0 : FIRST_WINDOW));
  }

  private boolean reserveMore(long bytes) {
    if (bytes <= 0) {
      mux.account.charge(bytes);
    } else if (!mux.account.reserve(bytes)) {
      return false;
    }
    reserved += bytes;
    return true;
  }

  void start(Service service) {
    near = service.open(request, this);
  }

  /** Takes a frame. One that breaks the rules throws, which closes the whole circuit. */
  void onFrame(byte kind, ByteBuf payload) {
    switch (kind) {
      case Mux.RESPONSE -> onHead(Heads.readResponse(payload));
      case Mux.DATA -> {
        int length = payload.readableBytes();
        checkArgument(
            awaitingHead == null && !readAll && length <= mayRead, "data that was not asked for");
        checkArgument(due == UNKNOWN || length <= due, "a body longer than announced");
        due -= due == UNKNOWN ? 0 : length;
        mayRead -= length + COST_OF_A_FRAME;
        near.data(mux.copyOf(payload));
        resume();
      }
      case Mux.END -> {
        checkArgument(awaitingHead == null && !readAll && due <= 0, "an end that is too early");
        readAll = true;
        closeIfDone();
        near.end();
      }
      case Mux.CREDIT -> {
        mayWrite += payload.readUnsignedInt();
        pump();
        wake();
      }
      case Mux.ABORT -> fail(new Refusal(payload.readUnsignedShort(), Heads.readText(payload)));
      default -> throw new IllegalArgumentException("a frame of kind " + kind);
    }
  }

  private void onHead(Response response) {
    Caller caller = awaitingHead;
    if (caller == null || ++heads > MAX_INTERIM_HEADS) {
      throw new IllegalArgumentException("a head that was not asked for");
    }
    if (request.isSwitchedBy(response)) {
      awaitingHead = null;
    } else if (!response.isInterim()) {
      checkArgument(response.code() != 101, "a switch that was not asked for");
      awaitingHead = null;
      long length = Fields.length(response.headers());
      due = request.getsNoBodyWith(response) ? 0 : length;
    }
    caller.head(response);
    resume();
  }

  @Override
  public void head(Response response) {
    if (!over) {
      mux.send(Mux.RESPONSE, number, out -> Heads.write(out, response));
    }
  }

  @Override
  public void data(ByteBuf bytes) {
    if (over || ending || !bytes.isReadable()) {
      bytes.release();
    } else {
      unsent =
          unsent.isReadable()
              ? ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(unsent.alloc(), unsent, bytes)
              : bytes;
      pump();
    }
  }

  @Override
  public void end() {
    ending = true;
    pump();
  }

  private void pump() {
    while (mayWrite > 0 && unsent.isReadable()) {
      int length = (int) Math.min(mayWrite, Math.min(unsent.readableBytes(), Mux.MAX_DATA_BYTES));
      mayWrite -= length + COST_OF_A_FRAME;
      stalledMinutes = 0;
      ByteBuf part = unsent.readRetainedSlice(length);
      if (!unsent.isReadable()) {
        dropUnsent();
      }
      mux.send(Mux.DATA, number, out -> out.writeBytes(part));
      part.release();
    }
    countUnsent();
    if (ending && !unsent.isReadable() && !wroteAll && !over) {
      wroteAll = true;
      mux.send(Mux.END, number, out -> {});
      closeIfDone();
    }
  }

  private void dropUnsent() {
    unsent.release();
    unsent = Unpooled.EMPTY_BUFFER;
  }

  private void countUnsent() {
    int more = unsent.capacity() - counted;
    counted += more;
    mux.account.charge(more);
  }

  /** Gives up an answer that is not taken. One from the cache has no socket to time out. */
  void onMinute() {
    stalledMinutes = isFull() && !wroteAll ? stalledMinutes + 1 : 0;
    if (stalledMinutes > MAX_STALLED_MINUTES) {
      Refusal why = new Refusal(408, "the answer was not read");
      abort(why);
      near.abort(why);
    }
  }

  void wake() {
    if (!over && !isFull()) {
      near.resume();
    }
  }

  @Override
  public boolean isFull() {
    return !over && (mayWrite <= 0 || mux.blocks(this));
  }

  /** Gives credit, and more each time, for as long as the near end keeps up. */
  @Override
  public void resume() {
    closeIfDone();
    boolean low = mayRead <= window / 2;
    // A body that is announced as large gets its second window a round trip sooner.
    boolean wanted = due == UNKNOWN ? low : due > mayRead && (low || window == FIRST_WINDOW);
    if (over || readAll || !wanted || near.isFull()) {
      return;
    }
    int share = Ints.constrainToRange(ALL_WINDOWS / mux.laneCount(), FIRST_WINDOW, LARGEST_WINDOW);
    int wider = Math.max(mayRead, Math.min(4 * window, share));
    if (reserveMore(wider - window)) {
      window = wider;
    }
    int more = window - mayRead;
    if (more > 0) {
      mayRead = window;
      mux.send(Mux.CREDIT, number, out -> out.writeInt(more));
    }
  }

  @Override
  public void abort(Refusal why) {
    if (!over) {
      close();
      mux.send(Mux.ABORT, number, out -> Heads.writeText(out.writeShort(why.status()), why.text()));
    }
  }

  void fail(Refusal why) {
    if (!over) {
      close();
      near.abort(why);
    }
  }

  /** At a gateway, a window that the site has not taken yet still counts. */
  private void closeIfDone() {
    if (readAll && wroteAll && !over && !(serving && near.isFull())) {
      close();
    }
  }

  private void close() {
    over = true;
    dropUnsent();
    countUnsent();
    mux.account.charge(-reserved);
    mux.remove(number, this);
  }
}
