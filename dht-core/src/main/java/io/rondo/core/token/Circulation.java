package io.rondo.core.token;

import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Replies;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Moves one view's token: takes it, times it, and passes or parks it.
 *
 * <p>It is a timed token. A member that gets it early, before the target rotation time is up, may
 * hold it for the difference, though for no more than an equal share of the target. One that gets
 * it late sends a single packet, so that nobody starves on a ring that is slower than its target.
 *
 * <p>A token that has gone round without news parks at its home. A member can tell from the token
 * that it last passed whether it will be back unasked, and otherwise wakes it there. The home
 * itself sends without moving it, so a lone sender pays for no rotations.
 */
final class Circulation {
  /**
   * Asks for the token.
   *
   * @param hop the last at which the asker had it
   */
  record Wake(View.Id view, long hop, int home) {}

  /** What is done with the token. */
  interface Holder {
    /** Starts a visit, and says whether the token now carries news. */
    boolean begin(Token token);

    /** Sends what it can, and says whether it would send more if it could keep the token. */
    boolean send(Token token, boolean timeIsUp);

    /** Ends the visit, and says whether the token now carries news. */
    boolean end(Token token);
  }

  static final Rpc<Token, Boolean> PASS = Rpc.control("token/pass/1", Token.CODEC, Codec.BOOLEAN);
  static final Rpc<Wake, Boolean> WAKE =
      Rpc.control(
          "token/wake/1",
          Wire.codec(
              (wake, out) ->
                  Wire.writeView(wake.view, out.writeLong(wake.hop).writeByte(wake.home)),
              in -> {
                long hop = in.readLong();
                int home = in.readUnsignedByte();
                return new Wake(Wire.readView(in), hop, home);
              }),
          Codec.BOOLEAN);

  /** How long a member goes without the token before it takes it for lost. */
  static final Duration TIMEOUT = Duration.ofSeconds(5);

  private static final Duration HEARTBEAT = Duration.ofSeconds(2);

  private final Transport transport;
  private final Loop loop;
  private final Roster roster;
  private final long targetNanos;
  private final Holder holder;
  private final Runnable onLoss;
  private final Alarm timeUp;
  private final Alarm heartbeat;
  private final Alarm watchdog;
  private @Nullable Token held;
  private @Nullable Wake wake;
  private boolean parked;

  /** Whether the token has been parked since it came. */
  private boolean rested;

  private boolean news;
  private boolean wanted;
  private boolean stopped;
  private long lastHop = -1;
  private long arrivedAt;
  private long visitedAt;
  private long parkedAt;
  private long parkedNanosOnArrival;
  private long rotationNanos;
  private long holdingNanos;
  private long visits;

  Circulation(
      Transport transport, Roster roster, long targetNanos, Holder holder, Runnable onLoss) {
    this.transport = transport;
    this.loop = transport.loop();
    this.roster = roster;
    this.targetNanos = targetNanos;
    this.holder = holder;
    this.onLoss = onLoss;
    timeUp = new Alarm(loop, this::proceed);
    heartbeat = new Alarm(loop, this::beat);
    watchdog = new Alarm(loop, this::checkForLoss);
    arrivedAt = loop.nanoTime();
    watchdog.within(TIMEOUT);
  }

  /** Takes the token, or refuses one that it has had before. */
  boolean take(Token token) {
    if (stopped || token.hop <= lastHop || token.received.length != roster.size()) {
      return false;
    }
    long now = loop.nanoTime();
    rotationNanos = Math.max(0, now - arrivedAt - (token.parkedNanos - parkedNanosOnArrival));
    arrivedAt = now;
    parkedNanosOnArrival = token.parkedNanos;
    lastHop = token.hop;
    held = token;
    wake = null;
    visits++;
    visit(token);
    return true;
  }

  private void visit(Token token) {
    visitedAt = loop.nanoTime();
    news |= holder.begin(token);
    proceed();
  }

