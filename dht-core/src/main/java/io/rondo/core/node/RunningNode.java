package io.rondo.core.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Admissions;
import io.rondo.core.ByteStream;
import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.Overlay;
import io.rondo.core.OverlaySpec;
import io.rondo.core.Registration;
import io.rondo.core.RequestHandler;
import io.rondo.core.Status;
import io.rondo.core.StreamHandler;
import io.rondo.core.Topic;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.async.Futures;
import io.rondo.core.datagram.Datagrams;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.overlay.Requests;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.ring.Seeds;
import io.rondo.core.routing.Links;
import io.rondo.core.routing.internal.RingWalk;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import io.rondo.core.transport.internal.Transport;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node, assembled: its part in the main ring, and all that rests on that. */
public final class RunningNode extends Participant implements Node {
  private static final Logger log = LoggerFactory.getLogger(RunningNode.class);

  private final Reception reception;
  private final Switchboard switchboard;
  private final Overlays overlays;
  private final NodeDatagrams datagrams;
  private final Groups groups;
  private final Inspector inspector;
  private final NodeAgreements agreements;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Boolean> freed = new CompletableFuture<>();

  /** Assembles a node that has yet to start, and closes {@code host} if it cannot. */
  static RunningNode on(Host host, Settings settings) {
    try {
      RunningNode node = new RunningNode(settings, host, new Reception(settings, host));
      host.adopt(node);
      return node;
    } catch (RuntimeException e) {
      host.close();
      throw e;
    }
  }

  private RunningNode(Settings settings, Host host, Reception reception) {
    this(settings, host, reception, new Transport(host.self(), host.loop(), reception.sockets()));
  }

  private RunningNode(Settings settings, Host host, Reception reception, Transport transport) {
    this(settings, host, reception, transport, new Seeds(transport, settings.seeds()));
  }

  private RunningNode(
      Settings settings, Host host, Reception reception, Transport transport, Seeds seeds) {
    super(
        "",
        host,
        transport,
        settings.timeout(),
        seeds,
        settings.open(),
        () ->
            new Member(
                settings.routing(),
                settings.store(),
                transport,
                seeds,
                host.storage(),
                host.offload(),
                settings.open()));
    this.reception = reception;
    groups = new Groups(this, reception);
    inspector = new Inspector(this, groups);
    agreements = new NodeAgreements(this, reception);
    reception.adopt(this);
    switchboard = new Switchboard(this, reception);
    datagrams = new NodeDatagrams(this, switchboard);
    overlays = new Overlays(this, settings.store(), reception);
  }

  void start() {
    loop.execute(
        () -> {
          reception.start();
          transport.start();
          agreements.start();
          if (member != null) {
            member.joiner().start();
          }
        });
  }

  /**
   * A founder has no seed to dial it back, so a node tries its own advertised address too. It only
   * warns, as many routers do not forward from the inside.
   */
  void checkAdvertisedAddress() {
    Consumer<Boolean> warn =
        answers -> {
          if (!answers && !closing.get()) {
            log.warn(
                "This node does not answer at its advertised address {} from here; if others cannot reach it either, correct that address",
                self().address());
          }
        };
    loop.execute(() -> loop.supervise(transport.answersAtItsAddress(self()).thenAccept(warn)));
  }

  /** Starts with the neighbours given instead of joining, to lay out a simulated ring. */
  public void startAmong(Neighbourhood around) {
    loop.execute(
        () -> {
          transport.start();
          agreements.start();
          member().store().layOut(around);
          member().ring().connect(around);
        });
  }

  /** Returns the parts of a member, for the simulator to look into. */
  public Member member() {
    return requireNonNull(member, "a client is not a member");
  }

  @Override
  public Peer self() {
    return host.self();
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready(timeout);
  }

  @Override
  public CompletableFuture<Void> ready(Duration patience) {
    return calls.perform(() -> awaitReady(patience));
  }

  @Override
  Requests requests() {
    return switchboard.requests;
  }

  @Override
  public <Q, R> Registration handle(Protocol<Q, R> protocol, RequestHandler<Q, R> handler) {
    return switchboard.handle(protocol, handler);
  }

  @Override
  public <Q, R> CompletableFuture<R> request(NodeId to, Protocol<Q, R> protocol, Q request) {
    return request(to, protocol, request, timeout);
  }

