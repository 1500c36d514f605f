package io.rondo.core.ring;

import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a site linked to its nearest live neighbours, which keeps the ring closed.
 *
 * <p>There is one rule, and no separate procedure for insertion, closure or merge. Whenever two
 * sites talk they swap {@link Report}s. Every name in a report is a candidate; a candidate nearer
 * than the present link is asked for its own report; and whoever has spoken to us directly and is
 * nearest becomes the link. A side's list is always its link followed by the link's list, as in
 * Zave's corrected Chord, so a dead site is forgotten as soon as the sites beside it give it up.
 *
 * <p>Changes are pushed at once. Heartbeats are the transport's.
 */
public final class Ring {
  private static final Rpc<Report, Report> EXCHANGE =
      Rpc.control("ring/exchange/1", Report.class, Report.class);
  private static final Rpc<Neighbourhood, Boolean> GOODBYE =
      Rpc.control("ring/goodbye/1", Neighbourhood.class, Boolean.class);

  private static final Duration PUSH_DELAY = Duration.ofMillis(2);
  private static final Duration UNSETTLED_REFRESH = Duration.ofSeconds(1);
  private static final Duration SETTLED_REFRESH = Duration.ofSeconds(15);
  private static final Duration BAR = Duration.ofSeconds(1);

  private final Transport transport;
  private final Loop loop;
  private final Peer self;
  private final int capacity;
  private final Side successor;
  private final Side predecessor;
  private final List<Side> sides;
  private final Alarm pusher;
  private final Alarm refresher;
  private final List<BiConsumer<Neighbourhood, Neighbourhood>> listeners = new ArrayList<>();

  /** Sites with an exchange under way. */
  private final Set<Peer> asked = new HashSet<>();

  /** Sites that are to get our report. */
  private final Set<Peer> owed = new LinkedHashSet<>();

  /** Sites that just failed an exchange or said goodbye, whatever hearsay still claims. */
  private final Set<Peer> barred = new HashSet<>();

  private Trace trace = (side, place, link) -> {};
  private Neighbourhood neighbourhood;
  private boolean joined;
  private boolean left;

  /** Creates a disconnected site (place D) whose lists hold {@code capacity} members each. */
  public Ring(Transport transport, int capacity) {
    this.transport = transport;
    loop = transport.loop();
    self = transport.self();
    this.capacity = capacity;
    Trace current = (side, place, link) -> trace.moved(side, place, link);
    successor = new Side(Direction.SUCCESSOR, self, capacity, current);
    predecessor = new Side(Direction.PREDECESSOR, self, capacity, current);
    sides = List.of(successor, predecessor);
    neighbourhood = Neighbourhood.alone(self);
    pusher = new Alarm(loop, this::push);
    refresher = new Alarm(loop, this::refresh);
    transport.handle(EXCHANGE, this::onExchange);
    transport.handle(GOODBYE, this::onGoodbye);
  }

  /** Returns the members around this site. After {@link #leave} it no longer changes. */
  public Neighbourhood neighbourhood() {
    return neighbourhood;
  }

  /** Says whether this site has founded or entered a ring, though it may since have left. */
  public boolean hasJoined() {
    return joined;
  }

  /** Says whether this site has joined a ring and not left it. */
  public boolean isMember() {
    return joined && !left;
  }

  /** Returns how many members each list holds, in a ring that has enough. */
  public int capacity() {
    return capacity;
  }

  /** Says whether this site is on a ring or is opening its first links. */
  boolean isActive() {
    return successor.state() != Side.State.INACTIVE;
  }

  /** Registers a listener, which gets the old neighbourhood and the new. */
  public void onChange(BiConsumer<Neighbourhood, Neighbourhood> listener) {
    listeners.add(listener);
  }

  /** Tells {@code observer} of every step from now on. */
  void trace(Trace observer) {
    trace = observer;
  }

  /** Becomes a ring of one. */
  void found() {
    sides.forEach(side -> side.connect(List.of()));
    joined = true;
    publish();
  }

  /** Starts opening links to the neighbours that this site expects to have. */
  public void connect(Neighbourhood expected) {
    sides.forEach(side -> side.connect(expected.towards(side.direction)));
    expected.members().forEach(this::offer);
    evaluate();
  }

  /** Swaps reports with a site that may be on another ring, which is all that a merge needs. */
  void introduce(Peer stranger) {
    if (isActive() && !stranger.id().equals(self.id())) {
      exchange(stranger);
    }
  }

  /**
   * Takes word that {@code peer} is alive, and makes contact if it belongs in the lists but is not
   * there.
   */
  public void notice(Peer peer) {
    if (isMember()
        && neighbourhood.covers(peer.position())
        && !neighbourhood.members().contains(peer)
        && isUsable(peer)) {
      introduce(peer);
    }
  }

  /** Leaves the ring, and tells the neighbours so that they close it without waiting. */
  public CompletableFuture<?> leave() {
    left = true;
    List<Peer> links = sides.stream().map(Side::link).filter(Objects::nonNull).distinct().toList();
    freeze();
    return Attempts.gather(links, link -> transport.request(link, GOODBYE, neighbourhood));
  }