  /** Goes on with a visit that was waiting for the network. */
  void proceed() {
    Token token = held;
    if (token == null || parked) {
      return;
    }
    long allowed = Math.min(targetNanos - rotationNanos, targetNanos / roster.size());
    long left = allowed - (loop.nanoTime() - visitedAt);
    if (holder.send(token, left <= 0)) {
      timeUp.within(Duration.ofNanos(left));
      return;
    }
    if (holder.end(token) || news) {
      token.quietHops = 0;
    }
    news = false;
    holdingNanos = loop.nanoTime() - visitedAt;
    if (token.home == roster.self() && token.quietHops >= roster.size()) {
      parked = true;
      if (!rested) {
        rested = true;
        parkedAt = loop.nanoTime();
        heartbeat.within(HEARTBEAT);
      }
    } else {
      pass(token);
    }
  }

  private void pass(Token token) {
    held = null;
    if (rested) {
      rested = false;
      token.parkedNanos += visitedAt - parkedAt;
    }
    int hopsHome = roster.hopsTo(token.home);
    if (hopsHome > 0 && token.quietHops + hopsHome >= roster.size()) {
      wake = new Wake(roster.view(), token.hop, token.home);
    }
    token.hop++;
    token.quietHops++;
    if (roster.size() == 1) {
      loop.execute(() -> take(token));
    } else {
      transport.call(
          roster.successor(),
          PASS,
          token,
          Replies.of(
              taken -> {
                if (!taken) {
                  lose();
                }
              },
              failure -> lose()));
    }
  }

  /** Sees that the token visits this member after the present turn of the loop. */
  void want() {
    if (!wanted) {
      wanted = true;
      loop.execute(this::fetch);
    }
  }

  private void fetch() {
    wanted = false;
    Wake due = wake;
    wake = null;
    if (due != null && !stopped) {
      send(due, roster.members().get(due.home % roster.size()));
    }
    news |= held != null && !parked; // The visit in hand may have begun too early.
    unpark();
  }

  /** A home that cannot be reached directly is reached along the ring. */
  private void send(Wake call, Peer to) {
    transport.call(
        to,
        WAKE,
        call,
        Replies.of(
            heard -> {},
            failure -> {
              if (!to.equals(roster.successor())) {
                send(call, roster.successor());
              }
            }));
  }

  void onWake(Wake call) {
    if (call.home != roster.self()) {
      send(call, roster.members().get(call.home % roster.size()));
    } else if (lastHop < call.hop || (held != null && lastHop - call.hop < roster.size())) {
      circulate(); // It is on its way here, or has not been to the asker since.
    }
  }

  /** Sends the token round once more, from here or when it next comes. */
  void circulate() {
    news = true;
    unpark();
  }

  private void unpark() {
    Token token = held;
    if (token != null && parked) {
      parked = false;
      visit(token);
    }
  }

  private void beat() {
    Duration left = HEARTBEAT.minusNanos(loop.nanoTime() - parkedAt);
    if (left.compareTo(Duration.ZERO) > 0) {
      heartbeat.within(left);
    } else if (rested) {
      circulate();
    }
  }

  private void checkForLoss() {
    Duration left = TIMEOUT.minusNanos(loop.nanoTime() - arrivedAt);
    if (left.compareTo(Duration.ZERO) > 0) {
      watchdog.within(left);
    } else {
      lose();
    }
  }

  private void lose() {
    if (!stopped) {
      onLoss.run();
    }
  }

  Timing timing() {
    return new Timing(
        Duration.ofNanos(rotationNanos),
        Duration.ofNanos(targetNanos),
        Duration.ofNanos(holdingNanos),
        visits,
        held != null);
  }

  /** Drops the token if it is here, and refuses it from now on. */
  void stop() {
    stopped = true;
    held = null;
    timeUp.stop();
    heartbeat.stop();
    watchdog.stop();
  }
}
