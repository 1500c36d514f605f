package io.rondo.proxy.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Stands in for an end that is still being reached, and holds the little that comes meanwhile. */
public final class Deferred implements End {
  /** Well over what a gateway lets in before it has judged a request. */
  private static final int MAX_KEPT_BYTES = 256 << 10;

  private final Caller caller;
  private final Deque<ByteBuf> held = new ArrayDeque<>();
  private @Nullable ByteBuf kept;
  private @Nullable End real;
  private boolean ended;
  private boolean over;

  /** Stands in toward {@code caller}. */
  public Deferred(Caller caller) {
    this.caller = caller;
  }

  /** Hands over to the real end, or to a new one for a second try. */
  public void attach(End end) {
    real = end;
    if (over) {
      end.abort(Refusal.abandoned());
      return;
    }
    while (!held.isEmpty() && end.equals(real)) {
      data(held.remove());
    }
    if (ended) {
      end.end();
    }
    caller.resume();
  }

  /** Keeps a copy of what is passed on from now, while that is little, for {@link #rewind}. */
  public void keepCopy() {
    kept = Unpooled.buffer(0, MAX_KEPT_BYTES);
  }

  /** Lets go of the copy. */
  public void dropCopy() {
    if (kept != null) {
      kept.release();
      kept = null;
    }
  }

  /** Leaves the real end, to give the next all that it had, and says whether that was kept. */
  public boolean rewind() {
    if (kept == null) {
      return false;
    }
    held.addFirst(kept);
    kept = null;
    real = null;
    return true;
  }

  /** Tells the caller that there will be no real end. */
  public void fail(Refusal why) {
    if (!over) {
      drop();
      caller.abort(why);
    }
  }

  /** Says whether nobody waits any longer. */
  public boolean isOver() {
    return over;
  }

  private void drop() {
    over = true;
    held.forEach(ByteBuf::release);
    held.clear();
    dropCopy();
  }

  @Override
  public void data(ByteBuf bytes) {
    if (over) {
      bytes.release();
    } else if (real == null) {
      held.add(bytes);
    } else {
      if (kept != null && bytes.readableBytes() <= kept.maxWritableBytes()) {
        kept.writeBytes(bytes, bytes.readerIndex(), bytes.readableBytes());
      } else {
        dropCopy();
      }
      real.data(bytes);
    }
  }

  @Override
  public void end() {
    ended = true;
    if (real != null) {
      real.end();
    }
  }

  @Override
  public void abort(Refusal why) {
    drop();
    if (real != null) {
      real.abort(why);
    }
  }

  @Override
  public boolean isFull() {
    return real == null || real.isFull();
  }

  @Override
  public void resume() {
    if (real != null) {
      real.resume();
    }
  }
}
