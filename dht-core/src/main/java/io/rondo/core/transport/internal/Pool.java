package io.rondo.core.transport.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBufAllocator;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one connection for each peer, whichever end dialled it, and is the node's failure detector.
 *
 * <p>A peer that could not be dialled or went silent is suspected. Calls to it then fail at once,
 * and cause at most one dial a second in the background, whose success clears the suspicion.
 */
final class Pool {
  static final long TICK_MILLIS = 500;

  private static final Duration TICK = Duration.ofMillis(TICK_MILLIS);
  private static final long REDIAL_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long FORGET_NANOS = Duration.ofMinutes(1).toNanos();
  private static final int MAX_CONNECTIONS = 8192;

  private record Suspicion(RondoException cause, long sinceNanos) {}

  /** Tells this run of the node from its earlier ones. */
  final long session;

  final Budget outgoing = new Budget(Outbox.SHARED_BYTES);
  final Budget incoming = new Budget(Inbox.SHARED_BYTES);

  Set<NodeId> avoided = Set.of();

  private final Transport transport;
  private final Loop loop;
  private final Sockets sockets;
  private final Alarm ticker;
  private final Set<Connection> connections = new LinkedHashSet<>();
  private final Map<NodeId, Connection> current = new HashMap<>();
  private final Map<Peer, Connection> dialling = new HashMap<>();
  private final Map<Peer, Suspicion> suspects = new HashMap<>();
  private final SetMultimap<NodeId, Runnable> watchers = LinkedHashMultimap.create();
  private boolean closed;

  Pool(Transport transport, Sockets sockets) {
    this.transport = transport;
    this.loop = transport.loop();
    this.sockets = sockets;
    session = loop.random().nextLong();
    ticker = new Alarm(loop, this::onTick);
  }

  void start() {
    sockets.accept(this::onAccepted);
    ticker.within(loop.jitter(TICK));
  }

  ByteBufAllocator allocator() {
    return sockets.allocator();
  }

  /** Returns the connection to use for {@code peer}, or fails {@code reply} and returns null. */
  @Nullable Connection connectionTo(Peer peer, Reply<?> reply) {
    Connection connection = current.get(peer.id());
    if (connection != null) {
      return connection;
    }
    RondoException obstacle = obstacleTo(peer);
    if (obstacle != null) {
      reply.fail(obstacle);
      return null;
    }
    return dial(peer);
  }

  List<Peer> connectedMembers() {
    return current.values().stream()
        .map(connection -> requireNonNull(connection.peer()))
        .filter(Peer::isMember)
        .sorted(Comparator.comparing(Peer::id))
        .toList();
  }

  boolean isSuspected(Peer peer) {
    return !suspects.isEmpty() && !current.containsKey(peer.id()) && obstacleTo(peer) != null;
  }

  private @Nullable RondoException obstacleTo(Peer peer) {
    if (closed) {
      return new NodeClosedException("the node is closed");
    }
    if (!peer.isMember()) {
      return new UnreachableException(peer + " is not connected, and a client cannot be dialled");
    }
    Suspicion suspicion = suspects.get(peer);
    if (suspicion == null) {
      return null;
    }
    if (loop.nanoTime() - suspicion.sinceNanos() >= REDIAL_NANOS) {
      dial(peer);
    }
    return suspicion.cause();
  }

  /** Starts finding out whether {@code peer} is alive. */
  void probe(Peer peer) {
    if (!current.containsKey(peer.id()) && obstacleTo(peer) == null) {
      dial(peer);
    }
  }

  @CanIgnoreReturnValue
  private Connection dial(Peer peer) {
    return dialling.computeIfAbsent(peer, absent -> dial(peer.address(), peer));
  }

  private Connection dial(Address address, @Nullable Peer expected) {
    Connection connection = new Connection(transport, this, address, expected);
    connections.add(connection);
    loop.execute(
        () ->
            loop.supervise(
                sockets
                    .connect(address)
                    .whenComplete(
                        (socket, failure) -> {
                          if (failure == null) {
                            connection.open(socket);
                          } else {
                            connection.close(transport.asRoutine(failure), true);
                          }
                        })));
    return connection;
  }

