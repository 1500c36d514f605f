package io.rondo.vpn;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.datagram.Channel;
import io.rondo.core.datagram.Mesh;
import io.rondo.core.datagram.Nat;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.core.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulatedLanTest {
  private Simulation sim;
  private LanSpec office;

  static LongStream seeds() {
    return LongStream.range(0, Math.max(2, Long.getLong("rondo.seeds", 24) / 8));
  }

  private void startHubs(long seed, int hubs) {
    sim = Simulation.of(seed, Chord.routing(), hubs);
    sim.nodes().forEach(node -> Vpn.hub(node).join());
    office = LanSpec.withSecret("office", Secret.generate(sim.random()));
  }

  private Member join(LanSpec spec, Nat nat) {
    Node client = sim.addClient();
    sim.nat(client, nat);
    return Member.join(client, spec);
  }

  private List<Member> lanOf(int size, Nat nat) {
    List<Member> members = Stream.generate(() -> join(office, nat)).limit(size).toList();
    sim.advanceUntil(
        () -> members.stream().allMatch(each -> each.peers() == size - 1), ofSeconds(10));
    settle();
    return members;
  }

  private void settle() {
    sim.advance(ofSeconds(1));
  }

  private static long bytesSentBy(Member member) {
    return member.status().peers().stream().mapToLong(peer -> peer.path().bytesSent()).sum();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void lanGoesOnWhileEveryHubIsReplaced(long seed) {
    startHubs(seed, 3);
    List<Member> lan = lanOf(2, Nat.NO_UDP);
    for (Node hub : sim.nodes()) {
      sim.crash(hub);
      for (int i = 0; i < 10; i++) {
        lan.get(0).send(lan.get(1), "frame " + i);
        sim.advance(ofMillis(100));
      }
      assertThat(lan.get(1).received()).contains("frame 3", "frame 9");
      Vpn.hub(sim.add()).join();
      sim.advance(ofSeconds(20));
    }
    Member late = join(office, Nat.CONE);
    sim.advanceUntil(() -> late.peers() == 2, ofSeconds(10));
    assertThat(late.status().hubs()).hasSize(3);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void peersFindEachOtherAgainWhenTheOnlyHubComesBackEmpty(long seed) {
    startHubs(seed, 1);
    List<Member> lan = lanOf(2, Nat.SYMMETRIC);
    Node hub = sim.node(0);
    sim.crash(hub);
    sim.advance(ofSeconds(60));
    assertThat(lan.get(0).peers()).isZero();
    Vpn.hub(sim.restart(hub)).join();
    Member late = join(office, Nat.CONE);
    sim.advanceUntil(() -> late.peers() == 2 && lan.get(0).peers() == 2, ofSeconds(40));
    sim.advance(ofSeconds(10));
    lan.get(0).send(lan.get(1), "again");
    settle();
    assertThat(lan.get(1).received()).containsExactly("again");
  }

  @Test
  void peerThatCrashesComesBackWithItsAddress() {
    startHubs(1, 2);
    List<Member> lan = lanOf(2, Nat.CONE);
    sim.crash(lan.get(1).node());
    Member back = Member.join(sim.restart(lan.get(1).node()), office);
    back.lan().ready().join();
    settle();
    lan.get(0).send(lan.get(1), "still you");
    settle();
    assertThat(back.received()).containsExactly("still you");
  }

  @Test
  void broadcastReachesEachPeerOnceAndCostsItsSenderLittle() {
    startHubs(2, 5);
    List<Member> lan = lanOf(30, Nat.CONE);
    String text = "x".repeat(1000);
    for (Member sender : lan.subList(0, 4)) {
      long before = bytesSentBy(sender);
      sender.send(Mac.BROADCAST, text);
      settle();
      assertThat(bytesSentBy(sender) - before).isLessThan(Flood.FAN_OUT * 1200L);
      for (Member each : lan) {
        assertThat(each.received()).isEqualTo(each.equals(sender) ? List.of() : List.of(text));
      }
    }
    assertThat(lan.stream().map(each -> each.status().hubs().get(0)).distinct()).hasSize(5);
  }

  @Test
  void stormIsCutToTheLimitAndUnicastGoesOn() {
    startHubs(3, 1);
    List<Member> lan = lanOf(2, Nat.CONE);
    Member loud = join(office.limitingBroadcasts(100_000), Nat.CONE);
    loud.lan().ready().join();
    settle();
    for (Member sender : List.of(lan.get(0), loud)) {
      IntStream.range(0, 3000).forEach(i -> sender.send(Mac.BROADCAST, "storm"));
      sender.send(lan.get(1), "calm");
      settle();
      int allowed = (sender.equals(loud) ? 4 : 2) * LanSpec.USUAL_BROADCAST_LIMIT;
      assertThat(lan.get(1).received()).contains("calm").hasSizeBetween(allowed, allowed + 3);
    }
  }

  @Test
  void vlansSeparatePeersAndChangeWhileRunning() {
    startHubs(4, 1);
    List<Member> lan = lanOf(3, Nat.CONE);
    lan.get(0).lan().assign(lan.get(1).node().id(), 20).join();
    settle();
    lan.get(2).send(Mac.BROADCAST, "to all");
    lan.get(2).send(lan.get(1), "across");
    lan.get(1).send(Mac.BROADCAST, "alone");
    settle();
    assertThat(lan.stream().map(Member::received))
        .containsExactly(List.of("to all"), List.of(), List.of());

    Member late = join(office, Nat.CONE);
    late.lan().ready().join();
    late.lan().assign(late.node().id(), 20).join();
    settle();
    lan.get(1).send(Mac.BROADCAST, "company");
    settle();
    assertThat(late.received()).containsExactly("company");
    assertThat(lan.get(0).received()).isEmpty();
  }

  @Test
  void oneHubKeepsLansApart() {
    startHubs(5, 1);
    List<Member> lan = lanOf(2, Nat.CONE);
    Member lab = join(LanSpec.withSecret("lab", office.secret().orElseThrow()), Nat.CONE);
    Member stranger = join(LanSpec.withSecret("office", Secret.generate(sim.random())), Nat.CONE);
    sim.advance(ofSeconds(5));
    for (Member outsider : List.of(lab, stranger)) {
      outsider.send(Mac.BROADCAST, "let me in");
      outsider.send(lan.get(0), "let me in");
    }
    lan.get(0).send(Mac.BROADCAST, "ours");
    settle();
    assertThat(Stream.of(lan.get(0), lan.get(1), lab, stranger).map(Member::received))
        .containsExactly(List.of(), List.of("ours"), List.of(), List.of());
    assertThat(stranger.status().absent().values())
        .hasSize(2)
        .allMatch(why -> why.contains("secrets"));
  }

  @Test
  void onlyHubCanBeOnTheLanWithAPeerThatHasNoUdp() {
    sim = Simulation.of(7, Chord.routing(), 1);
    office = LanSpec.withSecret("office", Secret.generate(sim.random()));
    FramePort port = new FramePort();
    Member hub =
        new Member(sim.node(0), Vpn.hub(sim.node(0)).join().join(office, port).join(), port);
    Member laptop = join(office, Nat.NO_UDP);
    sim.advance(ofSeconds(5));
    laptop.send(hub, "up");
    hub.send(laptop, "down");
    settle();

    assertThat(Stream.of(hub, laptop).map(Member::received))
        .containsExactly(List.of("up"), List.of("down"));
  }

  @Test
  void longestNameAndFullestTableOfVlansReachANewcomer() {
    startHubs(8, 1);
    LanSpec spec = LanSpec.withSecret("n".repeat(63), office.secret().orElseThrow());
    List<VlanAssignment> table =
        IntStream.range(0, 2048)
            .mapToObj(i -> new VlanAssignment(NodeId.parse("%064x".formatted(i)), 2, 1))
            .toList();
    join(spec.remembering(table), Nat.CONE);
    Member late = join(spec, Nat.CONE);
    sim.advance(ofSeconds(5));

    assertThat(late.status().absent()).isEmpty();
    assertThat(late.status().assignments()).isEqualTo(table);
  }

  @Test
  void rowWithTheHighestVersionCanStillBeChanged() {
    NodeId peer = NodeId.parse("1".repeat(64));
    Vlans here = new Vlans();
    Vlans there = new Vlans();
    here.merge(new VlanAssignment(peer, 20, Long.MAX_VALUE));
    there.merge(new VlanAssignment(peer, 20, Long.MAX_VALUE));
    here.assign(peer, 2);
    there.merge(ByteBuffer.wrap(here.toBytes()));

    assertThat(List.of(here.of(peer), there.of(peer))).containsOnly(2);
  }

  @Test
  void waitForAHubEndsWhenTheLanIsClosed() {
    sim = Simulation.of(9, Chord.routing(), 1);
    Lan lan = join(LanSpec.withSecret("office", Secret.generate(sim.random())), Nat.CONE).lan();
    lan.close();
    settle();

    assertThat(lan.ready()).isCompletedExceptionally();
  }

  @Test
  void lanThatIsClosedAfterItsNodeEnds() {
    startHubs(10, 1);
    Member member = join(office, Nat.CONE);
    member.node().close();
    member.lan().close();

    assertThat(member.lan().ended()).isCompleted();
  }

  /** A peer that holds the secret, and sends whatever it likes. */
  private static final class Rogue implements Mesh.Handler {
    final Identity signer = Identity.of(Secret.generate(new SplittableRandom(0)));
    final Map<NodeId, Channel> channels = new HashMap<>();

    @Override
    public boolean admits(NodeId peer) {
      return true;
    }

    @Override
    public byte[] greeting() {
      return signer.encodedPublicKey();
    }

    @Override
    public void onGreeting(Channel channel, byte[] greeting) {
      channels.put(channel.peer(), channel);
    }

    @Override
    public void onMessage(Channel channel, ByteBuffer message) {}

    @Override
    public void onClose(Channel channel) {}
  }

  private static ByteBuffer wire(Mac to, Mac from, String text) {
    return ByteBuffer.wrap(Bytes.concat(new byte[Frames.ETHERNET], Member.frame(to, from, text)));
  }

  @Test
  void receiverDropsWhatARoguePeerSendsInAnothersName() {
    startHubs(6, 1);
    List<Member> lan = lanOf(2, Nat.NONE);
    Member target = lan.get(0);
    Member victim = lan.get(1);
    Node node = sim.addClient();
    Rogue rogue = new Rogue();
    Mesh mesh = node.datagrams().open("vpn/1/secret/office", office.secret(), made -> rogue).join();
    mesh.seek(target.node().id());
    sim.advance(ofSeconds(3));
    Channel channel = rogue.channels.get(target.node().id());
    Mac own = Mac.of(node.id());
    ByteBuffer theirs = wire(Mac.BROADCAST, victim.lan().mac(), "forged");
    Flood honest = Flood.start(node.id(), rogue.signer, 1, 1, wire(Mac.BROADCAST, own, "flood"));

    channel.send(wire(target.lan().mac(), victim.lan().mac(), "forged"));
    channel.send(theirs);
    channel.send(Flood.start(node.id(), rogue.signer, 0, 1, theirs).message());
    channel.send(Flood.start(victim.node().id(), rogue.signer, 0, 1, theirs).message());
    channel.send(honest.message());
    channel.send(honest.message());
    channel.send(wire(target.lan().mac(), own, "unicast"));
    ByteBuffer rewritten = wire(target.lan().mac(), own, "a checksum in place of the source");
    Frames.setField(rewritten, Frames.CHECKSUM_OFFSET, 8);
    channel.send(rewritten.put(Frames.FLAGS, (byte) Frames.NEEDS_CHECKSUM));
    for (int length = 0; length < 200; length++) {
      byte[] noise = new byte[length];
      sim.random().nextBytes(noise);
      channel.send(ByteBuffer.wrap(noise));
    }
    settle();
    assertThat(target.received()).containsExactlyInAnyOrder("flood", "unicast");
    assertThat(target.status().drops().forged()).isEqualTo(5);

    victim.lan().assign(node.id(), 7).join();
    settle();
    channel.send(wire(target.lan().mac(), own, "from another VLAN"));
    settle();
    assertThat(target.received()).isEmpty();
  }
}
