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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Hands the requests that reach a member to its replicas. */
final class Porter {
  private final Replicas replicas;
  private final Surroundings around;
  private final Predicate<String> hosted;

  Porter(Replicas replicas, Predicate<String> hosted) {
    this.replicas = replicas;
    this.hosted = hosted;
    around = replicas.around;
  }

  void open() {
    Transport transport = around.transport();
    transport.handle(Letter.CONTROL, replicas::deliver);
    transport.handle(Letter.BULK, replicas::deliver);
    transport.handle(Call.RPC, this::onCall);
    answer(Errands.ADOPT, (from, request) -> adopt(request));
    transport.serve(Errands.PAGE, (from, page) -> seated(page.group(), page.seat()).receive(page));
    answer(Errands.OFFER, this::onOffer);
    answer(Errands.RESIGN, (from, request) -> resign(request));
    answer(Errands.INSPECT, (from, group) -> held(group).standing());
    answer(Errands.COUNT, (from, unused) -> count());
    transport.serve(Errands.DISMISS, (from, dismissal) -> dismiss(dismissal));
    transport.serve(Errands.DELETE, (from, group) -> replicas.discard(held(group)));
    transport.serve(
        Errands.REVIVE, (from, revival) -> revive(held(revival.group()), revival.successor()));
  }

  private <Q, R> void answer(Rpc<Q, R> rpc, BiFunction<Peer, Q, R> handler) {
    around
        .transport()
        .handle(rpc, (from, request, reply) -> reply.succeed(handler.apply(from, request)));
  }

  private void onCall(Peer from, Call call, Reply<Answer> reply) {
    Replica replica = replicas.find(call.group());
    if (replica != null && replica.isActive()) {
      replica.serve(call, reply);
    } else {
      reply.succeed(Answer.of(Answer.Verdict.ELSEWHERE, 0));
    }
  }

  private Seat adopt(Errands.Adopt request) {
    requireHosted(request.type());
    return replicas.adopt(request);
  }

  private boolean onOffer(Peer from, Errands.Offer offer) {
    seated(offer.group(), offer.seat()).receive(from, offer);
    return true;
  }

  private ReplicaCounts count() {
    List<Replica> held = replicas.all().stream().filter(replica -> !replica.isBlank()).toList();
    List<Placement> led = held.stream().flatMap(replica -> replica.placement().stream()).toList();
    long moving = led.stream().filter(placement -> !placement.isSettled()).count();
    long leaderless = held.stream().filter(replica -> replica.referral().leader() == null).count();
    return new ReplicaCounts(held.size(), led.size(), (int) moving, (int) leaderless);
  }

  private boolean resign(Errands.Resignation request) {
    return held(request.group())
        .placement()
        .map(placement -> placement.resign(request.seat()))
        .orElse(false);
  }

  private CompletableFuture<Boolean> dismiss(Errands.Dismissal dismissal) {
    Replica replica = seated(dismissal.group(), dismissal.seat());
    return replica.isDismissedAt(dismissal.commit())
        ? replicas.discard(replica)
        : completedFuture(false);
  }

  /**
   * Ends the log with a roster of one new seat, which then elects itself and commits it all. The
   * clock leaps, so that fences drawn from it pass any in the entries that were lost.
   */
  private CompletableFuture<Boolean> revive(Replica old, long successor) {
    Charter before = old.archive.charter();
    requireHosted(before.type());
    replicas.remove(old);
    long seat = replicas.newSeat();
    Log log = old.raft.log();
    long term = old.raft.term() + 1;
    long time = Math.max(log.get(log.last()).time(), around.loop().wallMillis() * 1000);
    Roster alone = new Roster(List.of(new Seat(seat, around.self(), true)), log.roster().chosen());
    old.raft.flush();
    Raft.Change change =
        new Raft.Change(
            term,
            Raft.NOBODY,
            log.last() + 1,
            List.of(new LogEntry(term, time, alone, new byte[0])));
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

  private Replica held(long group) {
    Replica replica = replicas.find(group);
    if (replica == null) {
      throw around.transport().notServed("this group");
    }
    return replica;
  }

  private Replica seated(long group, long seat) {
    Replica replica = held(group);
    if (replica.seat != seat) {
      throw around.transport().notServed("this seat");
    }
    return replica;
  }
}