  /** Finds out who listens at {@code address}. */
  CompletableFuture<Peer> identify(Address address) {
    if (closed) {
      return failedFuture(new NodeClosedException("the node is closed"));
    }
    for (Connection connection : connections) {
      Peer peer = connection.peer();
      if (address.equals(connection.dialled)
          ? connection.expected == null || peer != null
          : peer != null && address.equals(peer.address())) {
        return connection.greeted.copy();
      }
    }
    return dial(address, null).greeted.copy();
  }

  private void onAccepted(Sockets.Socket socket) {
    if (closed || connections.size() >= MAX_CONNECTIONS) {
      socket.close();
      return;
    }
    Connection connection = new Connection(transport, this, null, null);
    connections.add(connection);
    connection.open(socket);
  }

  void onGreeted(Connection connection, Peer peer) {
    dialling.remove(connection.expected, connection);
    suspects.remove(peer);
    suspects.remove(connection.expected);
    Connection older = current.put(peer.id(), connection);
    if (older == null) {
      return;
    }
    if (older.peerSession() != connection.peerSession()) {
      older.close(older.unreachable("it has restarted"), false);
      notifyWatchers(peer.id());
    } else if (dialledByLowerId(older, peer) && !dialledByLowerId(connection, peer)) {
      // Both ends dialled at once. Both pick the same one, and the other is left to go idle.
      current.put(peer.id(), older);
    }
  }

  private boolean dialledByLowerId(Connection connection, Peer peer) {
    return (connection.dialled != null) == (transport.self().id().compareTo(peer.id()) < 0);
  }

  void onClosed(Connection connection, @Nullable RondoException suspicion) {
    connections.remove(connection);
    dialling.remove(connection.expected, connection);
    Peer peer = connection.peer() != null ? connection.peer() : connection.expected;
    if (peer == null || closed) {
      return;
    }
    boolean wasCurrent = current.remove(peer.id(), connection);
    if (wasCurrent) {
      connections.stream()
          .filter(spare -> peer.equals(spare.peer()))
          .findFirst()
          .ifPresent(spare -> current.put(peer.id(), spare));
    }
    if (suspicion != null && peer.isMember() && !current.containsKey(peer.id())) {
      suspects.put(peer, new Suspicion(suspicion, loop.nanoTime()));
    }
    if (wasCurrent || !current.containsKey(peer.id())) {
      notifyWatchers(peer.id());
    }
  }

  /** Watchers run later, so that they see the pool at rest; one cancelled meanwhile does not. */
  private void notifyWatchers(NodeId id) {
    for (Runnable watcher : watchers.get(id)) {
      loop.execute(
          () -> {
            if (watchers.remove(id, watcher)) {
              watcher.run();
            }
          });
    }
  }

  Transport.Watch watch(Peer peer, Runnable watcher) {
    watchers.put(peer.id(), watcher);
    Connection connection = current.get(peer.id());
    if (connection != null) {
      connection.onWatched();
    } else if (obstacleTo(peer) == null) {
      dial(peer);
    } else {
      notifyWatchers(peer.id());
    }
    return () -> watchers.remove(peer.id(), watcher);
  }

  boolean isWatching(Connection connection, Peer peer) {
    return watchers.containsKey(peer.id()) && !isSpare(connection, peer);
  }

  /** Says whether a connection is to be closed as soon as it has been idle for a moment. */
  boolean isUnwanted(Connection connection, Peer peer) {
    return isSpare(connection, peer) || avoided.contains(peer.id());
  }

  private boolean isSpare(Connection connection, Peer peer) {
    // Every idle connection asks at every tick, and there is seldom a spare to look for.
    return connections.size() != current.size() && !connection.equals(current.get(peer.id()));
  }

  private void onTick() {
    ticker.within(TICK);
    long now = loop.nanoTime();
    suspects.values().removeIf(suspicion -> now - suspicion.sinceNanos() > FORGET_NANOS);
    List.copyOf(connections).forEach(Connection::onTick);
  }

  void close() {
    closed = true;
    ticker.stop();
    watchers.clear();
    current.clear();
    NodeClosedException cause = new NodeClosedException("the node is closed");
    List.copyOf(connections).forEach(connection -> connection.close(cause, false));
  }
}
