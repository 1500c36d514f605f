package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.ReplicaCounts;
import io.rondo.core.agreement.raft.Log;
import io.rondo.core.agreement.raft.LogEntry;
import io.rondo.core.agreement.raft.Raft;
import io.rondo.core.agreement.raft.Roster;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands the requests that reach a member to its replicas. */
final class Porter {
  private final Replicas replicas;
  private final Surroundings around;
  private final Predicate<String> hosted;
  private final Consumer<GroupId> onDeleted;

  Porter(Replicas replicas, Predicate<String> hosted, Consumer<GroupId> onDeleted) {
    this.onDeleted = onDeleted;
    this.replicas = replicas;
    this.hosted = hosted;
    around = replicas.around;
  }

  void open() {
    Transport transport = around.transport();
    transport.handle(Letter.CONTROL, this::deliver);
    transport.handle(Letter.BULK, this::deliver);
    transport.handle(Call.RPC, this::onCall);
    answer(Errands.ADOPT, this::adopt);
    transport.serve(
        Errands.PAGE, (from, page) -> seated(from, page.group(), page.seat()).receive(page));
    answer(Errands.OFFER, this::onOffer);
    answer(Errands.RESIGN, this::resign);
    answer(Errands.INSPECT, (from, group) -> held(from, group).standing());
    answer(Errands.COUNT, (from, unused) -> count());
    transport.serve(Errands.DISMISS, this::dismiss);
    transport.serve(Errands.DELETE, (from, group) -> delete(held(from, group)));
    transport.serve(
        Errands.REVIVE,
        (from, revival) -> revive(held(from, revival.group()), revival.successor()));
  }

  private <Q, R> void answer(Rpc<Q, R> rpc, BiFunction<Peer, Q, R> handler) {
    around
        .transport()
        .handle(rpc, (from, request, reply) -> reply.succeed(handler.apply(from, request)));
  }

  private void deliver(Peer from, List<Letter> letters, Reply<List<Letter>> reply) {
    List<Letter> admitted = new ArrayList<>(letters.size());
    for (Letter letter : letters) {
      Replica replica = replicas.find(letter.group());
      if (replica == null || around.door().mayHold(replica.group.name(), from.id())) {
        admitted.add(letter);
      }
    }
    replicas.deliver(from, admitted, reply);
  }

  private void onCall(Peer from, Call call, Reply<Answer> reply) {
    Replica replica = find(from, call.group());
    if (replica != null && replica.isActive()) {
      replica.serve(call, reply);
    } else {
      reply.succeed(Answer.of(Answer.Verdict.ELSEWHERE, 0));
    }
  }

  private Seat adopt(Peer from, Errands.Adopt request) {
    requireHosted(request.type());
    around.door().requireUser(request.group().name(), from.id());
    around.door().requireFit(request.group().name(), request.type());
    Replica unused = find(from, request.group().number()); // It may have another name.
    return replicas.adopt(request);
  }

  private boolean onOffer(Peer from, Errands.Offer offer) {
    seated(from, offer.group(), offer.seat()).receive(from, offer);
    return true;
  }

  private ReplicaCounts count() {
    List<Replica> held = replicas.all().stream().filter(replica -> !replica.isBlank()).toList();
    List<Placement> led = held.stream().flatMap(replica -> replica.placement().stream()).toList();
    long moving = led.stream().filter(placement -> !placement.isSettled()).count();
    long leaderless = held.stream().filter(replica -> replica.referral().leader() == null).count();
    return new ReplicaCounts(held.size(), led.size(), (int) moving, (int) leaderless);
  }

  private boolean resign(Peer from, Errands.Resignation request) {
    return held(from, request.group())
        .placement()
        .map(placement -> placement.resign(request.seat()))
        .orElse(false);
  }

  private CompletableFuture<Boolean> delete(Replica replica) {
    onDeleted.accept(replica.group);
    return replicas.discard(replica);
  }

  private CompletableFuture<Boolean> dismiss(Peer from, Errands.Dismissal dismissal) {
    Replica replica = seated(from, dismissal.group(), dismissal.seat());
    return replica.isDismissedAt(dismissal.commit())
        ? replicas.discard(replica)
        : completedFuture(false);
  }

  /** The successor has a machine of its own, which must find the state in the image. */
  private CompletableFuture<Boolean> revive(Replica old, long successor) {
    requireHosted(old.archive.charter().type());
    if (!old.isActive() || !old.applier().isFleeting()) {
      return reseat(old, successor);
    }
    return old.applier()
        .pin()
        .thenComposeAsync(whole -> reseat(old, successor), around.facilities()::post);
  }

  /**
   * Ends the log with a roster of one new seat, which then elects itself and commits it all. The
   * clock leaps, so that fences drawn from it pass any in the entries that were lost.
   */
  private CompletableFuture<Boolean> reseat(Replica old, long successor) {
    if (!replicas.remove(old)) {
      throw around.transport().notServed("this group");
    }
    Charter before = old.archive.charter();
    long seat = replicas.newSeat();
    Log log = old.raft.log();
    long term = old.raft.term() + 1;
    long time = Math.max(log.get(log.last()).time(), around.loop().wallMillis() * 1000);
    Roster alone = new Roster(List.of(new Seat(seat, around.self(), true)), log.roster().chosen());
    old.raft.flush();
    long saved = around.isOnDisk() ? log.last() : before.image().index();
    List<LogEntry> entries = log.between(saved, log.last());
    entries.add(new LogEntry(term, time, alone, new byte[0]));
    Raft.Change change = new Raft.Change(term, Raft.NOBODY, saved + 1, entries);
    Charter after =
        new Charter(
            new GroupId(before.group().name(), successor),
            before.type(),
            seat,
            around.self().incarnation(),
            before.image());
    return old.end(false)
        .thenComposeAsync(closed -> old.archive.recharter(after, change), around.facilities()::post)
        .thenApply(found -> replicas.add(found).isActive());
  }

  private void requireHosted(String type) {
    if (!hosted.test(type)) {
      throw around.transport().notServed("groups of type '" + type + "'");
    }
  }

  /** Every request gets its replica here, so that none can miss the rule. */
  private @Nullable Replica find(Peer from, long group) {
    Replica replica = replicas.find(group);
    if (replica != null) {
      around.door().requireUser(replica.group.name(), from.id());
    }
    return replica;
  }

  private Replica held(Peer from, long group) {
    Replica replica = find(from, group);
    if (replica == null) {
      throw around.transport().notServed("this group");
    }
    return replica;
  }

  private Replica seated(Peer from, long group, long seat) {
    Replica replica = held(from, group);
    if (replica.seat != seat) {
      throw around.transport().notServed("this seat");
    }
    return replica;
  }
}
