package io.rondo.vpn;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;

import io.rondo.core.Admissions;
import io.rondo.core.datagram.Channel;
import io.rondo.core.datagram.Reactor;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.SigningKey;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Stubs;
import io.rondo.fuzz.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A peer's frames, floods and greetings, through the switch to both kinds of port, and a device's
 * packets on their way out. Whatever reaches a port bears the address of the peer that sent it.
 */
public final class VpnFuzz implements Target {
  private static final int FROM_PEER = 0;
  private static final int FROM_TAP = 1;
  private static final int FROM_TUN = 2;
  private static final int GREETING = 3;
  private static final List<Cidr> OWN =
      List.of(Cidr.parse("10.7.0.1/24"), Cidr.parse("fd07::1/64"));
  private static final List<Cidr> PEERS =
      List.of(Cidr.parse("10.7.0.2/24"), Cidr.parse("fd07::2/64"));

  private final NodeId self = Inputs.identity(1).id();
  private final Identity peer = Inputs.identity(2);
  private final Mac peersMac = Mac.of(peer.id());
  private final FramePort port = new FramePort();
  private final Channel channel =
      Stubs.of(Channel.class, Map.of("peer", none -> peer.id(), "advisedBytes", none -> 1200));
  private final Switch frames = newSwitch();
  private final IpOverEthernet tun =
      new IpOverEthernet(Mac.of(self), OWN, this::now, frames::onFrame);
  private long nanos;

  /** Each look at the clock takes a second, so that no budget is ever spent. */
  private long now() {
    nanos += 1_000_000_000;
    return nanos;
  }

  private Switch newSwitch() {
    LanSpec spec = LanSpec.withSecret("lan", Inputs.secret(3));
    Admissions nobody = Stubs.of(Admissions.class, Map.of("credentialOf", id -> Optional.empty()));
    Reactor reactor =
        Stubs.of(
            Reactor.class,
            Map.of("nanoTime", none -> now(), "newSecret", none -> Inputs.secret(4)));
    Switch made = new Switch(self, spec, new Admission(spec, nobody), reactor, this::deliver);
    made.onGreeting(channel, peer.encodedPublicKey());
    return made;
  }

  private void deliver(ByteBuffer frame) {
    tun.onFrame(ByteBuffer.wrap(bytesOf(frame)), packet -> {});
    port.deliver(frame);
    for (byte[] out = port.poll().orElse(null); out != null; out = port.poll().orElse(null)) {
      check(out.length <= Frames.MAX_FRAME_BYTES, "a port gets no batch");
      checkSame(peersMac.toBytes(), Arrays.copyOfRange(out, Mac.BYTES, 2 * Mac.BYTES));
    }
  }

  private static byte[] bytesOf(ByteBuffer frame) {
    byte[] bytes = new byte[frame.limit()];
    frame.get(0, bytes);
    return bytes;
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int family = 0; family < 2; family++) {
      byte[] own = OWN.get(family).address().getAddress();
      byte[] theirs = PEERS.get(family).address().getAddress();
      ByteBuffer question = Solicitation.ask(peersMac, theirs, own);
      ByteBuffer answer =
          Solicitation.read(Solicitation.ask(Mac.of(self), own, theirs))
              .answer(peersMac, Mac.of(self));
      seeds.add(Inputs.of(FROM_PEER, bytesOf(question)));
      seeds.add(Inputs.of(FROM_PEER, bytesOf(answer)));
      seeds.add(
          Inputs.of(
              FROM_PEER, bytesOf(Flood.start(peer.id(), peer, family, 1, question).message())));
      seeds.add(Inputs.of(FROM_PEER, batch(family == 0, Mac.of(self), peersMac)));
      seeds.add(Inputs.of(FROM_TAP, batch(family == 0, peersMac, Mac.of(self))));
      byte[] header =
          Arrays.copyOf(new byte[] {(byte) (family == 0 ? 0x45 : 0x60)}, family == 0 ? 12 : 8);
      seeds.add(Inputs.of(FROM_TUN, new byte[Frames.ETHERNET], header, own, theirs, "payload"));
    }
    Vlans vlans = new Vlans();
    vlans.assign(peer.id(), 20);
    seeds.add(Inputs.of(GREETING, peer.encodedPublicKey(), vlans.toBytes()));
    return seeds;
  }

  private static byte[] batch(boolean ipv4, Mac to, Mac from) {
    int tcp = Frames.PAYLOAD + (ipv4 ? 20 : 40);
    ByteBuffer batch = ByteBuffer.allocate(tcp + 1300);
    batch.put(Frames.FLAGS, (byte) Frames.NEEDS_CHECKSUM);
    batch.put(Frames.BATCH_TYPE, (byte) (ipv4 ? Frames.TCP_IPV4 : Frames.TCP_IPV6));
    Frames.setField(batch, Frames.SEGMENT_SIZE, 500);
    Frames.setField(batch, Frames.CHECKSUM_START, tcp - Frames.ETHERNET);
    Frames.setField(batch, Frames.CHECKSUM_OFFSET, Frames.TCP_CHECKSUM_OFFSET);
    batch.put(Frames.ETHERNET, Inputs.of(to.toBytes(), from.toBytes()));
    batch.putChar(Frames.ETHER_TYPE, ipv4 ? Solicitation.IPV4 : Solicitation.IPV6);
    return bytesOf(batch.put(tcp + 12, (byte) 0x50));
  }

  @Override
  public void accept(byte[] input) {
    ByteBuffer bytes = ByteBuffer.wrap(Inputs.rest(input));
    switch (Inputs.choice(input, 4)) {
      case FROM_PEER -> frames.onMessage(channel, bytes);
      case FROM_TAP -> frames.onFrame(bytes);
      case FROM_TUN -> tun.onPacket(bytes);
      default -> {
        Switch greeted = newSwitch();
        greeted.onGreeting(channel, Inputs.rest(input));
        VlanAssignment made = greeted.assign(peer.id(), 1);
        Vlans told = new Vlans();
        told.merge(ByteBuffer.wrap(greeted.greeting()).position(SigningKey.BYTES));
        check(told.all().contains(made), "no greeting keeps a peer from being moved");
      }
    }
  }
}
