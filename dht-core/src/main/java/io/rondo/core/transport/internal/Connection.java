package io.rondo.core.transport.internal;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls in flight between this node and one other, and the judgement that it is alive. */
final class Connection implements Sockets.Receiver {
  private static final Logger log = LoggerFactory.getLogger(Connection.class);

  // Silence is counted in ticks, not read off a clock. If this process is the one that was paused,
  // the whole pause is one tick, and nobody is suspected for it.
  private static final int PING_AFTER_TICKS = 2;
  private static final int DEAD_AFTER_TICKS = 6;
  private static final int DIAL_TICKS = 10;
  private static final int UNWANTED_IDLE_TICKS = 10;
  private static final int UNREAD_TICKS = 60;
  private static final int IDLE_TICKS = 600;
  private static final int MAX_CALLS = 1 << 16;

  private record Call<R>(Rpc<?, R> rpc, Reply<R> reply, long expiryTick) {}

  private final Transport transport;
  private final Pool pool;
  private final Outbox outbox;
  private final Inbox inbox;
  private final Map<Integer, Call<?>> calls = new HashMap<>();
  private final Runnable flush = this::flush;

  /** Completes with the other end's description of itself. */
  final CompletableFuture<Peer> greeted = new CompletableFuture<>();

  /** Where we dialled, or null if the other end did. */
  final @Nullable Address dialled;

  /** Whom we expect there, or null if anyone will do. */
  final @Nullable Peer expected;

  private Sockets.@Nullable Socket socket;
  private @Nullable Peer peer;
  private long peerSession;
  private int nextCall;
  private int serving;
  private long tick;
  private int silentTicks;
  private int idleTicks;
  private int unreadTicks;
  private boolean heardSinceTick;
  private boolean sentSinceTick;
  private boolean flushDue;

  /** Whether the last tick found nothing to wait for. Most connections are so, most of the time. */
  private boolean resting;

  private boolean closed;

  Connection(Transport transport, Pool pool, @Nullable Address dialled, @Nullable Peer expected) {
    this.transport = transport;
    this.pool = pool;
    this.dialled = dialled;
    this.expected = expected;
    outbox = new Outbox(pool.allocator(), pool.outgoing);
    inbox = new Inbox(pool.allocator(), pool.incoming, this::onFrame, this::onSkipped);
    ByteBuf hello = outbox.begin(Frames.HELLO, false);
    hello.writeShort(Frames.VERSION).writeLong(pool.session).writeBytes(transport.self().toBytes());
    outbox.end();
  }

  /** Returns the other end, or null until it has said hello. */
  @Nullable Peer peer() {
    return peer;
  }

  long peerSession() {
    return peerSession;
  }

  void open(Sockets.Socket opened) {
    if (closed) {
      opened.close();
      return;
    }
    socket = opened;
    if (expected != null && !expected.id().equals(opened.remoteId())) {
      lose("the node there is now " + opened.remoteId().abbreviated());
      return;
    }
    opened.start(this);
    flush();
  }

  <Q, R> void call(Rpc<Q, R> rpc, Q request, GuardedReply<R> reply) {
    if (calls.size() >= MAX_CALLS || outbox.isFull(rpc.needsBulkRoom())) {
      reply.fail(new OverloadedException("too much is waiting to be sent to " + this));
      return;
    }
    int id = nextCall++;
    RondoException failure =
        send(
            outbox.begin(Frames.REQUEST, rpc.bulk()).writeInt(id).writeLong(rpc.id()),
            rpc.request(),
            request);
    if (failure == null) {
      calls.put(id, new Call<>(rpc, reply, tick + 1 + rpc.timeout().toMillis() / Pool.TICK_MILLIS));
    } else {
      reply.fail(failure);
    }
  }

  /** Finishes the frame that {@code out} has begun, or returns why it cannot be sent. */
  private <T> @Nullable RondoException send(ByteBuf out, Codec<T> codec, T message) {
    try {
      codec.write(message, out);
      endFrame();
      idleTicks = 0;
      return null;
    } catch (RuntimeException e) {
      outbox.abandon();
      return transport.asRoutine(e);
    }
  }

  private void signal(byte kind) {
    outbox.begin(kind, false);
    endFrame();
  }

  private void endFrame() {
    outbox.end();
    sentSinceTick = true;
    if (!flushDue) {
      flushDue = true;
      transport.loop().execute(flush);
    }
  }

  private void flush() {
    flushDue = false;
    if (socket != null && !closed && socket.isWritable()) {
      unreadTicks = 0;
      outbox.drainTo(socket);
    }
  }

