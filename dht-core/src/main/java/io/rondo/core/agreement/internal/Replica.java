package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.raft.Log;
import io.rondo.core.agreement.raft.Message;
import io.rondo.core.agreement.raft.Point;
import io.rondo.core.agreement.raft.Raft;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.async.Futures;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member's copy of one group: a {@link Raft} joined to the node's network, disk and threads.
 *
 * <p>It is dormant until its type is hosted. It is retired, and never acts as its seat again, if it
 * comes from a backup, since it may have voted since. It is halted if its machine has failed.
 */
final class Replica implements Raft.Port {
  private static final Logger log = LoggerFactory.getLogger(Replica.class);
  private static final int MAX_SENDERS = 32;

  /** What runs while the replica is active. */
  private record Works(Runner runner, Applier applier, NearbyReads nearby) {}

  final Surroundings around;
  final Archive archive;
  final Raft raft;
  final Clerk clerk;
  final GroupId group;
  final long seat;

  private final Replicas host;
  private final Shipment.Intake intake;

  /** Where each seat last wrote from, which is fresher than the roster and may not be in it. */
  private final Map<Long, Peer> senders = new HashMap<>();

  private @Nullable Works works;
  private @Nullable Office office;
  private @Nullable Image offered;
  private @Nullable Runnable deferredAck;
  private CompletableFuture<?> closed = completedFuture(true);
  private boolean ended;
  private long heardNanos;
  private long clockMillis;
  private long clockNanos;

  Replica(Replicas host, Archive.Found found) {
    this.host = host;
    around = host.around;
    group = found.charter().group();
    seat = found.charter().seat();
    ended = found.charter().incarnation() != around.self().incarnation();
    archive = new Archive(around, found);
    intake = new Shipment.Intake(archive);
    raft = new Raft(seat, found.stored(), this, around.loop().random());
    clerk = new Clerk(this, host);
    heardNanos = around.loop().nanoTime();
    setClock();
  }

  /** Starts acting, unless it does already or never may. */
  void start() {
    Runner runner = ended || works != null ? null : host.runnerFor(this);
    if (runner != null) {
      Applier applier = new Applier(this, runner);
      works = new Works(runner, applier, new NearbyReads(this, runner));
      if (!isBlank()) {
        applier.load();
      }
      touch();
    }
  }

  boolean isActive() {
    return works != null;
  }

  boolean isAwake() {
    return isActive() && !raft.isQuiet();
  }

  boolean hasEnded() {
    return ended;
  }

  boolean hasFailed() {
    return ended && archive.charter().incarnation() == around.self().incarnation();
  }

  boolean isBlank() {
    return archive.image().index() == 0;
  }

  Duration silence() {
    return Duration.ofNanos(around.loop().nanoTime() - heardNanos);
  }

  long logBytes() {
    return raft.log().weightBetween(raft.log().base(), raft.log().last());
  }

  Applier applier() {
    if (works == null) {
      throw new UnavailableException(around.self() + " does not run its replica of " + group);
    }
    return works.applier();
  }

  Optional<Placement> placement() {
    return Optional.ofNullable(office).map(leading -> leading.placement);
  }

  @Nullable Peer peerOf(long id) {
    Seat known = raft.log().roster().seat(id);
    return id == seat
        ? around.self()
        : senders.getOrDefault(id, known == null ? null : known.peer());
  }

  /** Returns the nodes that this replica deals with. */
  Stream<NodeId> contacts() {
    return Stream.concat(
            raft.log().roster().seats().stream().map(Seat::peer),
            Stream.ofNullable(peerOf(raft.leader())))
        .map(Peer::id);
  }

  /** Has {@link #flush} run at the end of this turn. */
  void touch() {
    host.touch(this);
  }

  void flush() {
    if (works == null) {
      return;
    }
    raft.flush();
    if (office != null && (!raft.isLeader() || office.term != raft.term())) {
      leaveOffice();
    }
    if (office == null && raft.isLeader()) {
      office = new Office(this, works.runner());
      clerk.hurry();
    }
    Applier applier = works.applier();
    applier.flush();
    if (office != null) {
      office.flush(applier.handed());
    }
    works.nearby().flush(applier.handed());
    if (deferredAck != null && !applier.isLoading()) {
      deferredAck.run();
      deferredAck = null;
    }
  }

  private void leaveOffice() {
    Office old = office;
    office = null;
    if (old != null) {
      old.close();
    }
  }

  void tick() {
    raft.tick();
    raft.trim(archive.image().index());
    placement().ifPresent(Placement::tick);
    touch();
  }

  void serve(Call call, Reply<Answer> reply) {
    if (office != null && raft.isLeader() && office.term == raft.term()) {
      office.serve(call, reply);
    } else if (!(call.kind() == Call.Kind.NEARBY
        && works != null
        && works.nearby().offer(call, reply))) {
      raft.wake();
      reply.succeed(referral());
    }
    touch();
  }

  Answer referral() {
    return new Answer(
        Answer.Verdict.ELSEWHERE, 0, isActive() ? peerOf(raft.leader()) : null, List.of());
  }

  void onApplied(long previous, List<Answer> answers) {
    if (office != null) {
      office.onApplied(previous, answers);
    }
  }

