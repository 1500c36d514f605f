package io.rondo.core.token;

import io.netty.buffer.ByteBuf;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Replies;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Messages from one member of a view to another, once and in order. One that its connection fails
 * to carry makes a detour through the ordered multicast, which arrives unless the view ends.
 */
final class Unicasts {
  /**
   * A message on its way.
   *
   * @param number how many its sender has sent to this member before
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Letter(View.Id view, int to, long number, String channel, byte[] body) {
    static final Codec<Letter> CODEC = Wire.codec(Letter::write, Letter::read);

    private void write(ByteBuf out) {
      Wire.writeView(view, out);
      Wire.writeName(channel, out.writeByte(to).writeLong(number));
      Wire.writeBytes(body, out);
    }

    private static Letter read(ByteBuf in) {
      return new Letter(
          Wire.readView(in),
          in.readUnsignedByte(),
          in.readLong(),
          Wire.readName(in),
          Wire.readBytes(in));
    }
  }

  static final Rpc<Letter, Boolean> SEND =
      Rpc.control("token/unicast/1", Letter.CODEC, Codec.BOOLEAN);

  private record Slot(int from, long number) {}

  private final Transport transport;
  private final Roster roster;
  private final Lanes lanes;
  private final Consumer<Letter> detour;
  private final long[] sent;
  private final long[] delivered;
  private final Map<Slot, Letter> early = new HashMap<>();
  private boolean open;

  Unicasts(Transport transport, Roster roster, Lanes lanes, Consumer<Letter> detour) {
    this.transport = transport;
    this.roster = roster;
    this.lanes = lanes;
    this.detour = detour;
    sent = new long[roster.size()];
    delivered = new long[roster.size()];
  }

  void send(NodeId to, String channel, byte[] body) {
    int index = roster.indexOf(to);
    if (index < 0) {
      return;
    }
    Letter letter = new Letter(roster.view(), index, sent[index]++, channel, body);
    if (index == roster.self()) {
      transport.loop().execute(() -> receive(to, letter));
    } else {
      transport.call(
          roster.members().get(index),
          SEND,
          letter,
          Replies.of(taken -> {}, failure -> detour.accept(letter)));
    }
  }

  void receive(NodeId sender, Letter letter) {
    int from = roster.indexOf(sender);
    if (from >= 0 && letter.to == roster.self() && letter.number >= delivered[from]) {
      early.put(new Slot(from, letter.number), letter);
      deliverFrom(from);
    }
  }

  private void deliverFrom(int from) {
    while (open) {
      Letter next = early.remove(new Slot(from, delivered[from]));
      if (next == null) {
        return;
      }
      delivered[from]++;
      lanes.deliverUnicast(roster.members().get(from).id(), next.channel, next.body);
    }
  }

  /** Starts delivering, first what came from members that installed the view sooner. */
  void start() {
    open = true;
    for (int from = 0; from < roster.size(); from++) {
      deliverFrom(from);
    }
  }

  void stop() {
    open = false;
  }
}
