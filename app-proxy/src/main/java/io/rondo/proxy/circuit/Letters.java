package io.rondo.proxy.circuit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.rondo.core.Encoding;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.record.Claim;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.Wire;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What is said while a circuit is built, in turns. Each letter is {@code length:4} and CBOR. */
final class Letters {
  private static final int MAX_BYTES = 128 << 10;

  /** From a relay to the next hop, outside that hop's layer. */
  record Handover(List<Stamp> trail) {}

  /** From a relay to the requester: where the walk may go on. */
  record Links(List<NodeId> links) {}

  /**
   * From the requester to its last relay so far.
   *
   * @param charter the trustees to record for, or none
   * @param seal what the records are bound to, or empty without trustees
   * @param claim for the first relay alone, where there are trustees
   */
  record Extend(NodeId next, Role role, List<Charter> charter, String seal, List<Claim> claim) {}

  /** A hop's first word on any stream, and a relay's answer to {@link Extend}. */
  record Verdict(int status, String problem) {
    static final Verdict FINE = new Verdict(200, "");
  }

  /**
   * From a first relay to the requester, whenever they change.
   *
   * @param offers those of the gateways, and of relays that are gateways though not on that ring
   */
  record Lists(List<NodeId> relays, List<NodeId> gateways, List<Listed> offers) {}

  /** A node with its {@link SignedOffer}, which is empty if it is as in the last letter. */
  record Listed(NodeId id, String offer) {}

  /** From the last hop to the requester: what tickets for this circuit are made out to. */
  record Greeting(String nonce) {}

  /** From the requester to the last hop: the secret whose digest its claim signs. */
  record Opening(String secret) {}

  private Letters() {}

  static void send(Channel channel, Object letter) {
    var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(bytesOf(letter)));
  }

  static byte[] bytesOf(Object letter) {
    byte[] bytes = Encoding.encode(letter);
    return Bytes.concat(Ints.toByteArray(bytes.length), bytes);
  }

  /** Reads letters of one type from now on, and closes the channel at a bad one. */
  static <T> void follow(Channel channel, Class<T> type, int maxBytes, Consumer<T> reader) {
    channel
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(maxBytes, 0, Integer.BYTES, 0, Integer.BYTES),
            new SimpleChannelInboundHandler<ByteBuf>() {
              @Override
              protected void channelRead0(ChannelHandlerContext context, ByteBuf letter) {
                reader.accept(Wire.decode(ByteBufUtil.getBytes(letter), type));
              }

              @Override
              public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                var unused = context.close();
              }
            });
  }

  /** Reads one letter. What follows it goes to the handlers that the future's callbacks add. */
  static <T> CompletableFuture<T> expect(Channel channel, Class<T> type) {
    CompletableFuture<T> letter = new CompletableFuture<>();
    if (channel.isActive()) {
      channel.pipeline().addLast(new Reader<>(type, letter));
    } else {
      letter.completeExceptionally(Refusal.lost());
    }
    return letter;
  }

  private static final class Reader<T> extends ByteToMessageDecoder {
    private final Class<T> type;
    private final CompletableFuture<T> letter;

    Reader(Class<T> type, CompletableFuture<T> letter) {
      this.type = type;
      this.letter = letter;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
      if (in.readableBytes() < Integer.BYTES) {
        return;
      }
      int length = in.getInt(in.readerIndex());
      checkArgument(length > 0 && length <= MAX_BYTES, "a letter of %s bytes", length);
      if (in.readableBytes() >= Integer.BYTES + length) {
        byte[] bytes = ByteBufUtil.getBytes(in.skipBytes(Integer.BYTES).readSlice(length));
        letter.complete(Wire.decode(bytes, type));
        context.pipeline().remove(this);
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
      letter.completeExceptionally(Refusal.lost());
      super.channelInactive(context);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      letter.completeExceptionally(Refusal.of(cause, 502));
      var unused = context.channel().close();
    }
  }
}
