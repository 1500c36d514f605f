package io.rondo.core.overlay;

import static io.rondo.core.transport.internal.ScopedTransport.KNOCK;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBufAllocator;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a node by its id alone.
 *
 * <p>A lookup of the id's position finds the node itself if it is a member. The members after that
 * position are connected to it either way: as its ring neighbours, or because a client attaches to
 * them. So they can relay for it, and nothing has to be registered anywhere.
 *
 * <p>Relayed connections belong to a second transport, so the ring and the store never use them or
 * mistake them for a sign that the node can be dialled.
 */
public final class Links {
  final Transport direct;
  private final Lookups lookups;
  private final List<Consumer<Transport>> services = new ArrayList<>();
  private final Map<NodeId, CompletableFuture<Link>> reaching = new HashMap<>();
  private final Streams streams;
  private final Tunnels tunnels;
  private @Nullable Transport relayed;
  private long knocks;

  /** Creates the links of a member or a client. */
  public Links(Transport direct, Lookups lookups, Securer securer, ByteBufAllocator allocator) {
    this.direct = direct;
    this.lookups = lookups;
    serve(transport -> transport.handle(KNOCK, (from, unused, reply) -> reply.succeed(true)));
    streams = new Streams(this);
    tunnels = new Tunnels(this, streams, lookups, securer, allocator);
  }

  /** Returns the streams that run over these links. */
  public Streams streams() {
    return streams;
  }

  /** Has {@code service} register its handlers for direct and relayed callers alike. */
  public void serve(Consumer<Transport> service) {
    services.add(service);
    service.accept(direct);
    if (relayed != null) {
      service.accept(relayed);
    }
  }

  /** Makes one attempt to reach {@code id}, and sends it a request. */
  public <Q, R> CompletableFuture<R> request(NodeId id, Rpc<Q, R> rpc, Q request) {
    return to(id).thenCompose(link -> link.transport().request(link.peer(), rpc, request));
  }

  /** Starts the transport of relayed connections at its first use, which most nodes never see. */
  @CanIgnoreReturnValue
  Transport relayed() {
    if (relayed == null) {
      Transport started =
          new Transport(Tunnels.peer(direct.self().id(), 0), direct.loop(), tunnels);
      services.forEach(service -> service.accept(started));
      started.start();
      relayed = started;
    }
    return relayed;
  }

  /** Makes one attempt to reach {@code id}. */
  CompletableFuture<Link> to(NodeId id) {
    Link open = existing(direct, id);
    if (open == null && relayed != null) {
      open = existing(relayed, id);
    }
    if (open != null) {
      return completedFuture(open);
    }
    CompletableFuture<Link> attempt = reaching.get(id);
    if (attempt == null) {
      attempt = establish(id);
      reaching.put(id, attempt);
      direct.loop().supervise(attempt.whenComplete((link, failure) -> reaching.remove(id)));
    }
    return attempt;
  }

  static @Nullable Link existing(Transport transport, NodeId id) {
    Peer peer = transport.connected(id);
    return peer == null ? null : new Link(transport, peer);
  }

  private CompletableFuture<Link> establish(NodeId id) {
    return lookups
        .find(id.position(), false)
        .thenApply(found -> found.around().self())
        .thenCompose(
            owner ->
                owner.id().equals(id)
                    ? Futures.recover(knock(direct, owner), failure -> throughRelay(id))
                    : throughRelay(id));
  }

  /**
   * Each try names a new incarnation, as the last one's failure says nothing about other relays.
   */
  private CompletableFuture<Link> throughRelay(NodeId id) {
    return knock(relayed(), Tunnels.peer(id, ++knocks));
  }

  static CompletableFuture<Link> knock(Transport transport, Peer peer) {
    return transport.request(peer, KNOCK, true).thenApply(answer -> new Link(transport, peer));
  }

  /** Ends every relayed connection and every stream. */
  public void close() {
    if (relayed != null) {
      relayed.close();
    }
    streams.close();
  }
}