  @Override
  public <Q, R> CompletableFuture<R> request(
      NodeId to, Protocol<Q, R> protocol, Q request, Duration limit) {
    return switchboard.request(to, protocol, request, limit);
  }

  @Override
  public Registration accept(String protocol, StreamHandler handler) {
    return switchboard.accept(protocol, handler);
  }

  @Override
  public CompletableFuture<ByteStream> open(NodeId to, String protocol) {
    return switchboard.open(to, protocol);
  }

  @Override
  public <M> Topic<M> topic(String name, Class<M> type) {
    return switchboard.topic(name, type);
  }

  @Override
  public <M> Group<M> group(String name, Class<M> type) {
    return groups.open(name, type);
  }

  @Override
  public CompletableFuture<List<Peer>> connectedMembers() {
    return calls.run(() -> completedFuture(transport.connectedMembers()));
  }

  @Override
  public void avoid(Set<NodeId> members) {
    Set<NodeId> copy = Set.copyOf(members);
    if (member == null) {
      calls.post(() -> transport.avoid(copy));
    }
  }

  @Override
  public Datagrams datagrams() {
    return datagrams;
  }

  @Override
  public Agreements agreements() {
    return agreements.api();
  }

  @Override
  public CompletableFuture<Overlay> joinOverlay(OverlaySpec spec) {
    return overlays.open(spec, true);
  }

  @Override
  public CompletableFuture<Overlay> useOverlay(OverlaySpec spec) {
    return overlays.open(spec, false);
  }

  @Override
  public CompletableFuture<List<Peer>> membersOf(OverlaySpec spec) {
    return overlays.membersOf(spec);
  }

  @Override
  public Identity identity() {
    return host.identity();
  }

  @Override
  public Admissions admissions() {
    return reception;
  }

  @Override
  public CompletableFuture<Status> status() {
    return member == null
        ? call(() -> completedFuture(new Status(0, 0, 0, 0, 0, 0, 0, 0, 0)))
        : statusOf(self());
  }

  @Override
  public CompletableFuture<Status> statusOf(Peer peer) {
    return calls.run(
        () ->
            Store.figuresOf(transport, peer)
                .thenApply(
                    of ->
                        new Status(
                            of.entries(),
                            of.writes(),
                            of.held(),
                            of.moving(),
                            of.shortOfCopies(),
                            of.degraded(),
                            of.lost(),
                            of.disk().syncMicros(),
                            of.disk().queue())));
  }

  @Override
  public CompletableFuture<Links> linksOf(Peer peer) {
    return inspector.linksOf(peer);
  }

  @Override
  public CompletableFuture<List<Group.Summary>> groupsOf(Peer peer) {
    return inspector.groupsOf(peer);
  }

  @Override
  public CompletableFuture<Void> backup(Path folder) {
    Supplier<Optional<UncheckedIOException>> copy = host.backupTo(folder);
    return calls
        .run(() -> agreements.backUp(copy))
        .thenAccept(
            failure ->
                failure.ifPresent(
                    cause -> {
                      throw cause;
                    }));
  }

  @Override
  public CompletableFuture<Void> acceptLoss() {
    return call(
        () ->
            RingWalk.members(lookups)
                .thenCompose(
                    members ->
                        Futures.allOf(
                            members.stream()
                                .map(each -> Store.acceptLoss(transport, each))
                                .toList())));
  }

  @Override
  public void close() {
    datagrams.leave();
    end(
        () ->
            loop.supervise(
                groups
                    .leave()
                    .thenCompose(left -> agreements.leave())
                    .thenCompose(left -> overlays.leave())
                    .thenRun(this::leave)));
  }

  @Override
  public void halt() {
    end(this::stop);
  }

  private void end(Runnable how) {
    if (closing.compareAndSet(false, true)) {
      try {
        if (!stopped.isDone()) {
          loop.execute(how);
        }
        host.await(stopped);
        agreements.awaitMachines();
        host.close();
      } finally {
        freed.complete(true);
      }
    }
    host.await(freed);
  }

  @Override
  void onStop() {
    groups.stop();
    agreements.stop();
    overlays.stop();
    switchboard.stop();
    reception.stop();
  }

  @Override
  public String toString() {
    return "Node[" + self() + "]";
  }
}
