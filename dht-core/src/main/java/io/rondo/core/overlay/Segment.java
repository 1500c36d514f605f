package io.rondo.core.overlay;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Rpc;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/**
 * One step of a stream. None depends on the order of arrival, as two nodes that dial each other at
 * once change connections in mid-flight.
 *
 * @param stream the receiver's number for the stream
 * @param number the place of data in its direction, or the credit given so far
 * @param bytes data, where none marks the end; or the reason for a reset
 */
record Segment(long stream, Kind kind, long number, ByteBuffer bytes) {
  /** The most data in one, which leaves it within a frame. */
  static final int MAX_BYTES = 120 << 10;

  /** What keeping one costs besides its data, so that a window bounds tiny ones too. */
  static final int OVERHEAD = 128;

  static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  enum Kind {
    DATA,
    CREDIT,
    /** The sender of this reads no more. */
    STOP,
    RESET
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  private static final Codec<Segment> CODEC =
      new Codec<>() {
        @Override
        public void write(Segment segment, ByteBuf out) {
          out.writeLong(segment.stream)
              .writeByte(KINDS.indexOf(segment.kind))
              .writeLong(segment.number)
              .writeBytes(segment.bytes.duplicate());
        }

        @Override
        public Segment read(ByteBuf in) {
          return new Segment(
              in.readLong(),
              KINDS.get(in.readByte()),
              in.readLong(),
              ByteBuffer.wrap(ByteBufUtil.getBytes(in)));
        }
      };

  /** Data queues behind other data, which a slow line takes long over. {@link Trunk} paces it. */
  static final Rpc<Segment, Boolean> DATA =
      Rpc.paced("stream/data/1", CODEC, Codec.BOOLEAN).withTimeout(Duration.ofMinutes(10));

  static final Rpc<Segment, Boolean> SIGNAL = Rpc.control("stream/signal/1", CODEC, Codec.BOOLEAN);

  static int costOf(ByteBuffer bytes) {
    return OVERHEAD + bytes.remaining();
  }
}
