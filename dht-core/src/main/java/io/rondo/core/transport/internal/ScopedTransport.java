package io.rondo.core.transport.internal;

import io.netty.buffer.ByteBuf;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The transport as one named overlay sees it: the node's connections and failure detector, with
 * requests of its own and a guard on both directions.
 *
 * <p>A node that enters an overlay brings an empty store, so it has a new incarnation there, and
 * one that only uses the overlay is a client there. Each request says which its sender is.
 */
public final class ScopedTransport extends Transport {
  private static final int MAX_ALIASES = 4096;

  /** A request that does nothing, sent to get a connection. */
  public static final Rpc<Boolean, Boolean> KNOCK =
      Rpc.control("overlay/knock/1", Boolean.class, Boolean.class);

  /** The nodes that have a grant. */
  public interface Holders {
    /** The holders of a grant that nobody asks for. */
    Holders EVERYONE = id -> Optional.of(true);

    /** Says whether a node is one, or nothing if it is not connected and so cannot be told. */
    Optional<Boolean> include(NodeId id);
  }

  /**
   * Whom an overlay admits.
   *
   * @param members who may sit on its ring
   * @param clients who else may use it
   * @param grantedMembers who has the grant that members need as well
   * @param grantedClients who has the grant that clients need as well
   */
  public record Admission(
      Predicate<NodeId> members,
      Predicate<NodeId> clients,
      Holders grantedMembers,
      Holders grantedClients) {
    /** Says whether this node, or one that is connected, may sit on the ring. */
    public boolean admitsMember(NodeId id) {
      return members.test(id) && grantedMembers.include(id).orElse(false);
    }

    boolean admitsClient(NodeId id) {
      return clients.test(id) && grantedClients.include(id).orElse(false);
    }
  }

  private record Asked<Q>(boolean member, long incarnation, Q request) {}

  private final Transport node;
  private final String name;
  private final long salt;
  private final Admission admission;
  private final List<Rpc<?, ?>> served = new ArrayList<>();

  /** Peers as the overlay knows them, and as the failure detector does. */
  private final Map<Peer, Peer> aliases = new LinkedHashMap<>();

  private final Map<Long, Watch> watches = new LinkedHashMap<>();

  /** Calls to members whose grants are not known yet, in their order. */
  private final Map<NodeId, List<Consumer<RondoException>>> held = new HashMap<>();

  private long watched;
  private boolean closed;

  /** Creates the view of the overlay {@code name}, for one of its members or a client. */
  public ScopedTransport(Transport node, String name, boolean member, Admission admission) {
    super(node, within(node.self(), member, node.loop().random().nextLong()));
    this.node = node;
    this.name = name;
    this.salt = Rpc.idOf("overlay/" + name);
    this.admission = admission;
  }

  private static Peer within(Peer peer, boolean member, long incarnation) {
    return new Peer(peer.id(), member ? peer.address() : Address.OF_CLIENT, incarnation);
  }

  @Override
  public Optional<String> overlay() {
    return Optional.of(name);
  }

  @Override
  public <Q, R> void handle(Rpc<Q, R> rpc, Handler<Q, R> handler) {
    Rpc<Asked<Q>, Optional<R>> scoped = scoped(rpc);
    served.add(scoped);
    node.handle(
        scoped,
        (from, asked, reply) -> {
          Peer sender = within(from, asked.member(), asked.incarnation());
          if (!admission.admitsMember(from.id())
              && (sender.isMember() || !admission.admitsClient(from.id()))) {
            reply.succeed(Optional.empty());
            return;
          }
          if (aliases.put(keyOf(sender), from) == null && aliases.size() > MAX_ALIASES) {
            aliases.remove(aliases.keySet().iterator().next());
          }
          handler.handle(
              sender,
              asked.request(),
              Replies.of(answer -> reply.succeed(Optional.of(answer)), reply::fail));
        });
  }

