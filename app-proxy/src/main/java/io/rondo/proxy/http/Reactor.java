package io.rondo.proxy.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * The one thread of a local end, a relay, a gateway or a desk, and its sockets, clocks and random
 * source. Nothing else in the proxy has its own, so a simulation can hand in others.
 */
public final class Reactor implements AutoCloseable {
  private static final WriteBufferWaterMark UNSENT = new WriteBufferWaterMark(64 << 10, 128 << 10);
  private static final int BACKLOG = 4096;

  private final InstantSource clock;
  private final RandomGenerator random;
  private final Ticker ticker;
  private final EventLoop loop;
  private final ChannelGroup channels;

  /** Creates the loop; its thread starts with the first task. */
  public Reactor(String name) {
    this(
        new MultiThreadIoEventLoopGroup(
                1,
                new DefaultThreadFactory(name, false, Thread.NORM_PRIORITY),
                Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory())
            .next(),
        InstantSource.system(),
        new SecureRandom());
  }

  /** Takes over {@code loop}, whose own ticker is the monotonic clock. */
  public Reactor(EventLoop loop, InstantSource clock, RandomGenerator random) {
    this.loop = loop;
    this.clock = clock;
    this.random = random;
    channels = new DefaultChannelGroup(loop, true);
    ticker =
        new Ticker() {
          @Override
          public long read() {
            return loop.ticker().nanoTime();
          }
        };
  }

  /** Returns the wall clock. */
  public InstantSource clock() {
    return clock;
  }

  /** Returns the monotonic clock. */
  public Ticker ticker() {
    return ticker;
  }

  /** Returns a stopwatch that has just been started. */
  public Stopwatch stopwatch() {
    return Stopwatch.createStarted(ticker);
  }

  /** Returns the random source, which outside a simulation is good for secrets. */
  public RandomGenerator random() {
    return random;
  }

  /** Returns the loop. */
  public EventLoop loop() {
    return loop;
  }

  /** Has {@code channel} closed along with this. */
  public void adopt(Channel channel) {
    channels.add(channel);
  }

  /** Runs {@code task} now and then at every {@code period}, until this is closed. */
  public void every(Duration period, Runnable task) {
    var unused = loop.scheduleWithFixedDelay(task, 0, period.toNanos(), NANOSECONDS);
  }

  /** Runs {@code task} once, after {@code delay}. */
  @CanIgnoreReturnValue
  public Future<?> after(Duration delay, Runnable task) {
    return loop.schedule(task, delay.toNanos(), NANOSECONDS);
  }

  /** Returns {@code future}, as one that completes on the loop. */
  public <T> CompletableFuture<T> home(CompletableFuture<T> future) {
    return future.whenCompleteAsync((value, failure) -> {}, loop);
  }

  /** Calls one of the two on the loop when {@code future} completes, at once if it can. */
  public <T> void when(CompletableFuture<T> future, Consumer<T> then, Consumer<Throwable> orElse) {
    var unused =
        future.whenComplete(
            (value, failure) -> {
              Runnable next =
                  failure == null ? () -> then.accept(value) : () -> orElse.accept(failure);
              if (loop.inEventLoop()) {
                next.run();
              } else {
                loop.execute(next);
              }
            });
  }

  /** Takes connections at {@code address}, and returns where it listens. */
  public InetSocketAddress listen(InetSocketAddress address, Consumer<Channel> onAccept) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channel(
                Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
            .option(ChannelOption.SO_BACKLOG, BACKLOG)
            .childHandler(initializer(onAccept))
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new UncheckedIOException(
          "cannot listen on %s:%d: %s"
              .formatted(address.getHostString(), address.getPort(), bound.cause().getMessage()),
          new IOException(bound.cause()));
    }
    adopt(bound.channel());
    return (InetSocketAddress) bound.channel().localAddress();
  }

  /** Connects to an address that is resolved already. */
  public ChannelFuture dial(InetSocketAddress address, Duration timeout) {
    return new Bootstrap()
        .group(loop)
        .channel(Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class)
        .disableResolver()
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) Math.max(1, timeout.toMillis()))
        .handler(initializer(channel -> {}))
        .connect(address);
  }

  private ChannelInitializer<Channel> initializer(Consumer<Channel> then) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        channel.config().setWriteBufferWaterMark(UNSENT);
        // All that is written to a socket in one turn of the loop leaves in one system call.
        channel.pipeline().addLast(new FlushConsolidationHandler(256, true));
        then.accept(channel);
      }
    };
  }

  /** Closes a socket so that the other end cannot take what it has for the whole. */
  public static void reset(Channel socket) {
    if (socket.isActive()) {
      socket.config().setOption(ChannelOption.SO_LINGER, 0);
      var unused = socket.close();
    }
  }

  @Override
  public void close() {
    if (!loop.isShuttingDown()) {
      channels.close().awaitUninterruptibly(1, SECONDS);
      loop.shutdownGracefully(0, 5, SECONDS).awaitUninterruptibly();
    }
  }
}