  @Override
  public void onWritable() {
    flush();
  }

  @Override
  public void onBytes(ByteBuf bytes) {
    if (closed) {
      bytes.release();
      return;
    }
    if (peer != null) {
      silentTicks = 0;
      heardSinceTick = true;
    }
    try {
      inbox.add(bytes);
    } catch (MalformedFrameException e) {
      onMalformed(e.getMessage());
    } catch (IndexOutOfBoundsException e) {
      onMalformed("it ends too early");
    }
  }

  private void onMalformed(@Nullable String how) {
    log.warn("Dropping the connection with {}: malformed frame: {}", this, how);
    lose("it sent a malformed frame");
  }

  private void onFrame(ByteBuf frame) {
    byte kind = frame.readByte();
    if (peer == null) {
      onHello(kind, frame);
      return;
    }
    if ((kind == Frames.PING || kind == Frames.REQUEST) && !readsItsAnswers()) {
      return;
    }
    switch (kind) {
      case Frames.PING -> {
        idleTicks = 0;
        signal(Frames.PONG);
      }
      case Frames.PONG -> {}
      case Frames.REQUEST -> onRequest(peer, frame.readInt(), frame.readLong(), frame);
      case Frames.REPLY, Frames.FAILURE -> onOutcome(kind, frame.readInt(), frame);
      default -> throw new MalformedFrameException("frame kind " + kind);
    }
  }

  /** Fails the call that a message belonged to, which is all that is known of it. */
  private void onSkipped(ByteBuf head) {
    byte kind = head.readByte();
    int id = head.readInt();
    RondoException cause =
        new OverloadedException(transport.self() + " is receiving too many long messages at once");
    if (peer == null || (kind != Frames.REQUEST && kind != Frames.REPLY)) {
      throw new MalformedFrameException("frame kind " + kind + " in parts");
    } else if (kind == Frames.REPLY) {
      Optional.ofNullable(calls.remove(id)).ifPresent(call -> call.reply().fail(cause));
    } else if (readsItsAnswers()) {
      sendFailure(id, cause);
    }
  }

  private boolean readsItsAnswers() {
    if (outbox.isFull(false)) {
      lose("it asks without reading the answers");
    }
    return !closed;
  }

  private void onHello(byte kind, ByteBuf frame) {
    if (kind != Frames.HELLO) {
      throw new MalformedFrameException("frame kind " + kind + " before the hello");
    }
    int version = frame.readUnsignedShort();
    if (version != Frames.VERSION) {
      String message = "%s speaks wire version %d; this node speaks %d";
      close(
          new RefusedException(
              RefusedException.Reason.WRONG_VERSION,
              message.formatted(this, version, Frames.VERSION)),
          true);
      return;
    }
    peerSession = frame.readLong();
    Peer claimed = decode(in -> Peer.fromBytes(ByteBufUtil.getBytes(in)), frame);
    if (!claimed.id().equals(requireNonNull(socket).remoteId())) {
      throw new MalformedFrameException("the id " + claimed.id() + " is not that of its key");
    }
    peer = claimed;
    silentTicks = 0;
    pool.onGreeted(this, claimed);
    greeted.complete(claimed);
  }

  private void onRequest(Peer from, int id, long rpcId, ByteBuf message) {
    idleTicks = 0;
    Transport.Service<?, ?> service = transport.service(rpcId);
    if (service == null) {
      sendFailure(id, transport.notServed("this request"));
    } else if (serving >= MAX_CALLS || outbox.isFull(service.rpc().needsBulkRoom())) {
      sendFailure(id, new OverloadedException(transport.self() + " has too many requests in hand"));
    } else {
      serve(service, from, id, message);
    }
  }

  private <Q, R> void serve(Transport.Service<Q, R> service, Peer from, int id, ByteBuf message) {
    Q request = decode(service.rpc().request()::read, message);
    serving++;
    Answer<R> answer = new Answer<>(service.rpc(), id);
    transport.dispatch(service, from, request, new GuardedReply<>(answer, transport.loop()));
  }

  private final class Answer<R> implements Reply<R> {
    private final Rpc<?, R> rpc;
    private final int id;

    Answer(Rpc<?, R> rpc, int id) {
      this.rpc = rpc;
      this.id = id;
    }

