package io.rondo.core.transport.internal;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.OverloadedException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The frames that a connection has yet to send, in two lanes.
 *
 * <p>Frames are packed into shared buffers, so one turn of the loop costs one TLS record and one
 * system call however many small messages it made. Bulk is handed to the socket only while the
 * socket wants more, so control frames overtake all but the little that is already there.
 */
final class Outbox {
  // Past this much in a lane, messages for it are refused.
  static final long MAX_BULK_BYTES = 64 << 20;
  static final long MAX_CONTROL_BYTES = 16 << 20;

  /** What all of a node's outboxes may hold. */
  static final long SHARED_BYTES = 128 << 20;

  /** Short messages to a peer that reads go on, however many others have stalled. */
  private static final long LEAST_BULK_BYTES = 4 << 20;

  private final ByteBufAllocator allocator;
  private final Budget shared;
  private final Lane control = new Lane();
  private final Lane bulk = new Lane();
  private Lane writing = control;
  private int frameStart;

  private final class Lane {
    final Deque<ByteBuf> full = new ArrayDeque<>(1);
    long fullBytes;
    @Nullable ByteBuf open;
    int lastSize = 256;

    ByteBuf open() {
      if (open == null) {
        open = allocator.ioBuffer(lastSize);
      }
      return open;
    }

    void seal() {
      if (open != null) {
        lastSize = Math.min(Math.max(256, open.readableBytes()), Frames.MAX_FRAME_BYTES);
        add(open);
        open = null;
      }
    }

    void add(ByteBuf frames) {
      full.add(frames);
      fullBytes += frames.readableBytes();
      shared.add(frames.readableBytes());
    }

    boolean isEmpty() {
      return open == null && full.isEmpty();
    }

    ByteBuf take() {
      if (full.isEmpty()) {
        seal();
      }
      ByteBuf frames = full.remove();
      fullBytes -= frames.readableBytes();
      shared.add(-frames.readableBytes());
      return frames;
    }

    void discard() {
      while (!isEmpty()) {
        take().release();
      }
    }
  }

  Outbox(ByteBufAllocator allocator, Budget shared) {
    this.allocator = allocator;
    this.shared = shared;
  }

  boolean isFull(boolean isBulk) {
    return isBulk ? bulk.fullBytes > bulkAllowance() : control.fullBytes > MAX_CONTROL_BYTES;
  }

  /** It shrinks with what is free, so that stalled peers leave room for those that read. */
  private long bulkAllowance() {
    return Longs.constrainToRange(2 * shared.free(), LEAST_BULK_BYTES, MAX_BULK_BYTES);
  }

  /** Starts a frame, whose body the caller appends before {@link #end} or {@link #abandon}. */
  @CanIgnoreReturnValue
  ByteBuf begin(byte kind, boolean isBulk) {
    writing = isBulk ? bulk : control;
    ByteBuf out = writing.open();
    frameStart = out.writerIndex();
    return out.writeInt(0).writeByte(kind);
  }

  boolean isEmpty() {
    return control.isEmpty() && bulk.isEmpty();
  }

  /** Drops the frame that was begun, and with it a buffer that it may have made huge. */
  void abandon() {
    ByteBuf out = writing.open();
    writing.open = null;
    if (frameStart > 0) {
      writing.add(allocator.ioBuffer(frameStart).writeBytes(out, 0, frameStart));
    }
    out.release();
  }

  /** Queues the frame that was begun. If this throws, the caller abandons it. */
  void end() {
    ByteBuf out = writing.open();
    int length = out.writerIndex() - frameStart - Integer.BYTES;
    if (length > Frames.MAX_MESSAGE_BYTES) {
      throw new LimitExceededException(
          "a message of %d bytes is over the limit of %d bytes"
              .formatted(length, Frames.MAX_MESSAGE_BYTES));
    }
    if (length > Frames.MAX_FRAME_BYTES) {
      if (isFull(true) || shared.free() <= 0) {
        throw new OverloadedException("too much is waiting to be sent to take a long message");
      }
      ByteBuf message = out.retainedSlice(frameStart + Integer.BYTES, length);
      abandon();
      addInParts(message);
    } else {
      out.setInt(frameStart, length);
      if (out.writerIndex() >= Frames.MAX_FRAME_BYTES / 2) {
        writing.seal();
      }
    }
  }

  /** Parts use the bulk lane alone, so the receiver assembles one message at a time. */
  private void addInParts(ByteBuf message) {
    bulk.seal();
    while (message.isReadable()) {
      int size = Math.min(message.readableBytes(), Frames.MAX_FRAME_BYTES - 1);
      ByteBuf part = allocator.ioBuffer(Integer.BYTES + 1 + size).writeInt(1 + size);
      part.writeByte(size == message.readableBytes() ? Frames.LAST_PART : Frames.PART);
      bulk.add(part.writeBytes(message, size));
    }
    message.release();
  }

  void drainTo(Sockets.Socket socket) {
    while (socket.isWritable() && !isEmpty()) {
      socket.write((control.isEmpty() ? bulk : control).take());
    }
  }

  void discard() {
    control.discard();
    bulk.discard();
  }
}