  @Override
  public <Q, R> void call(Peer to, Rpc<Q, R> rpc, Q request, Reply<R> reply) {
    if (!isStranger(to) && (held.isEmpty() || !held.containsKey(to.id()))) {
      send(to, rpc, request, reply);
      return;
    }
    // Nothing may be sent to a node before its certificate has been seen.
    List<Consumer<RondoException>> waiting = held.computeIfAbsent(to.id(), id -> new ArrayList<>());
    waiting.add(
        ifStranger -> {
          if (isStranger(to)) {
            reply.fail(ifStranger);
          } else {
            send(to, rpc, request, reply);
          }
        });
    if (waiting.size() == 1) {
      Consumer<RondoException> release =
          failure -> {
            held.remove(to.id());
            waiting.forEach(call -> call.accept(failure));
          };
      node.call(
          alias(to),
          KNOCK,
          true,
          Replies.of(met -> release.accept(new UnreachableException(to + " has gone")), release));
    }
  }

  private boolean isStranger(Peer peer) {
    return peer.isMember() && admission.grantedMembers().include(peer.id()).isEmpty();
  }

  private <Q, R> void send(Peer to, Rpc<Q, R> rpc, Q request, Reply<R> reply) {
    if (closed) {
      reply.fail(new NodeClosedException("the overlay '" + name + "' is closed"));
    } else if (isBarred(to)) {
      reply.fail(new UnreachableException(to + " is not admitted to the overlay '" + name + "'"));
    } else {
      node.call(
          alias(to),
          scoped(rpc),
          new Asked<>(self().isMember(), self().incarnation(), request),
          Replies.of(
              answer -> answer.ifPresentOrElse(reply::succeed, () -> reply.fail(refusalBy(to))),
              reply::fail));
    }
  }

  private RefusedException refusalBy(Peer member) {
    return new RefusedException(
        RefusedException.Reason.NOT_ADMITTED,
        member + " does not admit this node to the overlay '" + name + "'");
  }

  private boolean isBarred(Peer peer) {
    return peer.isMember()
        && !(admission.members().test(peer.id())
            && admission.grantedMembers().include(peer.id()).orElse(true));
  }

  private Peer alias(Peer peer) {
    return aliases.getOrDefault(keyOf(peer), peer);
  }

  /** A node that only looks in is a new client each time, and one alias does for all of those. */
  private static Peer keyOf(Peer peer) {
    return peer.isMember() ? peer : within(peer, false, 0);
  }

  @Override
  public boolean isSuspected(Peer peer) {
    return isBarred(peer) || node.isSuspected(alias(peer));
  }

  @Override
  public void probe(Peer peer) {
    node.probe(alias(peer));
  }

  @Override
  public Watch watch(Peer peer, Runnable onBreak) {
    long number = watched++;
    Watch watch =
        node.watch(
            alias(peer),
            () -> {
              watches.remove(number);
              onBreak.run();
            });
    watches.put(number, watch);
    return () -> {
      watches.remove(number);
      watch.cancel();
    };
  }

  /** Stops serving and asking, and leaves the node's connections as they are. */
  @Override
  public void close() {
    closed = true;
    served.forEach(node::withdraw);
    served.clear();
    watches.values().forEach(Watch::cancel);
    watches.clear();
  }

  /** An empty reply is a refusal of admission. */
  private <Q, R> Rpc<Asked<Q>, Optional<R>> scoped(Rpc<Q, R> rpc) {
    return new Rpc<>(
        rpc.name(),
        rpc.id() ^ salt,
        new AskedCodec<>(rpc.request()),
        new AnswerCodec<>(rpc.reply()),
        rpc.bulk(),
        rpc.paced(),
        rpc.timeout());
  }

  private record AskedCodec<Q>(Codec<Q> inner) implements Codec<Asked<Q>> {
    @Override
    public void write(Asked<Q> asked, ByteBuf out) {
      inner.write(asked.request(), out.writeBoolean(asked.member()).writeLong(asked.incarnation()));
    }

    @Override
    public Asked<Q> read(ByteBuf in) {
      return new Asked<>(in.readBoolean(), in.readLong(), inner.read(in));
    }
  }

  private record AnswerCodec<R>(Codec<R> inner) implements Codec<Optional<R>> {
    @Override
    public void write(Optional<R> answer, ByteBuf out) {
      out.writeBoolean(answer.isPresent());
      answer.ifPresent(present -> inner.write(present, out));
    }

    @Override
    public Optional<R> read(ByteBuf in) {
      return in.readBoolean() ? Optional.of(inner.read(in)) : Optional.empty();
    }
  }
}
