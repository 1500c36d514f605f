package io.rondo.proxy.circuit;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.AbstractChannel;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.rondo.core.ByteStream;
import io.rondo.proxy.http.Reactor;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyConnectedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream between two nodes as a Netty channel, so that layers of TLS can be stacked on it. */
final class StreamChannel extends AbstractChannel {
  private static final ChannelMetadata METADATA = new ChannelMetadata(false);
  private static final SocketAddress NOWHERE = InetSocketAddress.createUnresolved("circuit", 0);
  private static final int BATCH_BYTES = 240 << 10;
  private static final int COST_OF_A_WRITE = 128;

  /** What the node goes on taking for a stream that is not read. */
  private static final int WINDOW_BYTES = 1280 << 10;

  private final ByteStream stream;
  private final Budget.Account account;
  private final ChannelConfig config = new DefaultChannelConfig(this);
  private Throttle.@Nullable Paced paced;
  private int batchBytes = BATCH_BYTES;
  private int unconfirmed;
  private int unwatched;
  private int largestRead;
  private long counted;
  private boolean reading;
  private volatile boolean open = true;

  private StreamChannel(ByteStream stream, Budget.Account account) {
    super(null);
    this.account = account;
    this.stream = stream;
    config.setWriteBufferWaterMark(new WriteBufferWaterMark(BATCH_BYTES, 2 * BATCH_BYTES));
  }

  /** Wraps a stream, on the reactor's thread. Nothing is read before this turn of it ends. */
  static Channel on(Reactor reactor, ByteStream stream) {
    return on(reactor, stream, Budget.unlimited());
  }

  /** As that, with what the stream holds counted against {@code account}, which may close it. */
  static Channel on(Reactor reactor, ByteStream stream, Budget.Account account) {
    StreamChannel channel = new StreamChannel(stream, account);
    var unused = reactor.loop().register(channel);
    reactor.adopt(channel);
    account.onClose(() -> channel.unsafe().close(channel.unsafe().voidPromise()));
    return channel;
  }

  /** Slows the channel, and has it queue less, as an answer waits for all that is before it. */
  void pace(Function<ByteStream, Throttle.Paced> throttle, int bytesABatch) {
    paced = throttle.apply(stream);
    batchBytes = Math.min(BATCH_BYTES, bytesABatch);
    config.setWriteBufferWaterMark(new WriteBufferWaterMark(batchBytes, 2 * batchBytes));
  }

  private void count() {
    ChannelOutboundBuffer unsent = unsafe().outboundBuffer();
    long held = 0;
    if (open && unsent != null) {
      held =
          unconfirmed + unsent.totalPendingWriteBytes() + (config.isAutoRead() ? 0 : WINDOW_BYTES);
      // A decoder that waits for the rest of a record keeps all of the buffer that it came in.
      held += pipeline().get(ByteToMessageDecoder.class) == null ? 0 : 2L * largestRead;
    }
    held += open && paced != null ? paced.heldBytes() : 0;
    long more = held - counted;
    counted = held;
    account.charge(more);
  }

  @Override
  protected void doBeginRead() {
    if (!reading) {
      reading = true;
      var unused =
          (paced == null ? stream.read() : paced.read())
              .whenCompleteAsync(
                  (bytes, failure) -> onRead(failure == null ? bytes : Optional.empty()),
                  eventLoop());
    }
  }

  private void onRead(Optional<byte[]> bytes) {
    reading = false;
    if (bytes.isEmpty()) {
      unsafe().close(voidPromise());
    } else if (open) {
      if (config.isAutoRead()) {
        doBeginRead(); // The node gathers the next batch while this one is worked on.
      }
      largestRead = Math.max(largestRead, bytes.get().length);
      pipeline().fireChannelRead(Unpooled.wrappedBuffer(bytes.get())).fireChannelReadComplete();
      count();
    }
  }

  @Override
  protected void doWrite(ChannelOutboundBuffer unsent) throws Exception {
    while (open && !unsent.isEmpty() && unconfirmed < 2 * batchBytes) {
      List<ByteBuf> parts = new ArrayList<>();
      int[] size = {0};
      unsent.forEachFlushedMessage(
          message -> {
            parts.add((ByteBuf) message);
            size[0] += ((ByteBuf) message).readableBytes();
            return size[0] < batchBytes;
          });
      byte[] batch = new byte[size[0]];
      int filled = 0;
      for (ByteBuf part : parts) {
        part.getBytes(part.readerIndex(), batch, filled, part.readableBytes());
        filled += part.readableBytes();
      }
      send(batch);
      for (int i = 0; i < Math.max(1, parts.size()); i++) {
        unsent.remove();
      }
    }
    count();
  }

  private void send(byte[] batch) {
    CompletableFuture<Void> written = paced == null ? stream.write(batch) : paced.write(batch);
    unconfirmed += batch.length + COST_OF_A_WRITE;
    unwatched += batch.length + COST_OF_A_WRITE;
    // Writes complete in order and a break shows in the read, so few are worth a wake-up.
    if (unwatched < batchBytes / 2) {
      return;
    }
    int covered = unwatched;
    unwatched = 0;
    var unused =
        written.whenCompleteAsync(
            (sent, failure) -> {
              unconfirmed -= covered;
              if (failure == null) {
                unsafe().flush();
                count();
              } else {
                unsafe().close(voidPromise());
              }
            },
            eventLoop());
  }

  @Override
  protected void doClose() {
    open = false;
    stream.reset("the circuit is closed");
    count();
  }

  @Override
  protected AbstractUnsafe newUnsafe() {
    return new AbstractUnsafe() {
      @Override
      public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        promise.tryFailure(new AlreadyConnectedException());
      }
    };
  }

  @Override
  protected void doRegister(ChannelPromise promise) {
    promise.trySuccess();
  }

  @Override
  protected void doBind(SocketAddress local) {
    throw new AlreadyConnectedException();
  }

  @Override
  protected void doDisconnect() {
    doClose();
  }

  @Override
  protected boolean isCompatible(EventLoop loop) {
    return true;
  }

  @Override
  protected SocketAddress localAddress0() {
    return NOWHERE;
  }

  @Override
  protected SocketAddress remoteAddress0() {
    return NOWHERE;
  }

  @Override
  public ChannelConfig config() {
    return config;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public boolean isActive() {
    return open;
  }

  @Override
  public ChannelMetadata metadata() {
    return METADATA;
  }
}
