package io.rondo.proxy.circuit;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.rondo.core.ByteStream;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** How a stream between two nodes begins: the hop says whether it has room for it. */
final class Door {
  /** Longer than any tunnel may be silent. */
  private static final Duration IDLE = Duration.ofMinutes(15);

  private static final Duration GLANCE = Duration.ofMillis(200);

  private Door() {}

  /** Takes a stream if the budget has room, and tells its opener either way. */
  static void admit(
      Reactor reactor, Budget budget, ByteStream stream, BiConsumer<Channel, Budget.Account> then) {
    Budget.Account account = budget.admit(stream.remote());
    if (account == null) {
      var unused =
          stream.write(Letters.bytesOf(new Letters.Verdict(503, "a hop is short of memory")));
      stream.close();
      return;
    }
    Channel channel = StreamChannel.on(reactor, stream, account);
    // This frees what a requester that vanished would hold for good.
    channel
        .pipeline()
        .addLast(
            new IdleStateHandler(0, 0, IDLE.toSeconds(), SECONDS) {
              @Override
              protected void channelIdle(ChannelHandlerContext context, IdleStateEvent event) {
                var unused = context.close();
              }
            });
    channel.closeFuture().addListener(closed -> account.close());
    Letters.send(channel, Letters.Verdict.FINE);
    then.accept(channel, account);
  }

  /** Reads a hop's verdict, and fails with a {@link Refusal} unless it is that all is well. */
  static CompletableFuture<Channel> pass(Channel channel) {
    return Letters.expect(channel, Letters.Verdict.class)
        .thenApply(
            verdict -> {
              if (!verdict.equals(Letters.Verdict.FINE)) {
                throw new Refusal(verdict.status() == 503 ? 503 : 502, verdict.problem());
              }
              return channel;
            });
  }

  /**
   * Opens a stream to a hop. A node would go on trying one that has died, so while that drags the
   * ring is asked whether the hop is still a member.
   */
  static CompletableFuture<ByteStream> open(Node node, Reactor reactor, NodeId hop, Role role) {
    CompletableFuture<ByteStream> opened = new CompletableFuture<>();
    reactor.when(
        node.open(hop, role.protocol()),
        stream -> {
          if (!opened.complete(stream)) {
            stream.reset("it is no longer wanted");
          }
        },
        opened::completeExceptionally);
    if (role != Role.DESK) {
      glance(node, reactor, hop, opened);
    }
    return opened;
  }

  private static void glance(Node node, Reactor reactor, NodeId hop, CompletableFuture<?> opened) {
    reactor.after(
        GLANCE,
        () -> {
          if (opened.isDone()) {
            return;
          }
          reactor.when(
              node.lookup(hop.position()),
              found -> {
                if (found.owner().id().equals(hop)) {
                  glance(node, reactor, hop, opened);
                } else {
                  opened.completeExceptionally(
                      new Refusal(502, hop.abbreviated() + " has left the network"));
                }
              },
              failure -> {});
        });
  }
}