  void receive(Peer sender, long from, Message message) {
    if (senders.size() > MAX_SENDERS) {
      senders.clear();
    }
    senders.put(from, sender);
    heardNanos = around.loop().nanoTime();
    boolean swamped =
        message instanceof Message.Append append
            && append.previous() >= raft.log().last()
            && logBytes() > 2 * Office.MAX_LOG_BYTES;
    if (!swamped) {
      raft.step(from, message);
      touch();
    }
  }

  CompletableFuture<Boolean> receive(Errands.Page page) {
    requireNotLoading();
    heardNanos = around.loop().nanoTime();
    return intake.take(page);
  }

  void receive(Peer sender, Errands.Offer offer) {
    requireNotLoading();
    Image image = intake.finish(offer);
    offered = image;
    Message install = new Message.Install(offer.term(), image.point());
    if (offer.from() == Raft.NOBODY) {
      raft.step(Raft.NOBODY, install);
      raft.campaign();
      touch();
    } else {
      receive(sender, offer.from(), install);
    }
    if (offered != null) {
      archive.dropPages(image.serial(), image.pages());
      offered = null;
    }
  }

  private void requireNotLoading() {
    if (applier().isLoading()) {
      throw new OverloadedException(around.self() + " is loading another snapshot");
    }
  }

  /** Takes word that a seat is no longer on its node. */
  void onAbsent(long id) {
    placement().ifPresent(placement -> placement.onAbsent(id));
    if (!raft.isLeader()) {
      raft.onUnreachable(id);
    }
  }

  void onLost(NodeId node) {
    LongStream.concat(
            raft.log().roster().seats().stream().mapToLong(Seat::id), LongStream.of(raft.leader()))
        .filter(id -> peerOf(id) != null && requireNonNull(peerOf(id)).id().equals(node))
        .forEach(raft::onUnreachable);
  }

  Errands.Standing standing() {
    Log entries = raft.log();
    return new Errands.Standing(
        seat,
        !ended,
        hasFailed(),
        entries.rosterAt(entries.commit()),
        entries.commit(),
        entries.roster(),
        entries.lastTerm(),
        entries.last());
  }

  /** A voter has the entry that added it, so a roster from before then cannot dismiss it. */
  boolean isDismissedAt(long commit) {
    return commit >= raft.log().rosterIndex();
  }

  /** A leader that cannot use its disk would otherwise keep its place, and serve nothing. */
  void haltUnless(CompletableFuture<?> diskWork) {
    around
        .loop()
        .supervise(
            diskWork.whenComplete(
                (done, failure) -> {
                  if (failure != null) {
                    halt(Futures.cause(failure));
                  }
                }));
  }

  void halt(Throwable cause) {
    if (works != null) {
      log.error("Stopping the replica of {}, whose state machine or disk has failed", group, cause);
      raft.log()
          .roster()
          .seats()
          .forEach(other -> send(other.id(), new Message.Nudge(raft.term())));
      heardNanos = around.loop().nanoTime();
      around.loop().supervise(end(false));
      touch();
    }
  }

  /** Stops acting as its seat, and completes once the machine is closed, or destroyed too. */
  CompletableFuture<?> end(boolean destroy) {
    ended = true;
    leaveOffice();
    if (works != null) {
      Works stopped = works;
      works = null;
      stopped.nearby().close();
      closed = stopped.applier().close(destroy);
    } else if (destroy) {
      Runner idle = host.runnerFor(this);
      closed = idle == null ? closed : idle.close(closed, true);
    }
    return closed;
  }

  private void setClock() {
    clockMillis = raft.log().get(raft.log().last()).time();
    clockNanos = around.loop().nanoTime();
  }

  /**
   * Counts on from when the last entry arrived, so the group's clock may lag but never runs ahead.
   */
  @Override
  public long clock() {
    return clockMillis + (around.loop().nanoTime() - clockNanos) / 1_000_000;
  }

  @Override
  public void send(long to, Message message) {
    Peer peer = peerOf(to);
    if (works == null || peer == null || to == seat) {
      return;
    }
    boolean urgent = !(message instanceof Message.Append && raft.canSpare(to));
    Runnable post =
        () -> host.courier.post(peer, new Letter(group.number(), seat, to, message), urgent);
    // A newcomer that is still loading must not look caught up, or it might be made the leader.
    if (message instanceof Message.Accepted && works.applier().isLoading()) {
      deferredAck = post;
    } else {
      post.run();
    }
  }

  @Override
  public void save(Raft.Change change, Runnable onDurable) {
    if (!raft.isLeader() && !change.entries().isEmpty()) {
      setClock();
    }
    if (around.isOnDisk()) {
      haltUnless(archive.save(change).thenRun(onDurable).thenRun(this::touch));
    } else {
      onDurable.run(); // A copy in the journal would last no longer than Raft's own.
      touch();
    }
  }

  @Override
  public void install(Point point) {
    Image image = requireNonNull(offered);
    offered = null;
    setClock();
    applier().install(image);
  }

  @Override
  public void sendSnapshot(long to) {
    long term = raft.term();
    Applier applier = applier();
    Shipment shipment = new Shipment(around, group.number(), requireNonNull(peerOf(to)), to);
    around
        .loop()
        .supervise(
            applier
                .pin()
                .thenCompose(
                    image ->
                        shipment
                            .sendPages(archive, image, 0)
                            .thenCompose(sent -> shipment.offer(seat, term, image)))
                .whenComplete(
                    (taken, failure) -> {
                      applier.unpin();
                      if (raft.term() == term) {
                        raft.onSnapshotEnded(to);
                      }
                    }));
  }
}
