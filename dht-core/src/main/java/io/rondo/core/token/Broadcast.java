package io.rondo.core.token;

import io.netty.buffer.ByteBuf;
import io.rondo.core.error.RondoException;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Cbor;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Replies;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Gets a view's packets to its members. The sender writes each once to every connection, and a
 * member left with a gap asks its predecessor, the one member that it is sure to reach.
 */
final class Broadcast {
  /** The places that a member lacks. */
  record Gaps(View.Id view, List<Long> places) {}

  /** Short packets travel as control traffic, so that the token does not overtake them. */
  static final Rpc<Packet, Boolean> SHORT =
      Rpc.control("token/packet/1", Packet.CODEC, Codec.BOOLEAN);

  static final Rpc<Gaps, List<Packet>> RESEND =
      Rpc.bulk(
          "token/resend/1",
          new Cbor<>(Gaps.class),
          Wire.codec(
              (packets, out) -> packets.forEach(packet -> Packet.CODEC.write(packet, out)),
              Broadcast::readPackets));

  private static final Rpc<Packet, Boolean> LONG =
      Rpc.bulk(SHORT.name(), Packet.CODEC, Codec.BOOLEAN);

  private static final int SHORT_BYTES = 8 << 10;
  private static final int MAX_UNANSWERED_BYTES = 512 << 10;
  private static final int MAX_RESENT = 32;

  /** A gap that is closing is only a packet on its way. */
  private static final Duration STALL = Duration.ofMillis(50);

  private final Transport transport;
  private final Roster roster;
  private final Log log;
  private final Consumer<Packet> onResent;
  private final Circulation circulation;
  private final Alarm gapCheck;
  private int unansweredBytes;
  private long lastKnown;
  private long receivedAtCheck;
  private boolean asking;
  private long retransmissions;

  Broadcast(
      Transport transport,
      Roster roster,
      Log log,
      Consumer<Packet> onResent,
      Circulation circulation) {
    this.transport = transport;
    this.roster = roster;
    this.log = log;
    this.onResent = onResent;
    this.circulation = circulation;
    gapCheck = new Alarm(transport.loop(), this::checkGaps);
  }

  private static List<Packet> readPackets(ByteBuf in) {
    List<Packet> packets = new ArrayList<>();
    while (in.isReadable()) {
      packets.add(Packet.CODEC.read(in));
    }
    return packets;
  }

  /** Says whether the network has yet to take what was sent, so that more would only queue. */
  boolean isBusy() {
    return unansweredBytes >= MAX_UNANSWERED_BYTES;
  }

  void send(Packet packet) {
    Answers answers = new Answers(packet.cost());
    for (int i = 1; i < roster.size(); i++) {
      Peer member = roster.members().get((roster.self() + i) % roster.size());
      transport.call(member, packet.cost() <= SHORT_BYTES ? SHORT : LONG, packet, answers);
    }
    answers.succeed(true);
  }

  /** Counts a packet's answers. A failure is one too: the token shows that member its gap. */
  private final class Answers implements Reply<Boolean> {
    private final int cost;
    private int due = roster.size();

    Answers(int cost) {
      this.cost = cost;
      unansweredBytes += cost;
    }

    @Override
    public void succeed(Boolean taken) {
      if (--due == 0) {
        boolean wasBusy = isBusy();
        unansweredBytes -= cost;
        if (wasBusy && !isBusy()) {
          transport.loop().execute(circulation::proceed);
        }
      }
    }

    @Override
    public void fail(RondoException failure) {
      transport.loop().execute(circulation::circulate);
      succeed(false);
    }
  }

  /** Takes word that the places up to {@code seq} are given out. */
  void expect(long seq) {
    lastKnown = Math.max(lastKnown, seq);
    if (log.received() < lastKnown && !gapCheck.isSet()) {
      receivedAtCheck = log.received();
      gapCheck.within(STALL);
    }
  }

  private void checkGaps() {
    if (log.received() == receivedAtCheck) {
      ask();
    }
    expect(lastKnown);
  }

  private void ask() {
    List<Long> places = log.gapsUpTo(lastKnown).limit(MAX_RESENT).boxed().toList();
    if (asking || places.isEmpty()) {
      return;
    }
    asking = true;
    transport.call(
        roster.predecessor(),
        RESEND,
        new Gaps(roster.view(), places),
        Replies.of(
            packets -> {
              asking = false;
              long before = log.received();
              packets.forEach(onResent);
              if (packets.size() == MAX_RESENT && log.received() > before) {
                ask();
              }
            },
            failure -> asking = false));
  }

  List<Packet> resend(Gaps gaps) {
    List<Packet> found =
        gaps.places.stream().limit(MAX_RESENT).map(log::get).filter(Objects::nonNull).toList();
    retransmissions += found.size();
    return found;
  }

  long retransmissions() {
    return retransmissions;
  }

  void stop() {
    gapCheck.stop();
  }
}
