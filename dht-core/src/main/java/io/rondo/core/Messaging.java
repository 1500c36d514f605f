package io.rondo.core;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.HandlerException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Talking to other nodes: requests, streams, topics and named overlays. Any thread may use it.
 *
 * <p>Any node can be reached by its id. One that cannot be dialled, such as a client, is reached
 * through a member, with TLS from end to end: the member can neither read nor forge what passes.
 * Values are encoded as a {@link Bucket}'s are. Handlers and listeners run off the node's own
 * thread, and may block.
 */
public interface Messaging extends Membership {
  /**
   * Answers requests of {@code protocol} from now on, many at a time.
   *
   * @throws IllegalStateException if the protocol has a handler already
   */
  @CanIgnoreReturnValue
  <Q, R> Registration handle(Protocol<Q, R> protocol, RequestHandler<Q, R> handler);

  /** Sends a request, with the node's timeout. */
  <Q, R> CompletableFuture<R> request(NodeId to, Protocol<Q, R> protocol, Q request);

  /**
   * Sends a request to a member, a client or this node. Its handler runs at most once.
   *
   * <p>It fails with {@link HandlerException} if the handler threw, and with {@link
   * RefusedException} if there is none. After {@link UnreachableException} or {@link
   * DeadlineExceededException} the handler may or may not have run.
   */
  <Q, R> CompletableFuture<R> request(
      NodeId to, Protocol<Q, R> protocol, Q request, Duration timeout);

  /**
   * Hands each stream that is opened under the name {@code protocol} to {@code handler}. Closing
   * the registration leaves open streams as they are.
   *
   * @throws IllegalStateException if the name has a handler already
   */
  @CanIgnoreReturnValue
  Registration accept(String protocol, StreamHandler handler);

  /** Opens a stream to any node. It fails with {@link RefusedException} if that has no handler. */
  CompletableFuture<ByteStream> open(NodeId to, String protocol);

  /** Returns the topic of this name. It sends nothing. */
  <M> Topic<M> topic(String name, Class<M> type);

  /** Returns a new handle on the token group of this name. It sends nothing until it is joined. */
  <M> Group<M> group(String name, Class<M> type);

  /** As {@link #group(String, Class)}, for messages that are bytes. */
  default Group<byte[]> group(String name) {
    return group(name, byte[].class);
  }

  /**
   * Makes this member a member of an overlay too, founding it if nobody has. It completes once the
   * node has caught up there. If the overlay refuses the node, it fails and leaves nothing behind.
   *
   * @throws IllegalStateException on a client, or if this node has the overlay open already
   */
  CompletableFuture<Overlay> joinOverlay(OverlaySpec spec);

  /**
   * Opens an overlay as its client, which holds nothing. It need not have members yet.
   *
   * @throws IllegalStateException if this node has the overlay open already
   */
  CompletableFuture<Overlay> useOverlay(OverlaySpec spec);

  /**
   * Lists an overlay's members without opening it, so it works whether or not this node has. It
   * makes one attempt, and gives none at once if nobody claims to be a member.
   */
  CompletableFuture<List<Peer>> membersOf(OverlaySpec spec);

  /** Returns the members that this node has a connection to at present. */
  CompletableFuture<List<Peer>> connectedMembers();

  /**
   * Has a client keep away from these members, in place of any named before. It starts its lookups
   * at others or at its seeds, asks none of these to relay, and hangs up on one of these after 5
   * seconds without a call or a stream. A member needs its neighbours, and takes no notice.
   */
  void avoid(Set<NodeId> members);
}
