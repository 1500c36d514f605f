package io.rondo.proxy.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;

/** A socket as one end of an exchange of raw bytes, of which either direction may end first. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
public final class Tunnel extends ChannelInboundHandlerAdapter implements End {
  private static final Duration IDLE = Duration.ofMinutes(10);

  private final DuplexChannel socket;
  private final End far;
  private final Silence silence = new Silence();
  private boolean readAll;
  private boolean wroteAll;

  /** Joins {@code socket} to {@code far}, once it is put last in the socket's pipeline. */
  public Tunnel(Channel socket, End far) {
    this.socket = (DuplexChannel) socket;
    this.far = far;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    socket.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    socket.config().setAutoRead(true);
    silence.watch(
        socket,
        IDLE,
        ticks -> {
          if (ticks > Silence.PATIENCE && !context.isRemoved()) {
            Reactor.reset(socket);
          }
        });
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    pass(message);
  }

  /** Passes on what was read from the socket. */
  public void pass(Object message) {
    if (message instanceof ByteBuf bytes) {
      silence.interrupt();
      far.data(bytes);
      resume();
    } else {
      ReferenceCountUtil.release(message); // The last word of the decoder that was here before.
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent && !readAll) {
      readAll = true;
      far.end();
      closeIfDone();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (socket.isWritable()) {
      far.resume();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (!readAll || !wroteAll) {
      far.abort(Refusal.abandoned());
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Reactor.reset(socket);
  }

  @Override
  public void data(ByteBuf bytes) {
    silence.interrupt();
    socket.writeAndFlush(bytes, socket.voidPromise());
  }

  @Override
  public void end() {
    socket
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            written -> {
              wroteAll = written.isSuccess();
              socket.shutdownOutput();
              closeIfDone();
            });
  }

  private void closeIfDone() {
    if (readAll && wroteAll) {
      socket.close();
    }
  }

  @Override
  public void abort(Refusal why) {
    Reactor.reset(socket);
  }

  @Override
  public boolean isFull() {
    return !socket.isWritable();
  }

  @Override
  public void resume() {
    socket.config().setAutoRead(!far.isFull());
  }
}
