package io.rondo.core.transport.internal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.function.Consumer;

/** Cuts a connection's bytes into frames and joins parts, holding no more than has arrived. */
final class Inbox {
  /** What all of a node's inboxes may hold of messages in parts. */
  static final long SHARED_BYTES = 64 << 20;

  /** A frame's kind and the number of its call. */
  private static final int HEAD_BYTES = 1 + Integer.BYTES;

  private final ByteBufAllocator allocator;
  private final Budget shared;
  private final Consumer<ByteBuf> handler;
  private final Consumer<ByteBuf> onSkipped;
  private ByteBuf unread = Unpooled.EMPTY_BUFFER;
  private ByteBuf parts = Unpooled.EMPTY_BUFFER;
  private int messageBytes;
  private boolean skipping;
  private boolean discarded;

  /**
   * The handler gets each frame's kind and body, valid until it returns. Of a message for which
   * there was no room, {@code onSkipped} gets the head.
   */
  Inbox(
      ByteBufAllocator allocator,
      Budget shared,
      Consumer<ByteBuf> handler,
      Consumer<ByteBuf> onSkipped) {
    this.allocator = allocator;
    this.shared = shared;
    this.handler = handler;
    this.onSkipped = onSkipped;
  }

  void add(ByteBuf bytes) {
    ByteBuf in = append(unread, bytes);
    unread = Unpooled.EMPTY_BUFFER;
    try {
      while (!discarded && in.readableBytes() >= Integer.BYTES) {
        int length = in.getInt(in.readerIndex());
        if (length < 1 || length > Frames.MAX_FRAME_BYTES) {
          throw new MalformedFrameException("frame length " + length);
        }
        if (in.readableBytes() < Integer.BYTES + length) {
          break;
        }
        onFrame(in.skipBytes(Integer.BYTES).readSlice(length));
      }
      if (!discarded && in.isReadable()) {
        unread = in.discardSomeReadBytes().retain();
      }
    } finally {
      in.release();
    }
  }

  private void onFrame(ByteBuf frame) {
    byte kind = frame.getByte(0);
    if (kind != Frames.PART && kind != Frames.LAST_PART) {
      handler.accept(frame);
      return;
    }
    if (!frame.skipBytes(1).isReadable()) {
      throw new MalformedFrameException("an empty part");
    }
    messageBytes += frame.readableBytes();
    if (messageBytes > Frames.MAX_MESSAGE_BYTES) {
      throw new MalformedFrameException("a message of over " + Frames.MAX_MESSAGE_BYTES + " bytes");
    }
    if (!skipping) {
      keep(frame);
    }
    if (kind == Frames.LAST_PART) {
      Consumer<ByteBuf> taker = skipping ? onSkipped : handler;
      messageBytes = 0;
      skipping = false;
      ByteBuf whole = takeParts();
      try {
        taker.accept(whole);
      } finally {
        whole.release();
      }
    }
  }

  /** A new message needs more room than one under way, or in a crowd none would ever end. */
  private void keep(ByteBuf part) {
    boolean first = !parts.isReadable();
    skipping = first ? shared.isHalfUsed() : shared.free() <= 0;
    if (first) {
      parts = allocator.ioBuffer(2 * Frames.MAX_FRAME_BYTES);
    }
    shared.add(part.readableBytes());
    parts.writeBytes(part);
    if (skipping) {
      ByteBuf begun = takeParts();
      int head = Math.min(HEAD_BYTES, begun.readableBytes());
      parts = allocator.ioBuffer(head).writeBytes(begun, head);
      shared.add(head);
      begun.release();
    }
  }

  private ByteBuf takeParts() {
    ByteBuf taken = parts;
    parts = Unpooled.EMPTY_BUFFER;
    shared.add(-taken.readableBytes());
    return taken;
  }

  boolean isMidMessage() {
    return unread.isReadable() || parts.isReadable();
  }

  private ByteBuf append(ByteBuf head, ByteBuf tail) {
    return ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, head, tail);
  }

  void discard() {
    discarded = true;
    unread.release();
    unread = Unpooled.EMPTY_BUFFER;
    takeParts().release();
  }
}
