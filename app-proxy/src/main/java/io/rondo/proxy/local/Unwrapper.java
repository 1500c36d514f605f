package io.rondo.proxy.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.http.Tunnel;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Takes plain HTTP out of a tunnel. A gateway with trustees carries it only as requests, each write
 * with its ticket, so a socket that begins to speak it is served as an HTTP connection instead.
 */
public final class Unwrapper implements End {
  private static final Pattern REQUEST_LINE = Pattern.compile("[A-Z-]+ /");
  private static final int LOOKED_AT_BYTES = 32;

  private final Channel socket;
  private final End far;
  private final Runnable serveHttp;
  private boolean looked;
  private boolean unwrapped;

  private Unwrapper(Channel socket, End far, Runnable serveHttp) {
    this.socket = socket;
    this.far = far;
    this.serveHttp = serveHttp;
  }

  /** Returns the service of one socket, which hands a tunnel's site to {@code serveHttp}. */
  public static Service before(Service next, Channel socket, Consumer<Target> serveHttp) {
    return (request, caller) -> {
      End far = next.open(request, caller);
      return request.kind() == Request.Kind.TUNNEL
          ? new Unwrapper(socket, far, () -> serveHttp.accept(request.target()))
          : far;
    };
  }

  @Override
  public void data(ByteBuf bytes) {
    if (!looked && bytes.isReadable()) {
      looked = true;
      int length = Math.min(LOOKED_AT_BYTES, bytes.readableBytes());
      if (REQUEST_LINE
          .matcher(bytes.toString(bytes.readerIndex(), length, ISO_8859_1))
          .lookingAt()) {
        unwrapped = true;
        far.abort(Refusal.abandoned());
        socket.pipeline().remove(Tunnel.class);
        socket.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
        serveHttp.run();
      }
    }
    if (unwrapped) {
      socket.pipeline().fireChannelRead(bytes).fireChannelReadComplete();
    } else {
      far.data(bytes);
    }
  }

  @Override
  public void end() {
    far.end();
  }

  @Override
  public void abort(Refusal why) {
    far.abort(why);
  }

  @Override
  public boolean isFull() {
    return !unwrapped && far.isFull();
  }

  @Override
  public void resume() {
    far.resume();
  }
}
