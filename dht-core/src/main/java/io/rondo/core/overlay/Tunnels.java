package io.rondo.core.overlay;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.buffer.ByteBufAllocator;
import io.rondo.core.async.Futures;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import io.rondo.core.transport.internal.Transport;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Sockets that run through a member, with TLS from end to end. The relay joins two streams and sees
 * only what an eavesdropper on a TCP connection would. The address of a node here is its id.
 */
final class Tunnels implements Sockets {
  static final String RELAY = "relay";
  static final String TUNNEL = "tunnel";

  /** More than a client attaches to, as members may have joined since it last looked. */
  private static final int RELAYS_TRIED = 2 * Attachment.RELAYS;

  private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(5);

  private final Links links;
  private final Transport direct;
  private final Streams streams;
  private final Lookups lookups;
  private final Securer securer;
  private final ByteBufAllocator allocator;
  private Consumer<Socket> acceptor = Socket::close;

  Tunnels(
      Links links, Streams streams, Lookups lookups, Securer securer, ByteBufAllocator allocator) {
    this.links = links;
    this.direct = links.direct;
    this.streams = streams;
    this.lookups = lookups;
    this.securer = securer;
    this.allocator = allocator;
    streams.serve(TUNNEL, this::onTunnel);
    if (direct.self().isMember()) {
      streams.serve(RELAY, this::onRelay);
    }
  }

  static Peer peer(NodeId id, long incarnation) {
    return new Peer(id, new Address(id.toString(), 1), incarnation);
  }

  @Override
  public CompletableFuture<Socket> connect(Address address) {
    if (!address.host().matches("[0-9a-f]{64}")) {
      return failedFuture(new UnreachableException(address + " is not a node id"));
    }
    NodeId id = NodeId.fromBytes(HexFormat.of().parseHex(address.host()));
    return Attachment.membersAfter(id, lookups)
        .thenCompose(
            members ->
                through(
                    members.stream()
                        .limit(RELAYS_TRIED)
                        .filter(it -> !direct.avoided().contains(it.id()))
                        .iterator(),
                    id));
  }

  private CompletableFuture<Socket> through(Iterator<Peer> relays, NodeId id) {
    if (!relays.hasNext()) {
      return failedFuture(
          new UnreachableException(
              "cannot reach %s: it cannot be dialled, and no member relays for it"
                  .formatted(id.abbreviated())));
    }
    Peer relay = relays.next();
    return Futures.recover(
        Links.knock(direct, relay)
            .thenCompose(link -> streams.open(link, RELAY, id))
            .thenCompose(pipe -> secure(pipe, id, true)),
        failure -> through(relays, id));
  }

  private CompletableFuture<Socket> secure(Pipe pipe, NodeId expected, boolean dialling) {
    Loop.Timer limit =
        direct.loop().schedule(HANDSHAKE_TIMEOUT, () -> pipe.reset("the handshake took too long"));
    return securer
        .secure(new PipeSocket(direct.loop(), pipe, expected), dialling)
        .whenComplete((socket, failure) -> limit.cancel())
        .thenApply(
            socket -> {
              if (!socket.remoteId().equals(expected)) {
                socket.close();
                throw new UnreachableException("a relay led to another node than it named");
              }
              return socket;
            });
  }

  private CompletableFuture<Boolean> onRelay(Pipe caller, NodeId target) {
    Link onward = Links.existing(direct, target);
    if (onward == null) {
      throw new UnreachableException(target.abbreviated() + " is not connected here");
    }
    return streams.open(onward, TUNNEL, caller.remote()).thenApply(callee -> join(caller, callee));
  }

  static boolean join(Pipe caller, Pipe callee) {
    copy(caller, callee);
    copy(callee, caller);
    return true;
  }

  /** Reads no more until the last has gone on, so the slower side sets the pace. */
  private static void copy(Pipe from, Pipe to) {
    var unused =
        from.read()
            .thenCompose(bytes -> bytes.length == 0 ? completedFuture(false) : to.write(bytes))
            .whenComplete(
                (more, failure) -> {
                  if (failure == null && more) {
                    copy(from, to);
                  } else {
                    from.close();
                    to.close();
                  }
                });
  }

  private CompletableFuture<Boolean> onTunnel(Pipe pipe, NodeId caller) {
    links.relayed();
    direct.loop().supervise(secure(pipe, caller, false).thenAccept(acceptor));
    return completedFuture(true);
  }

  @Override
  public CompletableFuture<List<Address>> resolve(Address name) {
    return completedFuture(List.of(name));
  }

  @Override
  public void accept(Consumer<Socket> acceptor) {
    this.acceptor = acceptor;
  }

  @Override
  public ByteBufAllocator allocator() {
    return allocator;
  }
}
