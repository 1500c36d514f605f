package io.rondo.core.overlay;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens and accepts a node's streams, and hands each segment to its own. */
public final class Streams {
  private static final int MAX_INBOUND_FROM_ONE = 512;
  private static final int MAX_INBOUND = 2048;

  /** Keeps the user's names apart from those of relays. */
  private static final String USER = "user/";

  /**
   * @param number the opener's number for the stream
   * @param about whom a relay is to reach, or whom it speaks for
   */
  private record Open(long number, String name, NodeId about) {}

  private static final Rpc<Open, Boolean> OPEN =
      Rpc.control("stream/open/1", Open.class, Boolean.class);

  private record TrunkKey(Transport transport, NodeId peer) {
    static TrunkKey of(Link link) {
      return new TrunkKey(link.transport(), link.peer().id());
    }
  }

  /** Takes a new stream, or fails and so refuses it. */
  interface Acceptor {
    CompletableFuture<Boolean> accept(Pipe pipe, NodeId about);
  }

  private final Links links;
  private final Loop loop;
  private final Map<String, Acceptor> acceptors = new ConcurrentHashMap<>();
  private final Map<TrunkKey, Trunk> trunks = new LinkedHashMap<>();
  private int inbound;

  Streams(Links links) {
    this.links = links;
    loop = links.direct.loop();
    links.serve(
        transport -> {
          transport.serve(OPEN, (from, open) -> onOpen(new Link(transport, from), open));
          for (Rpc<Segment, Boolean> rpc : List.of(Segment.DATA, Segment.SIGNAL)) {
            transport.handle(
                rpc,
                (from, segment, reply) -> {
                  Pipe pipe = find(new TrunkKey(transport, from.id()), segment.stream());
                  reply.succeed(pipe != null && pipe.onSegment(segment));
                });
          }
        });
  }

  void serve(String name, Acceptor acceptor) {
    acceptors.put(name, acceptor);
  }

  /** Accepts streams of {@code protocol}, and returns what stops that. Any thread may call it. */
  public Runnable listen(String protocol, Consumer<Pipe> taker) {
    Acceptor acceptor =
        (pipe, about) -> {
          taker.accept(pipe);
          return completedFuture(true);
        };
    checkState(
        acceptors.putIfAbsent(USER + protocol, acceptor) == null,
        "streams of '%s' already have a handler",
        protocol);
    return () -> acceptors.remove(USER + protocol, acceptor);
  }

  /** Opens a stream to any node. */
  public CompletableFuture<Pipe> open(NodeId to, String protocol, Duration timeout) {
    Retries<Pipe> retries = new Retries<>(loop, timeout, "a stream of '" + protocol + "'");
    retries.over(
        () -> links.to(to),
        link ->
            loop.supervise(
                open(link, USER + protocol, to)
                    .handle(
                        (pipe, failure) -> {
                          if (failure != null) {
                            retries.fail(link.transport().asRoutine(failure));
                          } else if (!retries.succeed(pipe)) {
                            pipe.reset("it took too long to open");
                          }
                          return true;
                        })));
    return retries.result;
  }

  CompletableFuture<Pipe> open(Link link, String name, NodeId about) {
    Pipe pipe = trunkOf(link).add(loop.random().nextLong(), false);
    CompletableFuture<Pipe> opened = new CompletableFuture<>();
    link.call(
        OPEN,
        new Open(pipe.number, name, about),
        accepted -> opened.complete(pipe),
        failure -> {
          pipe.abort(failure);
          opened.completeExceptionally(failure);
        });
    return opened;
  }

  private CompletableFuture<Boolean> onOpen(Link link, Open open) {
    if (open.name() == null || open.about() == null) {
      throw links.direct.notServed("streams with no name");
    }
    Acceptor acceptor = acceptors.get(open.name());
    if (acceptor == null) {
      throw links.direct.notServed("streams of '" + open.name().replaceFirst(USER, "") + "'");
    }
    Trunk known = trunks.get(TrunkKey.of(link));
    if (inbound >= MAX_INBOUND
        || (known != null
            && (known.inbound() >= MAX_INBOUND_FROM_ONE || known.get(~open.number()) != null))) {
      throw new OverloadedException(links.direct.self() + " has too many streams open");
    }
    inbound++;
    Pipe pipe = trunkOf(link).add(~open.number(), true);
    return Futures.recover(
        completedFuture(pipe).thenCompose(added -> acceptor.accept(added, open.about())),
        failure -> {
          pipe.onLost(failure);
          return failedFuture(failure);
        });
  }

  private Trunk trunkOf(Link link) {
    return trunks.computeIfAbsent(
        TrunkKey.of(link), key -> new Trunk(this, link, !link.transport().equals(links.direct)));
  }

  private @Nullable Pipe find(TrunkKey key, long number) {
    Trunk trunk = trunks.get(key);
    return trunk == null ? null : trunk.get(number);
  }

  void onEnded(Trunk trunk, Pipe pipe, boolean wasLast) {
    inbound -= pipe.inbound ? 1 : 0;
    if (wasLast) {
      trunks.remove(TrunkKey.of(trunk.link), trunk);
    }
  }

  void close() {
    NodeClosedException cause = new NodeClosedException("the node is closed");
    List.copyOf(trunks.values()).forEach(trunk -> trunk.lose(cause));
  }
}
