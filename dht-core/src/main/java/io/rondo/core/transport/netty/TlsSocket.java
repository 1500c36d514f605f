package io.rondo.core.transport.netty;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SingleThreadEventLoop;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.internal.Sockets;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The end of a channel's pipeline: nothing passes it until the handshake has admitted the peer. */
final class TlsSocket extends ChannelInboundHandlerAdapter implements Sockets.Socket {
  private static final Logger log = LoggerFactory.getLogger(TlsSocket.class);

  /** What one TLS record holds. More than that gains nothing by waiting. */
  private static final int RECORD_BYTES = 16 << 10;

  final CompletableFuture<Sockets.Socket> admitted = new CompletableFuture<>();

  private final Channel channel;
  private final SslHandler tls;
  private final Runnable flush = this::flush;
  private int unflushedBytes;
  private @Nullable NodeId remoteId;
  private Sockets.@Nullable Receiver receiver;

  TlsSocket(Channel channel, SslHandler tls) {
    this.channel = channel;
    this.tls = tls;
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event)
      throws SSLPeerUnverifiedException {
    if (event instanceof SslHandshakeCompletionEvent handshake) {
      if (handshake.isSuccess()) {
        remoteId = NodeId.of(tls.engine().getSession().getPeerCertificates()[0].getPublicKey());
        admitted.complete(this);
      } else {
        exceptionCaught(context, handshake.cause());
      }
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (receiver == null) {
      bytes.release();
    } else {
      receiver.onBytes(bytes);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    Sockets.Receiver waiting = receiver;
    if (waiting != null && channel.isWritable()) {
      context.executor().execute(waiting::onWritable); // This may be the middle of a write.
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (receiver != null) {
      receiver.onClosed();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException || cause.getCause() instanceof IOException) {
      log.debug("Closing the connection with {}: {}", channel.remoteAddress(), cause.toString());
    } else {
      log.error("Closing the connection with {}", channel.remoteAddress(), cause);
    }
    admitted.completeExceptionally(cause);
    var unused = channel.close(); // Unlike close(), this lets the receiver hear of it.
  }

  @Override
  public NodeId remoteId() {
    return requireNonNull(remoteId);
  }

  @Override
  public void start(Sockets.Receiver receiver) {
    this.receiver = receiver;
  }

  /**
   * A packet costs far more than its bytes, and one turn of the loop often has a request, a reply
   * and a log entry for the same peer, each from another task. So small writes wait for the turn's
   * end.
   */
  @Override
  public void write(ByteBuf bytes) {
    boolean first = unflushedBytes == 0;
    unflushedBytes += bytes.readableBytes();
    var unused = channel.write(bytes, channel.voidPromise());
    // The channel of a relayed stream has no loop, and the socket that carries it does the waiting.
    if (unflushedBytes >= RECORD_BYTES
        || !(channel.eventLoop() instanceof SingleThreadEventLoop loop)
        || loop.isShuttingDown()) {
      flush();
    } else if (first) {
      loop.executeAfterEventLoopIteration(flush);
    }
  }

  private void flush() {
    if (unflushedBytes > 0) {
      unflushedBytes = 0;
      channel.flush();
    }
  }

  @Override
  public boolean isWritable() {
    return channel.isWritable();
  }

  @Override
  public void close() {
    receiver = null;
    flush();
    // TLS would wait to say goodbye to a peer that is not reading, so close beneath it.
    ChannelHandlerContext beneath = channel.isWritable() ? null : channel.pipeline().context(tls);
    var unused = beneath == null ? channel.close() : beneath.close();
  }
}
