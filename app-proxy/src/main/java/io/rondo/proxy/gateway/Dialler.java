package io.rondo.proxy.gateway;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.primitives.Longs;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ConnectTimeoutException;
import io.rondo.proxy.http.Allowance;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Target;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;

/** Resolves a name once, judges the addresses, and connects to one that passed, by its number. */
public final class Dialler implements AutoCloseable {
  private static final int RESOLVERS = 32;

  /** A connection holds a head in each direction, and what the site has not taken. */
  private static final int COST_OF_A_CONNECTION = 128 << 10;

  private static final int MAX_ADDRESSES = 4;
  private static final int SECONDS_OF_BURST = 4;

  final Reactor reactor;
  final Duration patience;
  final int maxConnections;
  private final Policy policy;
  private final Outside outside;
  private final Allowance allowance;

  /** Unlike a fixed pool, it starts a thread only when none is idle. */
  private final ForkJoinPool resolvers =
      new ForkJoinPool(RESOLVERS, Dialler::newResolver, null, true);

  private int connections;

  /** Creates a dialler that opens at most {@code perSecond} connections, in so much memory. */
  public Dialler(
      Reactor reactor,
      Policy policy,
      Outside outside,
      int perSecond,
      long memoryBytes,
      Duration patience) {
    maxConnections = (int) Longs.constrainToRange(memoryBytes / COST_OF_A_CONNECTION, 16, 4096);
    this.reactor = reactor;
    this.policy = policy;
    this.outside = outside;
    this.patience = patience;
    allowance = new Allowance(perSecond, (double) SECONDS_OF_BURST * perSecond, reactor.ticker());
  }

  private static ForkJoinWorkerThread newResolver(ForkJoinPool pool) {
    ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
    thread.setName("rondo-resolver");
    return thread;
  }

  /** Returns a connected socket, on the loop, from which nothing has been read yet. */
  CompletableFuture<Channel> dial(Target target) {
    if (connections >= maxConnections || resolvers.getQueuedSubmissionCount() >= maxConnections) {
      return failedFuture(new Refusal(503, "the gateway has too many connections open"));
    }
    if (!allowance.take()) {
      return failedFuture(new Refusal(429, "the gateway is at its limit of new connections"));
    }
    connections++;
    CompletableFuture<Channel> socket = new CompletableFuture<>();
    reactor.when(
        socket,
        open -> reactor.adopt(open.closeFuture().addListener(closed -> connections--).channel()),
        failure -> connections--);
    Future<?> deadline =
        reactor.after(
            patience.dividedBy(3),
            () ->
                socket.completeExceptionally(
                    new Refusal(504, "the gateway's resolver is silent about " + target.host())));
    reactor.when(
        CompletableFuture.supplyAsync(
            () -> allowedAddresses(target), outside.resolvingOn(resolvers)),
        addresses -> {
          if (deadline.cancel(false)) {
            tryEach(target, addresses, socket);
          }
        },
        failure -> {
          deadline.cancel(false);
          socket.completeExceptionally(failure);
        });
    return socket;
  }

  private List<InetSocketAddress> allowedAddresses(Target target) {
    List<InetSocketAddress> allowed = new ArrayList<>();
    try {
      for (InetAddress address : outside.resolve(target.host())) {
        // This drops the name and the scope, and unwraps an IPv4 address that is written as IPv6.
        InetSocketAddress plain =
            new InetSocketAddress(InetAddress.getByAddress(address.getAddress()), target.port());
        if (allowed.size() < MAX_ADDRESSES && policy.allows(target, plain)) {
          allowed.add(plain);
        }
      }
    } catch (UnknownHostException e) {
      throw new Refusal(502, "the gateway cannot resolve " + target.host());
    }
    if (allowed.isEmpty()) {
      throw Policy.refusalOf(target);
    }
    return allowed;
  }

  private void tryEach(
      Target target, List<InetSocketAddress> addresses, CompletableFuture<Channel> socket) {
    boolean last = addresses.size() == 1;
    ChannelFuture attempt =
        outside.dial(reactor, addresses.get(0), patience.dividedBy(last ? 3 : 10));
    attempt.addListener(
        done -> {
          if (done.isSuccess()) {
            socket.complete(attempt.channel());
          } else if (last) {
            socket.completeExceptionally(
                new Refusal(
                    done.cause() instanceof ConnectTimeoutException ? 504 : 502,
                    "the gateway cannot connect to " + target.authority()));
          } else {
            tryEach(target, addresses.subList(1, addresses.size()), socket);
          }
        });
  }

  @Override
  public void close() {
    resolvers.shutdownNow();
  }
}