    @Override
    public void succeed(R answer) {
      if (closed || outbox.isFull(rpc.needsBulkRoom())) {
        fail(new OverloadedException(transport.self() + " has too many answers to send"));
        return;
      }
      RondoException failure =
          send(outbox.begin(Frames.REPLY, rpc.needsBulkRoom()).writeInt(id), rpc.reply(), answer);
      if (failure == null) {
        serving--;
      } else {
        fail(failure);
      }
    }

    @Override
    public void fail(RondoException failure) {
      serving--;
      sendFailure(id, failure);
    }
  }

  private void sendFailure(int id, RondoException failure) {
    if (!closed) {
      Frames.writeFailure(failure, outbox.begin(Frames.FAILURE, false).writeInt(id));
      endFrame();
    }
  }

  private void onOutcome(byte kind, int id, ByteBuf body) {
    Call<?> call = calls.get(id);
    if (call != null) {
      complete(call, kind, id, body);
    }
  }

  /** Decodes before it forgets the call, so that a malformed answer still fails it. */
  private <R> void complete(Call<R> call, byte kind, int id, ByteBuf body) {
    if (kind == Frames.REPLY) {
      R answer = decode(call.rpc().reply()::read, body);
      calls.remove(id);
      call.reply().succeed(answer);
    } else {
      RondoException failure = Frames.readFailure(body);
      calls.remove(id);
      call.reply().fail(failure);
    }
  }

  private static <T> T decode(Function<ByteBuf, T> reader, ByteBuf in) {
    try {
      return reader.apply(in);
    } catch (RuntimeException e) {
      throw new MalformedFrameException("unreadable message: " + e.getMessage(), e);
    }
  }

  void onTick() {
    tick++;
    if (closed) {
      return;
    }
    if (peer == null) {
      if (++silentTicks > DIAL_TICKS) {
        lose("no answer");
      }
      return;
    }
    if (resting && !heardSinceTick && !sentSinceTick) {
      rest(peer);
      return;
    }
    if (!outbox.isEmpty() && ++unreadTicks > UNREAD_TICKS) {
      lose("it has stopped reading");
      return;
    }
    if (heardSinceTick && !sentSinceTick && inbox.isMidMessage()) {
      signal(Frames.PONG); // The sender's ping is stuck behind what it is still sending.
    }
    heardSinceTick = false;
    sentSinceTick = false;
    resting = false;
    if (!calls.isEmpty() || inbox.isMidMessage() || pool.isWatching(this, peer)) {
      awaitSignOfLife();
      expireCalls();
    } else {
      silentTicks = 0;
      if (serving == 0) {
        resting = outbox.isEmpty();
        rest(peer);
      }
    }
  }

  private void rest(Peer other) {
    if (++idleTicks > (pool.isUnwanted(this, other) ? UNWANTED_IDLE_TICKS : IDLE_TICKS)) {
      close(unreachable("the connection was idle"), false);
    }
  }

  /** Learns that someone wants heartbeats on it. */
  void onWatched() {
    resting = false;
  }

  private void awaitSignOfLife() {
    idleTicks = 0;
    if (++silentTicks > DEAD_AFTER_TICKS) {
      lose("it has gone silent");
    } else if (silentTicks == PING_AFTER_TICKS) {
      signal(Frames.PING);
    }
  }

  private void expireCalls() {
    if (calls.isEmpty()) {
      return;
    }
    List<Call<?>> late = new ArrayList<>();
    calls.values().removeIf(call -> call.expiryTick() <= tick && late.add(call));
    for (Call<?> call : late) {
      call.reply()
          .fail(new DeadlineExceededException(this + " did not answer " + call.rpc().name()));
    }
  }

  @Override
  public void onClosed() {
    // A connection that breaks says little about the peer, unless it never got as far as hello.
    close(unreachable("the connection was closed"), peer == null);
  }

  private void lose(String why) {
    close(unreachable(why), true);
  }

  UnreachableException unreachable(String why) {
    return new UnreachableException("cannot reach " + this + ": " + why);
  }

  void close(RondoException cause, boolean suspect) {
    if (closed) {
      return;
    }
    closed = true;
    outbox.discard();
    inbox.discard();
    if (socket != null) {
      socket.close();
    }
    pool.onClosed(this, suspect ? cause : null);
    greeted.completeExceptionally(cause);
    List<Call<?>> failed = List.copyOf(calls.values());
    calls.clear();
    failed.forEach(call -> call.reply().fail(cause));
  }

  @Override
  public String toString() {
    Object known = peer != null ? peer : expected != null ? expected : dialled;
    return known != null ? known.toString() : "a node that dialled in";
  }
}
