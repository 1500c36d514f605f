package io.rondo.core.transport.internal;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Requests and replies between nodes, shared by every protocol. It lives on the loop.
 *
 * <p>Every call ends: with an answer, when its peer is found dead, or at the timeout of its {@link
 * Rpc}. Nothing is sent twice; whether to retry is the protocol's decision.
 */
public sealed class Transport permits ScopedTransport {

  /** Serves one kind of request. A {@link RondoException} that it throws goes to the caller. */
  public interface Handler<Q, R> {
    /** Takes a request from an authenticated peer, and answers now or later. */
    void handle(Peer from, Q request, Reply<R> reply);
  }

  /** A standing interest in whether a peer is alive. */
  public interface Watch {
    /** Ends the interest. */
    void cancel();
  }

  record Service<Q, R>(Rpc<Q, R> rpc, Handler<Q, R> handler) {}

  private final Peer self;
  private final Loop loop;
  private final Sockets sockets;
  private final Pool pool;
  private final Map<Long, Service<?, ?>> services = new HashMap<>();

  /** Creates the transport of the node {@code self}. */
  public Transport(Peer self, Loop loop, Sockets sockets) {
    this.self = self;
    this.loop = loop;
    this.sockets = sockets;
    this.pool = new Pool(this, sockets);
  }

  /** Creates a view of {@code node}'s connections, in which it is known as {@code self}. */
  Transport(Transport node, Peer self) {
    this.self = self;
    loop = node.loop;
    sockets = node.sockets;
    pool = node.pool;
  }

  /** Starts taking connections. */
  public void start() {
    pool.start();
  }

  /** Returns this node. */
  public Peer self() {
    return self;
  }

  /** Returns this node's loop. */
  public Loop loop() {
    return loop;
  }

  /** Registers the handler of a request. */
  public <Q, R> void handle(Rpc<Q, R> rpc, Handler<Q, R> handler) {
    Service<?, ?> other = services.putIfAbsent(rpc.id(), new Service<>(rpc, handler));
    checkState(other == null, "%s is already served", rpc.name());
  }

  void withdraw(Rpc<?, ?> rpc) {
    services.remove(rpc.id());
  }

  /** Registers a handler that answers with a future, which must complete on the loop. */
  public <Q, R> void serve(Rpc<Q, R> rpc, BiFunction<Peer, Q, CompletableFuture<R>> handler) {
    handle(
        rpc,
        (from, request, reply) ->
            loop.supervise(
                handler
                    .apply(from, request)
                    .handle(
                        (answer, failure) -> {
                          if (failure == null) {
                            reply.succeed(answer);
                          } else {
                            reply.fail(asRoutine(failure));
                          }
                          return true;
                        })));
  }

  /** Sends a request. The outcome may come before this returns, and does if it is to this node. */
  public <Q, R> void call(Peer to, Rpc<Q, R> rpc, Q request, Reply<R> reply) {
    GuardedReply<R> guarded = new GuardedReply<>(reply, loop);
    if (to.id().equals(self.id())) {
      callSelf(rpc, request, guarded);
      return;
    }
    Connection connection = pool.connectionTo(to, guarded);
    if (connection != null) {
      connection.call(rpc, request, guarded);
    }
  }

  /**
   * Sends a request on a later turn of the loop, so that its outcome never interrupts the caller.
   */
  public <Q, R> CompletableFuture<R> request(Peer to, Rpc<Q, R> rpc, Q request) {
    CompletableFuture<R> answer = new CompletableFuture<>();
    loop.execute(() -> call(to, rpc, request, Reply.into(answer)));
    return answer;
  }

  @SuppressWarnings("unchecked") // An id stands for one Rpc, and so for its types.
  private <Q, R> void callSelf(Rpc<Q, R> rpc, Q request, GuardedReply<R> reply) {
    Service<Q, R> service = (Service<Q, R>) service(rpc.id());
    if (service == null) {
      reply.fail(notServed(rpc.name()));
    } else {
      dispatch(service, self, request, reply);
    }
  }

  @Nullable Service<?, ?> service(long rpcId) {
    return services.get(rpcId);
  }

  <Q, R> void dispatch(Service<Q, R> service, Peer from, Q request, GuardedReply<R> reply) {
    try {
      service.handler().handle(from, request, reply);
    } catch (RuntimeException e) {
      reply.fail(asRoutine(e));
    }
  }

  /** Returns the name of the overlay that this serves, or nothing for the main ring. */
  public Optional<String> overlay() {
    return Optional.empty();
  }

  /** Returns the refusal of something that this node does not serve, or not at present. */
  public RefusedException notServed(String what) {
    return new RefusedException(
        RefusedException.Reason.NOT_SERVED, self + " does not serve " + what);
  }

  /** Passes a routine failure through. Anything else is a bug, which is reported and summed up. */
  public RondoException asRoutine(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    if (cause instanceof RondoException routine) {
      return routine;
    }
    loop.report(cause);
    return new UnavailableException("internal error on " + self + ": " + cause);
  }

  /** Looks up all of a name's addresses afresh. */
  public CompletableFuture<List<Address>> resolve(Address name) {
    return sockets.resolve(name);
  }

  /** Finds out who listens at {@code address}, which may be this very node. */
  public CompletableFuture<Peer> identify(Address address) {
    return address.equals(self.address()) ? completedFuture(self) : pool.identify(address);
  }

  /** Dials the address that {@code peer} advertises, even if it is connected some other way. */
  public CompletableFuture<Boolean> answersAtItsAddress(Peer peer) {
    return Attempts.attempt(sockets.connect(peer.address()))
        .thenApply(
            socket -> {
              socket.ifPresent(Sockets.Socket::close);
              return socket.isPresent() && socket.get().remoteId().equals(peer.id());
            });
  }

  /** Returns the node with this id if it is this one or has a connection, and never dials. */
  public @Nullable Peer connected(NodeId id) {
    if (id.equals(self.id())) {
      return self;
    }
    Connection connection =
        pool.connectionTo(new Peer(id, Address.OF_CLIENT, 0), Replies.of(none -> {}, absent -> {}));
    return connection == null ? null : connection.peer();
  }

  /** Returns the members that have a connection, in the order of their ids. */
  public List<Peer> connectedMembers() {
    return pool.connectedMembers();
  }

  /** Names the peers that are to be asked only for want of others, and hung up on soon. */
  public void avoid(Set<NodeId> peers) {
    pool.avoided = peers;
  }

  /** Returns the peers that were last given to {@link #avoid}. */
  public Set<NodeId> avoided() {
    return pool.avoided;
  }

  /** Says whether the last attempt to reach {@code peer} failed. Asking prompts another. */
  public boolean isSuspected(Peer peer) {
    return pool.isSuspected(peer);
  }

  /** Starts finding out whether {@code peer} is alive, for {@link #isSuspected} to tell later. */
  public void probe(Peer peer) {
    pool.probe(peer);
  }

  /**
   * Keeps a connection to {@code peer} under heartbeats, and runs {@code onBreak} once if it ends.
   */
  public Watch watch(Peer peer, Runnable onBreak) {
    return pool.watch(peer, onBreak);
  }

  /** Closes every connection and fails every call. */
  public void close() {
    pool.close();
  }
}
