package io.rondo.proxy.circuit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import io.rondo.core.ByteStream;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Service;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Many exchanges on one circuit, each with its own credit, so that a stalled one delays no other.
 * All frames of one turn of the loop leave together. A frame is {@code kind:1 lane:4 length:4}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
public final class Mux extends ByteToMessageDecoder implements Service {
  static final int MAX_DATA_BYTES = 64 << 10;

  private static final Logger log = LoggerFactory.getLogger(Mux.class);
  private static final int HEADER_BYTES = 9;
  private static final int MAX_FRAME_BYTES = 256 << 10;
  private static final int BATCH_BYTES = 128 << 10;
  private static final int MAX_LANES = 1024;
  private static final int PING_AFTER_SECONDS = 5;
  private static final Duration LINGER = Duration.ofSeconds(30);

  static final byte REQUEST = 1;
  static final byte RESPONSE = 2;
  static final byte DATA = 3;
  static final byte END = 4;
  static final byte ABORT = 5;
  static final byte CREDIT = 6;
  static final byte PING = 7;
  static final byte PONG = 8;

  private final Channel channel;
  private final @Nullable Service served;
  final Budget.Account account;
  private final IntObjectMap<Lane> lanes = new IntObjectHashMap<>();
  private final Set<Lane> blocked = new LinkedHashSet<>();
  private @Nullable ByteBuf batch;
  private boolean flushDue;
  private boolean retired;
  private boolean awaiting;
  private int silentSeconds;
  private int opened;

  private Mux(Channel channel, @Nullable Service served, Budget.Account account) {
    this.account = account;
    this.channel = channel;
    this.served = served;
  }

  static Mux ask(Channel channel) {
    Mux mux = new Mux(channel, null, Budget.unlimited());
    channel.pipeline().addLast(mux);
    return mux;
  }

  static void serve(Channel channel, Service service, Budget.Account account) {
    Mux mux = new Mux(channel, service, account);
    channel.pipeline().addLast(mux);
    Future<?> sweeps =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(
                () -> List.copyOf(mux.lanes.values()).forEach(Lane::onMinute), 1, 1, MINUTES);
    channel.closeFuture().addListener(closed -> sweeps.cancel(false));
  }

  /** Asks over a stream with no layer of its own, as gateways do among themselves. */
  public static CompletableFuture<Mux> ask(Reactor reactor, ByteStream stream) {
    return Door.pass(StreamChannel.on(reactor, stream)).thenApply(Mux::ask);
  }

  /** Says whether the other end has fallen behind in reading. */
  public boolean isBackedUp() {
    return !channel.isWritable();
  }

  /** Says whether the circuit is unbroken. */
  public boolean isOpen() {
    return channel.isActive();
  }

  /** Says whether it can take one more exchange. */
  public boolean hasRoom() {
    return channel.isActive() && lanes.size() < MAX_LANES;
  }

  /**
   * Counts a second, and returns how many have passed with nothing heard since a request. A ping
   * tells a slow site from a hop that holds everything back.
   */
  int countSilence() {
    if (awaiting && ++silentSeconds == PING_AFTER_SECONDS) {
      send(PING, 0, nothing -> {});
    }
    return silentSeconds;
  }

  /** Closes once the exchanges in hand are over, and their last bytes have had time to arrive. */
  void retire() {
    retired = true;
    if (lanes.isEmpty() && channel.isActive()) {
      channel.eventLoop().schedule(() -> channel.close(), LINGER.toSeconds(), SECONDS);
    }
  }

  @Override
  public End open(Request request, Caller caller) {
    if (!hasRoom()) {
      return Service.refuse(caller, Refusal.lost());
    }
    Lane lane = Lane.asking(this, ++opened, request, caller);
    lanes.put(opened, lane);
    awaiting = true;
    send(REQUEST, opened, out -> Heads.write(out, request));
    return lane;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
    while (in.readableBytes() >= HEADER_BYTES && channel.isActive()) {
      int length = in.getInt(in.readerIndex() + HEADER_BYTES - Integer.BYTES);
      checkArgument(length >= 0 && length <= MAX_FRAME_BYTES, "a frame of %s bytes", length);
      if (in.readableBytes() < HEADER_BYTES + length) {
        return;
      }
      byte kind = in.readByte();
      int number = in.readInt();
      ByteBuf payload = in.skipBytes(Integer.BYTES).readSlice(length);
      awaiting = false;
      silentSeconds = 0;
      Lane lane = lanes.get(number);
      if (kind == PING && served != null) {
        send(PONG, 0, nothing -> {});
      } else if (lane != null) {
        lane.onFrame(kind, payload);
      } else if (kind == REQUEST && served != null) {
        onRequest(number, Heads.readRequest(payload), length, served);
      }
    }
  }

  private void onRequest(int number, Request request, int headBytes, Service service) {
    checkArgument(lanes.size() < 2 * MAX_LANES, "too many exchanges");
    Lane lane = Lane.serving(this, number, request);
    if (lane.reserve(headBytes)) {
      lanes.put(number, lane);
      lane.start(service);
    } else {
      lane.abort(new Refusal(503, "the gateway is short of memory for this circuit"));
    }
  }

  /**
   * The inherited one reads on whenever decoding has passed nothing along, which here is always.
   */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    discardSomeReadBytes();
    context.fireChannelReadComplete();
  }

  void send(byte kind, int lane, Consumer<ByteBuf> payload) {
    if (!channel.isActive()) {
      return;
    }
    if (batch == null) {
      batch = channel.alloc().directBuffer(16 << 10);
    }
    ByteBuf out = batch;
    int start = out.writeByte(kind).writeInt(lane).writeInt(0).writerIndex();
    payload.accept(out);
    out.setInt(start - Integer.BYTES, out.writerIndex() - start);
    if (out.readableBytes() >= BATCH_BYTES) {
      flush();
    } else if (!flushDue) {
      flushDue = true;
      channel
          .eventLoop()
          .execute(
              () -> {
                flushDue = false;
                flush();
              });
    }
  }

  private void flush() {
    ByteBuf out = batch;
    if (out != null) {
      batch = null;
      // It may wait in the layer of TLS, where the channel cannot count it.
      int size = out.capacity();
      account.charge(size);
      channel.writeAndFlush(out).addListener(written -> account.charge(-size));
    }
  }

  /** Says whether the circuit is backed up, and if so calls {@code lane} when it no longer is. */
  boolean blocks(Lane lane) {
    if (channel.isWritable()) {
      return false;
    }
    blocked.add(lane);
    return true;
  }

  int laneCount() {
    return lanes.size();
  }

  ByteBuf copyOf(ByteBuf payload) {
    return channel.alloc().directBuffer(payload.readableBytes()).writeBytes(payload);
  }

  void remove(int number, Lane lane) {
    lanes.remove(number);
    blocked.remove(lane);
    if (retired) {
      retire();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (served != null) {
      // A requester that does not read gets to ask no more.
      channel.config().setAutoRead(channel.isWritable());
    }
    if (channel.isWritable()) {
      channel.eventLoop().execute(this::unblock); // This may be the middle of a write.
    }
  }

  private void unblock() {
    while (channel.isWritable() && !blocked.isEmpty()) {
      Lane first = blocked.iterator().next();
      blocked.remove(first);
      first.wake();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    List.copyOf(lanes.values()).forEach(lane -> lane.fail(Refusal.lost()));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    log.debug("A circuit is closed for a fault", cause);
    context.pipeline().firstContext().close();
  }
}
