package io.rondo.core;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.datagram.Datagrams;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.node.NodeBuilder;
import io.rondo.core.node.RealHost;
import io.rondo.core.routing.Links;
import io.rondo.core.routing.Lookup;
import io.rondo.core.routing.Routing;
import io.rondo.core.transport.Peer;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A running member or client of a ring. Any thread may use it.
 *
 * <pre>{@code
 * try (Node node = Node.builder(network, Chord.routing()).join("10.0.0.5:7400").start()) {
 *   node.bucket("towns", String.class).put("tomo", "Saitama").join();
 * }
 * }</pre>
 *
 * <p>Futures never complete on the node's own thread, so a callback may block or {@code join()}.
 */
public interface Node extends Buckets, Messaging, AutoCloseable {

  /** Starts describing a node of {@code network}. All members of a ring share one routing. */
  static Builder builder(Network network, Routing routing) {
    return new NodeBuilder(network, routing, RealHost::new);
  }

  /** Returns this node as others know it. */
  Peer self();

  /** Returns this node's keys, with which a service signs or proves itself in the node's name. */
  Identity identity();

  /** Returns the hash of this node's key. */
  default NodeId id() {
    return self().id();
  }

  /**
   * Returns the {@code HOST:PORT} at which others can join through this member.
   *
   * @throws IllegalStateException on a client
   */
  default String address() {
    checkState(self().isMember(), "a client has no address");
    return self().address().toString();
  }

  /**
   * Completes once this node is on the ring and, if a member, has caught up on its ranges. Calls
   * need not wait for it.
   *
   * <p>It fails at once if the ring refuses the node, and after the node's timeout if no seed could
   * be reached. The node keeps trying either way, and this may be called again. Once a member's
   * disk has failed, it fails for good.
   */
  CompletableFuture<Void> ready();

  /**
   * As {@link #ready()}, but fails as soon as {@code patience} is up and the seeds have been tried.
   */
  CompletableFuture<Void> ready(Duration patience);

  /** Walks the ring, and returns its members in the order of their ids. */
  CompletableFuture<List<Peer>> members();

  /** Routes to the owner of {@code position} afresh, with no help from the owner cache. */
  CompletableFuture<Lookup> lookup(long position);

  /** Returns the certificates and grants of the nodes that this one deals with. */
  Admissions admissions();

  /** Returns the way to linearizable values, fenced locks and replicated state machines. */
  Agreements agreements();

  /** Returns the way to sealed datagrams, which cross NATs. */
  Datagrams datagrams();

  /** Returns this member's figures; a client's are all zero. */
  CompletableFuture<Status> status();

  /** Asks another member for its figures. */
  CompletableFuture<Status> statusOf(Peer member);

  /** Asks a member, which may be this node, for its neighbours and long links. */
  CompletableFuture<Links> linksOf(Peer member);

  /**
   * Asks a member, which may be this node, about the token groups that it is in. It leaves out
   * those whose {@link GroupRule} does not admit this node; on an open network it tells only
   * itself.
   */
  CompletableFuture<List<Group.Summary>> groupsOf(Peer member);

  /**
   * Copies this member's data directory, as it is at one instant, to {@code folder}, which must not
   * exist. To restore it, start a node with a copy of that folder for its data directory; what it
   * holds is merged into the ring, where anything written since wins.
   *
   * @throws IllegalStateException if the node has no data directory
   */
  CompletableFuture<Void> backup(Path folder);

  /**
   * Declares that the replicas which the ring has lost so far are not coming back. Their ranges
   * stop being degraded, and a miss there is "absent" again.
   */
  CompletableFuture<Void> acceptLoss();

  /**
   * Lets calls in hand finish, hands this node's ranges to those who stay, leaves the ring, and
   * frees its threads and port. Each wait is bounded by the node's timeout. It may be called twice,
   * and from a callback.
   */
  @Override
  void close();

  /** Stops at once and tells nobody, as a crash would: for demonstrations and tests. */
  void halt();

  /**
   * The settings of a node. Each method refuses nonsense with an {@link IllegalArgumentException}.
   */
  interface Builder {

    /** Sets the {@code HOST:PORT} to listen on. The default is any free port on 127.0.0.1. */
    @CanIgnoreReturnValue
    Builder listen(String address);

    /**
     * Sets the {@code HOST:PORT} that others are to dial, if it is not the one listened on. A node
     * that listens on every interface otherwise advertises the one that faces its seeds.
     */
    @CanIgnoreReturnValue
    Builder advertise(String address);

    /**
     * Adds seeds, each a {@code HOST:PORT} or several with commas between. A name stands for all
     * its DNS records and may include this node, so every instance of a service can be given the
     * same. A member with no seeds founds a ring.
     */
    @CanIgnoreReturnValue
    Builder join(String... seeds);

    /** Makes the node a client: it has the same API, holds nothing, and only dials out. */
    @CanIgnoreReturnValue
    Builder client();

    /**
     * Sets the node's key. The default is a new one at each start, which a member chooses so that
     * its id evens the ring's load.
     */
    @CanIgnoreReturnValue
    Builder identity(Identity identity);

    /**
     * Keeps this member's entries, key and known peers in {@code folder}, which is created if need
     * be. A write is then acknowledged only once it is synced to disk. It needs the optional
     * dependency {@code org.rocksdb:rocksdbjni}. The default is to keep everything in memory.
     */
    @CanIgnoreReturnValue
    Builder dataDirectory(Path folder);

    /**
     * Sets how long removals are remembered: a minute or more, and a day by default. A member that
     * is away for longer sets aside the old entries that the others no longer have.
     */
    @CanIgnoreReturnValue
    Builder tombstoneLifetime(Duration lifetime);

    /** Sets how many copies the ring keeps, from 1 to 7; 3 by default. All members must agree. */
    @CanIgnoreReturnValue
    Builder replicas(int copies);

    /**
     * Makes this member refuse to serve in a ring of fewer than {@code members}, from 1 to 64. With
     * more than half of a deployment, only one side of a partition goes on.
     */
    @CanIgnoreReturnValue
    Builder minimumMembers(int members);

    /** Lets readers of sets have this member apply {@code filter}. */
    @CanIgnoreReturnValue
    Builder filter(SetFilter<?, ?> filter);

    /**
     * Has this member apply {@code rule} to its bucket. A member without it refuses that bucket's
     * reads and writes, and cannot take over a range that holds any of its records.
     */
    @CanIgnoreReturnValue
    Builder rule(RecordRule<?> rule);

    /** As {@link #rule(RecordRule)}, for a bucket of shards, which this member then indexes. */
    @CanIgnoreReturnValue
    Builder rule(ShardRule rule);

    /** Keeps the groups that {@code rule} covers to the nodes that it admits. */
    @CanIgnoreReturnValue
    Builder rule(GroupRule rule);

    /**
     * Sets how many bytes one node may add to this member, less those that it removes; a used quota
     * is regained over a day. The default is 256 MiB on an open network, and elsewhere {@link
     * Long#MAX_VALUE}, which is no limit.
     */
    @CanIgnoreReturnValue
    Builder quota(long bytes);

    /** Sets how long a call may take; 15 seconds by default. */
    @CanIgnoreReturnValue
    Builder timeout(Duration timeout);

    /**
     * Starts the node, and returns once it listens. It joins in the background. A member with no
     * key yet first asks its seeds where one is needed, and waits up to 5 seconds for them.
     *
     * @throws UncheckedIOException if it cannot listen, or cannot use its data directory
     * @throws IllegalStateException if the settings conflict
     */
    Node start();
  }
}
