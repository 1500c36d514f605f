package io.rondo.proxy.local;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.ReferenceCountUtil;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.http.Silence;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.http.Tunnel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A browser's connection to the local end. Pipelined requests wait their turn. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
public final class HttpConnection extends ChannelInboundHandlerAdapter {
  private static final int HEAD_TICKS = Silence.PATIENCE / 3;
  private static final int IDLE_TICKS = 4 * Silence.PATIENCE;
  private static final Duration LINGER = Duration.ofSeconds(2);

  final Channel socket;
  final Silence silence = new Silence();

  private final Service service;
  private final Pages pages;
  private final @Nullable Target site;
  private final Deque<Object> backlog = new ArrayDeque<>();
  private @Nullable Exchange exchange;
  private boolean headBegun = true;
  private boolean advancing;
  private boolean closing;

  private HttpConnection(Channel socket, Service service, Pages pages, @Nullable Target site) {
    this.site = site;
    this.socket = socket;
    this.service = service;
    this.pages = pages;
  }

  /** Serves a socket that was just accepted, or one that was a tunnel to {@code site}. */
  public static void serve(
      Channel socket, Service service, Pages pages, Duration patience, @Nullable Target site) {
    HttpConnection connection = new HttpConnection(socket, service, pages, site);
    socket
        .pipeline()
        .addLast(new RequestDecoder(connection::onBytes), new HttpResponseEncoder(), connection);
    connection.silence.watch(socket, patience, connection::onSilence);
  }

  /** Only a head's first bytes count as a sign of life, so it cannot be dripped for ever. */
  private void onBytes() {
    if (exchange == null && !headBegun) {
      headBegun = true;
      silence.interrupt();
    }
  }

  private void onSilence(int ticks) {
    if (closing) {
      if (ticks > 2 * Silence.PATIENCE && socket.pipeline().context(this) != null) {
        Reactor.reset(socket);
      }
    } else if (exchange != null) {
      exchange.onSilence(ticks);
    } else if (headBegun && ticks > HEAD_TICKS) {
      refuse(new Refusal(408, "the head of the request took too long"));
    } else if (ticks > IDLE_TICKS) {
      socket.close();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (closing) {
      ReferenceCountUtil.release(message);
      return;
    }
    backlog.add(message);
    if (message instanceof HttpRequest head && RequestDecoder.leadsToTunnel(head)) {
      socket.pipeline().remove(RequestDecoder.class);
    }
    advance();
  }

  /** Takes from the backlog all that can be dealt with, and reads on only if that is all. */
  void advance() {
    if (advancing || closing) {
      return;
    }
    advancing = true;
    while (!closing && !backlog.isEmpty() && take(backlog.element())) {
      ReferenceCountUtil.release(backlog.poll());
    }
    advancing = false;
    if (!closing) {
      socket.config().setAutoRead(backlog.isEmpty() && (exchange == null || !exchange.isHeldUp()));
    }
  }

  private boolean take(Object message) {
    if (!(message instanceof HttpObject part)) {
      return false;
    }
    if (part instanceof HttpRequest head) {
      if (exchange != null || !socket.isWritable()) {
        return false;
      }
      begin(head);
    } else if (exchange != null) {
      exchange.onContent((HttpContent) part);
    }
    return true;
  }

  private void begin(HttpRequest head) {
    headBegun = false;
    silence.interrupt();
    Exchange begun;
    try {
      if (head.decoderResult().isFailure()) {
        throw RequestDecoder.refusalOf(head.decoderResult());
      }
      if (site != null && head.uri().startsWith("/")) {
        // A client that resolved the name itself opened its tunnel to an address.
        String named = head.headers().get("Host");
        String host = named == null ? site.host() : Target.ofUrl("http://" + named).host();
        head.setUri("http://" + new Target(host, site.port(), "").authority() + head.uri());
      } else if (head.uri().startsWith("/")) {
        finishWith(
            pages.at(
                head.uri(), head.headers().get("Host"), (InetSocketAddress) socket.localAddress()));
        return;
      }
      begun = new Exchange(this, head);
    } catch (Refusal why) {
      refuse(why);
      return;
    }
    exchange = begun;
    begun.start(service);
  }

  void write(HttpObject part) {
    silence.interrupt();
    socket.writeAndFlush(part, socket.voidPromise());
  }

  /** Ends the exchange, whose response has been written. */
  void next(boolean keepAlive) {
    exchange = null;
    if (keepAlive) {
      advance();
    } else {
      close();
    }
  }

  void refuse(Refusal why) {
    finishWith(Pages.of(why));
  }

  private void finishWith(FullHttpResponse page) {
    write(page);
    next(false);
  }

  /** Closing with unread bytes would reset the connection, and might destroy the response. */
  private void close() {
    dropBacklog();
    socket.config().setAutoRead(true);
    socket
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            written -> {
              ((DuplexChannel) socket).shutdownOutput();
              socket.eventLoop().schedule(() -> socket.close(), LINGER.toMillis(), MILLISECONDS);
            });
  }

  private void dropBacklog() {
    closing = true;
    while (!backlog.isEmpty()) {
      ReferenceCountUtil.release(backlog.remove());
    }
  }

  /** Hands the socket over to a tunnel, with what has been read ahead. */
  Tunnel becomeTunnel(End far) {
    Tunnel tunnel = new Tunnel(socket, far);
    closing = true;
    socket.pipeline().remove(HttpResponseEncoder.class);
    socket.pipeline().replace(this, null, tunnel);
    while (!backlog.isEmpty()) {
      tunnel.pass(backlog.remove());
    }
    return tunnel;
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (socket.isWritable()) {
      silence.interrupt();
      // This may be the middle of a write.
      socket
          .eventLoop()
          .execute(
              () -> {
                if (exchange != null) {
                  exchange.onWritable();
                }
                advance();
              });
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    dropBacklog();
    if (exchange != null) {
      exchange.giveUp(Refusal.abandoned());
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Reactor.reset(socket);
  }
}