  /** Stops all repair, and keeps the neighbourhood as it stands. */
  public void freeze() {
    sides.forEach(Side::deactivate);
    pusher.stop();
    refresher.stop();
  }

  private void onExchange(Peer from, Report report, Reply<Report> reply) {
    if (!isActive() || !from.isMember()) {
      throw transport.notServed("the ring at present");
    }
    onReport(from, report);
    reply.succeed(report());
  }

  private void onGoodbye(Peer from, Neighbourhood around, Reply<Boolean> reply) {
    onFailure(from);
    if (isActive()) {
      around.members().forEach(this::offer); // It sees one further, which counts when many leave.
      evaluate();
    }
    reply.succeed(true);
  }

  private Report report() {
    return new Report(neighbourhood, successor.link(), predecessor.link());
  }

  private void exchange(Peer peer) {
    if (!asked.add(peer)) {
      return;
    }
    loop.supervise(
        Attempts.attempt(transport.request(peer, EXCHANGE, report()))
            .thenAccept(
                answer -> {
                  asked.remove(peer);
                  // Hearsay may give an old address or incarnation; the site itself does not.
                  Peer speaker = answer.map(report -> report.around().self()).orElse(null);
                  if (speaker != null && speaker.id().equals(peer.id())) {
                    onReport(speaker, answer.get());
                  } else {
                    onFailure(peer);
                  }
                  if (!owed.isEmpty()) {
                    pusher.within(PUSH_DELAY);
                  }
                }));
  }

  private void onReport(Peer from, Report report) {
    if (!isActive()) {
      return;
    }
    trace.heard(from);
    barred.remove(from);
    report.around().members().forEach(this::offer);
    for (Side side : sides) {
      if (side.wants(from)) {
        Peer displaced = side.link();
        side.open(from, report, () -> transport.watch(from, () -> onBreak(side)));
        if (displaced != null && !displaced.id().equals(from.id())) {
          owe(displaced); // So that it hears of the newcomer, and two rings zip together.
        }
      }
    }
    evaluate();
  }

  private void offer(Peer peer) {
    if (isUsable(peer)) {
      sides.forEach(side -> side.offer(peer));
    }
  }

  private boolean isUsable(Peer peer) {
    return peer.isMember() && !barred.contains(peer) && !transport.isSuspected(peer);
  }

  private void onBreak(Side side) {
    side.close();
    neighbourhood.members().forEach(this::offer);
    evaluate();
  }

  private void onFailure(Peer peer) {
    if (!isActive()) {
      return;
    }
    if (barred.add(peer)) {
      loop.schedule(BAR, () -> barred.remove(peer));
    }
    sides.stream().filter(side -> peer.equals(side.link())).forEach(Side::close);
    neighbourhood.members().forEach(this::offer);
    if (transport.isSuspected(peer)) {
      // Its neighbours may have gone with it. Finding out one by one would take a timeout each.
      neighbourhood.members().stream()
          .filter(other -> !other.equals(self))
          .forEach(transport::probe);
    }
    evaluate();
  }

  /** Re-evaluates both links toward the nearest neighbours, and spreads what has changed. */
  private void evaluate() {
    boolean trying = false;
    List<Peer> best = new ArrayList<>();
    for (Side side : sides) {
      Peer candidate = side.bestCandidate(this::isUsable);
      if (candidate != null) {
        best.add(candidate);
      }
      trying |= side.state() == Side.State.CLOSED && candidate != null;
    }
    boolean linked = successor.link() != null || predecessor.link() != null;
    if (!joined && !linked && !trying) {
      sides.forEach(Side::deactivate); // Nobody answered: back to D, never to a ring of one.
      return;
    }
    boolean entering = !joined && linked && !trying;
    joined |= entering;
    if (entering || !neighbourhood.equals(current())) {
      publish();
    }
    best.forEach(this::exchange);
    boolean settled = sides.stream().noneMatch(Side::isOneSided);
    refresher.within(loop.jitter(settled ? SETTLED_REFRESH : UNSETTLED_REFRESH));
  }

  private Neighbourhood current() {
    return new Neighbourhood(self, successor.list(), predecessor.list());
  }

  private void publish() {
    Neighbourhood before = neighbourhood;
    neighbourhood = current();
    if (!before.successors().equals(neighbourhood.successors())) {
      owe(predecessor.link());
    }
    if (!before.predecessors().equals(neighbourhood.predecessors())) {
      owe(successor.link());
    }
    if (joined) {
      listeners.forEach(listener -> listener.accept(before, neighbourhood));
    }
  }

  private void owe(@Nullable Peer peer) {
    if (peer != null) {
      owed.add(peer);
      pusher.within(PUSH_DELAY);
    }
  }

  private void push() {
    List<Peer> due = owed.stream().filter(peer -> !asked.contains(peer)).toList();
    due.forEach(owed::remove);
    due.forEach(this::exchange);
  }

  private void refresh() {
    sides.forEach(side -> owe(side.link()));
  }
}
