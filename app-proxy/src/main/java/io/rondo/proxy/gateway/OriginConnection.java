package io.rondo.proxy.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Silence;
import io.rondo.proxy.http.Tunnel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 to an origin, one exchange at a time. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class OriginConnection extends ChannelInboundHandlerAdapter {
  private static final int IDLE_TICKS = Silence.PATIENCE / 2;
  private static final int SILENT_TICKS = 2 * Silence.PATIENCE;
  private static final int MAX_INTERIM_HEADS = 8;

  private final Channel socket;
  private final Origins pool;
  private final Origins.Key key;
  private final Silence silence = new Silence();
  private final Decoder decoder = new Decoder();
  private @Nullable Call call;

  private OriginConnection(Channel socket, Origins pool, Origins.Key key) {
    this.socket = socket;
    this.pool = pool;
    this.key = key;
  }

  static OriginConnection on(Channel socket, Origins pool, Origins.Key key, Duration patience) {
    OriginConnection connection = new OriginConnection(socket, pool, key);
    socket.pipeline().addLast(new HttpRequestEncoder(), connection.decoder, connection);
    connection.silence.watch(socket, patience, connection::onSilence);
    return connection;
  }

  /** Sends a request. If the origin hangs up before it says anything, {@code retry} takes over. */
  End send(Request request, Caller caller, @Nullable Runnable retry) {
    HttpHeaders headers =
        Fields.empty().add("Host", request.target().authority()).add(request.headers());
    if (request.kind() == Request.Kind.UPGRADE) {
      Fields.addUpgrade(headers);
    } else if (request.kind() == Request.Kind.BODY && Fields.length(headers) < 0) {
      headers.set("Transfer-Encoding", HttpHeaderValues.CHUNKED);
    }
    Call started = new Call(request, caller, retry);
    call = started;
    write(
        new DefaultHttpRequest(
            HttpVersion.HTTP_1_1, request.method(), request.target().path(), headers));
    if (request.kind() != Request.Kind.BODY) {
      started.end();
    }
    return started;
  }

  private void write(HttpObject part) {
    silence.interrupt();
    socket.writeAndFlush(part, socket.voidPromise());
  }

  private void onSilence(int ticks) {
    if (socket.pipeline().context(this) != null
        && ticks > (call == null ? IDLE_TICKS : SILENT_TICKS)) {
      fail(504, "has been silent for too long");
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Call current = call;
    if (current == null || !(message instanceof HttpObject part)) {
      ReferenceCountUtil.release(message);
      fail(502, "sent what was not asked for");
    } else if (part.decoderResult().isFailure()) {
      ReferenceCountUtil.release(message);
      fail(502, "sent a malformed response: " + part.decoderResult().cause().getMessage());
    } else if (part instanceof HttpResponse head) {
      current.onHead(head);
    } else {
      silence.interrupt();
      current.onContent((HttpContent) part);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (call != null && socket.isWritable()) {
      call.caller.resume();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    onBroken();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    onBroken();
  }

  private void onBroken() {
    Call broken = call;
    if (broken != null && broken.retry != null && broken.heads == 0) {
      hangUp();
      broken.retry.run();
    } else {
      fail(502, "hung up before its response was whole");
    }
  }

  private void fail(int status, String problem) {
    Call failed = call;
    hangUp();
    if (failed != null) {
      failed.caller.abort(new Refusal(status, failed.request.target().authority() + " " + problem));
    }
  }

  void hangUp() {
    call = null;
    pool.forget(key, this);
    socket.close();
  }

  /** Bytes beyond a response must never be taken for the start of the next, which is another's. */
  private final class Decoder extends HttpResponseDecoder {
    Decoder() {
      super(Fields.limits());
    }

    boolean hasLeftovers() {
      return actualReadableBytes() > 0;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
      if (call == null) {
        ReferenceCountUtil.release(bytes);
        hangUp();
      } else {
        super.channelRead(context, bytes);
      }
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage head) {
      return (call != null && call.request.method().equals(HttpMethod.HEAD))
          || super.isContentAlwaysEmpty(head);
    }
  }

  /** The origin's end of one exchange. */
  private final class Call implements End {
    final Request request;
    final Caller caller;
    final @Nullable Runnable retry;
    int heads;
    private @Nullable Tunnel tunnel;
    private boolean answered;
    private boolean sentAll;
    private boolean reusable;

    Call(Request request, Caller caller, @Nullable Runnable retry) {
      this.request = request;
      this.caller = caller;
      this.retry = retry;
    }

    void onHead(HttpResponse head) {
      Response response = new Response(head.status(), head.headers(), false);
      boolean switched = request.isSwitchedBy(response);
      if (++heads > MAX_INTERIM_HEADS
          || response.code() < 100
          || response.code() > 999
          || (response.code() == 101 && !switched)
          || !Fields.isPlainlyFramed(head)) {
        fail(502, "sent a response whose status or framing is ambiguous");
        return;
      }
      silence.interrupt();
      reusable = HttpUtil.isKeepAlive(head) && !request.isTunnel();
      answered = !response.isInterim();
      Fields.stripHopByHop(head.headers());
      if (switched) {
        tunnel = new Tunnel(socket, caller);
        call = null;
      }
      caller.head(response);
      if (tunnel != null) {
        socket
            .pipeline()
            .replace(OriginConnection.this, null, tunnel)
            .remove(decoder)
            .remove(HttpRequestEncoder.class);
      }
    }

    void onContent(HttpContent content) {
      boolean last = answered && content instanceof LastHttpContent;
      if (last
          && reusable
          && sentAll
          && !decoder.hasLeftovers()
          && socket.isActive()
          && socket.isWritable()
          && pool.keep(key, OriginConnection.this)) {
        call = null;
        socket.config().setAutoRead(true);
      } else if (last) {
        hangUp();
      }
      if (content.content().isReadable()) {
        caller.data(content.content());
      } else {
        content.release();
      }
      if (last) {
        caller.end();
      } else {
        resume();
      }
    }

    private boolean isCurrent() {
      return equals(call);
    }

    @Override
    public void data(ByteBuf bytes) {
      if (tunnel != null) {
        tunnel.data(bytes);
      } else if (isCurrent() && !sentAll) {
        write(new DefaultHttpContent(bytes));
      } else {
        bytes.release();
      }
    }

    @Override
    public void end() {
      if (tunnel != null) {
        tunnel.end();
      } else if (isCurrent() && !sentAll) {
        sentAll = true;
        write(LastHttpContent.EMPTY_LAST_CONTENT);
      }
    }

    @Override
    public void abort(Refusal why) {
      if (tunnel != null) {
        tunnel.abort(why);
      } else if (isCurrent()) {
        hangUp();
      }
    }

    @Override
    public boolean isFull() {
      return (tunnel != null || isCurrent()) && !socket.isWritable();
    }

    @Override
    public void resume() {
      if (tunnel != null || isCurrent()) {
        socket.config().setAutoRead(!caller.isFull());
      }
    }
  }
}
