package io.rondo.core.overlay;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.error.HandlerException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Offload;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Rpc;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The user's requests and their handlers. A request is sent again only if it is known not to have
 * reached a handler, so it runs at most once.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
public final class Requests {
  private static final Logger log = LoggerFactory.getLogger(Requests.class);
  private static final int MAX_IN_HAND = 1024;
  private static final long MAX_BYTES_IN_HAND = 256 << 20;
  private static final int MAX_FAILURE_CHARS = 1000;

  /** Answers one kind of request, off the loop. */
  public interface Handler {
    /** Returns the encoded reply. */
    byte[] handle(NodeId from, byte[] request) throws Exception;
  }

  /**
   * @param ring the ring on which the receiver must own {@code position}, or null if it need not
   */
  private record Ask(String protocol, @Nullable String ring, long position, byte[] body) {}

  private record Answer(byte verdict, byte[] body) {}

  private static final byte ANSWERED = 0;
  private static final byte THREW = 1;
  private static final byte NOT_OWNER = 2;

  private static final Rpc<Ask, Answer> ASK =
      Rpc.bulk("overlay/request/1", new AskCodec(), new AnswerCodec());

  private final Links links;
  private final Loop loop;
  private final Offload offload;
  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
  private final Map<String, Owners> rings = new HashMap<>();
  private int inHand;
  private long bytesInHand;

  /** Creates the requests of a member or a client. */
  public Requests(Links links, Offload offload) {
    this.links = links;
    this.loop = links.direct.loop();
    this.offload = offload;
    links.serve(transport -> transport.serve(ASK, this::onAsk));
  }

  /** Answers as the owner of positions on {@code ring}, until the result is run. */
  @CanIgnoreReturnValue
  public Runnable answerFor(Owners ring) {
    rings.put(ring.name, ring);
    return () -> rings.remove(ring.name, ring);
  }

  /** Registers a handler, and returns what removes it. Any thread may call it. */
  public Runnable handle(String protocol, Handler handler) {
    checkState(
        handlers.putIfAbsent(protocol, handler) == null, "'%s' already has a handler", protocol);
    return () -> handlers.remove(protocol, handler);
  }

  /** Asks one node. */
  public CompletableFuture<byte[]> ask(NodeId to, String protocol, byte[] body, Duration timeout) {
    return new Call(new Ask(protocol, null, 0, body), timeout, () -> links.to(to), () -> {})
        .start();
  }

  /** Asks whoever owns {@code position}. */
  public CompletableFuture<byte[]> askOwner(
      Owners ring, long position, String protocol, byte[] body, Duration timeout) {
    return new Call(
            new Ask(protocol, ring.name, position, body),
            timeout,
            () -> ring.reach(position, links),
            () -> ring.forget(position))
        .start();
  }

  private final class Call {
    private final Ask ask;
    private final Rpc<Ask, Answer> rpc;
    private final Supplier<CompletableFuture<Link>> route;
    private final Runnable forgetRoute;
    private final Retries<byte[]> retries;

    Call(Ask ask, Duration timeout, Supplier<CompletableFuture<Link>> route, Runnable forgetRoute) {
      this.ask = ask;
      this.route = route;
      this.forgetRoute = forgetRoute;
      rpc = ASK.withTimeout(timeout.plusSeconds(1));
      retries = new Retries<>(loop, timeout, ask.protocol());
    }

    CompletableFuture<byte[]> start() {
      send();
      return retries.result;
    }

    private void onAnswer(Link link, Answer answer) {
      if (answer.verdict() == ANSWERED) {
        retries.succeed(answer.body());
      } else if (answer.verdict() == NOT_OWNER) {
        forgetRoute.run();
        retries.retry(new UnavailableException("no member owns the key at present"), this::send);
      } else {
        retries.fail(
            new HandlerException(
                "the handler of '%s' on %s threw %s"
                    .formatted(
                        ask.protocol(),
                        link.peer().id().abbreviated(),
                        new String(answer.body(), UTF_8))));
      }
    }

    private void send() {
      retries.over(
          route, link -> link.call(rpc, ask, answer -> onAnswer(link, answer), this::onFailure));
    }

    private void onFailure(RondoException failure) {
      forgetRoute.run();
      retries.fail(failure);
    }
  }

  private CompletableFuture<Answer> onAsk(Peer from, Ask ask) {
    if (ask.ring() != null) {
      Owners ring = rings.get(ask.ring());
      if (ring == null || !ring.isMine(ask.position())) {
        return completedFuture(new Answer(NOT_OWNER, new byte[0]));
      }
    }
    Handler handler = handlers.get(ask.protocol());
    if (handler == null) {
      throw links.direct.notServed("'" + ask.protocol() + "'");
    }
    if (inHand >= MAX_IN_HAND || bytesInHand >= MAX_BYTES_IN_HAND) {
      throw new OverloadedException(links.direct.self() + " has too many requests in hand");
    }
    inHand++;
    bytesInHand += ask.body().length;
    return offload
        .run(() -> run(handler, from.id(), ask))
        .whenComplete(
            (answer, failure) -> {
              inHand--;
              bytesInHand -= ask.body().length;
            });
  }

  private static Answer run(Handler handler, NodeId from, Ask ask) {
    try {
      return new Answer(ANSWERED, handler.handle(from, ask.body()));
    } catch (Exception | Error e) {
      log.debug("The handler of {} threw", ask.protocol(), e);
      String text = e.toString();
      return new Answer(
          THREW, text.substring(0, Math.min(text.length(), MAX_FAILURE_CHARS)).getBytes(UTF_8));
    }
  }

  private static final class AskCodec implements Codec<Ask> {
    @Override
    public void write(Ask ask, ByteBuf out) {
      writeName(ask.protocol(), out);
      out.writeBoolean(ask.ring() != null);
      if (ask.ring() != null) {
        writeName(ask.ring(), out);
      }
      out.writeLong(ask.position()).writeBytes(ask.body());
    }

    @Override
    public Ask read(ByteBuf in) {
      return new Ask(
          readName(in),
          in.readBoolean() ? readName(in) : null,
          in.readLong(),
          ByteBufUtil.getBytes(in));
    }

    private static void writeName(String name, ByteBuf out) {
      out.writeByte(ByteBufUtil.utf8Bytes(name)).writeCharSequence(name, UTF_8);
    }

    private static String readName(ByteBuf in) {
      return in.readCharSequence(in.readUnsignedByte(), UTF_8).toString();
    }
  }

  private static final class AnswerCodec implements Codec<Answer> {
    @Override
    public void write(Answer answer, ByteBuf out) {
      out.writeByte(answer.verdict()).writeBytes(answer.body());
    }

    @Override
    public Answer read(ByteBuf in) {
      return new Answer(in.readByte(), ByteBufUtil.getBytes(in));
    }
  }
}
