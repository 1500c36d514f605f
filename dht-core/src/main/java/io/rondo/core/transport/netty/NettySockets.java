package io.rondo.core.transport.netty;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Authority;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Real sockets: TCP under TLS 1.3, all on the node's loop. */
public final class NettySockets implements Sockets, Securer {

  private static final int CONNECT_TIMEOUT_MILLIS = 5000;
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(128 << 10, 256 << 10);

  private final NettyLoop loop;
  private final Executor resolver;
  private final Tls tls;
  private final Handshakes handshakes = new Handshakes();
  private @Nullable Channel listener;
  private Consumer<Socket> acceptor = Socket::close;

  /**
   * Loads the TLS library and the allocator now, so that a cold JVM can do so beside other work.
   */
  public static void load() {
    Tls.load();
    ByteBufAllocator.DEFAULT.ioBuffer(1).release();
  }

  /** Creates the sockets of one node. DNS lookups block, and run on {@code resolver}. */
  public NettySockets(NettyLoop loop, Executor resolver, Credentials own, Authority authority) {
    this.loop = loop;
    this.resolver = resolver;
    this.tls = new Tls(own, authority);
  }

  /**
   * Binds a port and returns where; connections wait there until {@link #accept}. It blocks.
   *
   * @throws UncheckedIOException if the address is taken or is not this machine's
   */
  public InetSocketAddress bind(Address address) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop.events())
            .channelFactory(
                Epoll.isAvailable() ? EpollServerSocketChannel::new : NioServerSocketChannel::new)
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(initializer(this::onInbound))
            .bind(new InetSocketAddress(address.host(), address.port()))
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      String message = "cannot listen on " + address + ": " + describe(bound.cause());
      throw new UncheckedIOException(message, new BindException(message));
    }
    listener = bound.channel();
    return (InetSocketAddress) listener.localAddress();
  }

  @Override
  public void accept(Consumer<Socket> acceptor) {
    this.acceptor = acceptor;
    if (listener != null) {
      listener.config().setAutoRead(true);
    }
  }

  private void onInbound(Channel channel) {
    if (!(channel.remoteAddress() instanceof InetSocketAddress from)
        || !handshakes.allows(from.getAddress(), loop.nanoTime())) {
      var unused = channel.close();
      return;
    }
    TlsSocket socket = protect(channel, false);
    Runnable abort = socket::close;
    handshakes.begin(from.getAddress(), abort);
    loop.supervise(
        socket.admitted.handle(
            (admitted, failure) -> {
              handshakes.end(from.getAddress(), abort);
              if (failure == null) {
                acceptor.accept(admitted);
              }
              return true;
            }));
  }

  @Override
  public CompletableFuture<Socket> connect(Address address) {
    return lookUp(address).thenCompose(hosts -> connect(address, hosts));
  }

  /** Tries each of a name's addresses in turn. */
  private CompletableFuture<Socket> connect(Address address, List<InetAddress> hosts) {
    CompletableFuture<Socket> result = new CompletableFuture<>();
    Consumer<Channel> handshake =
        channel ->
            loop.supervise(
                protect(channel, true)
                    .admitted
                    .handle(
                        (socket, failure) ->
                            failure == null
                                ? result.complete(socket)
                                : result.completeExceptionally(explain(address, failure))));
    new Bootstrap()
        .group(loop.events())
        .channelFactory(Epoll.isAvailable() ? EpollSocketChannel::new : NioSocketChannel::new)
        .disableResolver()
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
        .handler(initializer(handshake))
        .connect(hosts.get(0), address.port())
        .addListener(
            connected -> {
              if (!connected.isSuccess()) {
                result.completeExceptionally(explain(address, connected.cause()));
              }
            });
    return hosts.size() == 1
        ? result
        : Futures.recover(
            result,
            failure ->
                failure instanceof RefusedException
                    ? failedFuture(failure)
                    : connect(address, hosts.subList(1, hosts.size())));
  }

  private TlsSocket protect(Channel channel, boolean dialling) {
    channel.config().setWriteBufferWaterMark(WATER_MARK);
    SslHandler handler = tls.newHandler(dialling, channel.alloc());
    TlsSocket socket = new TlsSocket(channel, handler);
    channel.pipeline().addLast(handler, socket);
    return socket;
  }

  @Override
  public CompletableFuture<Socket> secure(Socket carrier, boolean dialling) {
    return InnerTls.over(loop, carrier, tls.newHandler(dialling, allocator()));
  }

  private static ChannelInitializer<Channel> initializer(Consumer<Channel> setUp) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        setUp.accept(channel);
      }
    };
  }

  private static RondoException explain(Address address, Throwable failure) {
    if (Throwables.getCausalChain(failure).stream()
        .anyMatch(Tls.NotAdmittedException.class::isInstance)) {
      return new RefusedException(
          RefusedException.Reason.WRONG_NETWORK,
          address + " belongs to another network: it has a different secret or name");
    }
    return new UnreachableException("cannot reach " + address + ": " + describe(failure));
  }

  /** Gives the system's words for a failure, without the call and address that Netty adds. */
  private static String describe(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String message = root.getMessage();
    return message == null
        ? root.getClass().getSimpleName()
        : message.replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
  }

  @Override
  public CompletableFuture<List<Address>> resolve(Address name) {
    return lookUp(name)
        .thenApply(
            hosts ->
                hosts.stream()
                    .map(host -> new Address(InetAddresses.toAddrString(host), name.port()))
                    .toList());
  }

  private CompletableFuture<List<InetAddress>> lookUp(Address address) {
    // A zone names an interface, which may not exist here.
    if (!address.host().contains("%") && InetAddresses.isInetAddress(address.host())) {
      return completedFuture(List.of(InetAddresses.forString(address.host())));
    }
    CompletableFuture<List<InetAddress>> hosts = new CompletableFuture<>();
    resolver.execute(
        () -> {
          try {
            List<InetAddress> found = List.of(InetAddress.getAllByName(address.host()));
            loop.offer(() -> hosts.complete(found));
          } catch (UnknownHostException e) {
            String message = "cannot reach " + address + ": the name does not resolve";
            loop.offer(() -> hosts.completeExceptionally(new UnreachableException(message)));
          }
        });
    return hosts;
  }

  @Override
  public ByteBufAllocator allocator() {
    return ByteBufAllocator.DEFAULT;
  }

  /** Frees the port, so that nobody is accepted by a loop that is stopping. It blocks. */
  public void unbind() {
    if (listener != null) {
      listener.close().awaitUninterruptibly();
    }
  }

  /** Frees the TLS contexts, once the loop has closed the channels. */
  public void close() {
    tls.close();
  }
}
