package io.rondo.proxy.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.rondo.chord.Chord;
import io.rondo.core.Encoding;
import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.network.Machine;
import io.rondo.pki.network.NetworkCa;
import io.rondo.proxy.record.Attested;
import io.rondo.proxy.wire.Wire;
import java.nio.file.Path;
import java.security.cert.CRLReason;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a first relay cannot make a requester believe. */
class ListsTest {
  private static final Offer WEB = new Offer(List.of(new Offer.Ports(80, 80)), List.of());

  private static Tally tallyOf(Map<NodeId, Offer> honest, Map<NodeId, Offer> forged) {
    return Tally.of(List.of(), List.of(forged, honest, forged));
  }

  /** Returns 32 gateways that own as much of the ring each. */
  private static NavigableMap<NodeId, Offer> evenRing() {
    NavigableMap<NodeId, Offer> ring = new TreeMap<>();
    LongStream.range(1, 33).forEach(i -> ring.put(Tally.idAt((i << 59) - 1), WEB));
    return ring;
  }

  @Test
  void twoSourcesOfThreeGainLittleByHidingAndAreStoppedIfTheyHideMore() {
    NavigableMap<NodeId, Offer> all = evenRing();
    List<NodeId> ids = List.copyOf(all.keySet());
    NodeId friend = ids.get(10);
    Tally little = tallyOf(all, Maps.filterKeys(all, id -> !ids.subList(7, 10).contains(id)));
    Tally much = tallyOf(all, Maps.filterKeys(all, id -> !ids.subList(5, 10).contains(id)));

    long toTheFriend =
        new SplittableRandom(1)
            .longs(2900)
            .mapToObj(hash -> little.placeOf(hash, (id, offer) -> true).orElseThrow())
            .filter(place -> friend.equals(little.gateways().ceilingKey(place)))
            .count();
    assertThat(toTheFriend).as("its own share, and not that of the hidden").isBetween(70L, 130L);
    assertThat(much.placeOf(0, (id, offer) -> true)).isEmpty();
    assertThat(little.placeOf(0, (id, offer) -> ids.subList(9, 11).contains(id)))
        .as("a port that few gateways allow")
        .isEmpty();
  }

  @Test
  void twoSourcesOfThreeCannotAddAGateway() {
    Map<NodeId, Offer> forged = evenRing();
    forged.put(Tally.idAt(7), WEB);

    assertThat(tallyOf(evenRing(), forged).gateways()).isEqualTo(evenRing());
  }

  @Test
  void oneSourceOfThreeCanNeitherHideNorAddARelay() {
    NodeId real = Identity.generate().id();
    NodeId friend = Identity.generate().id();

    Tally tally = Tally.of(List.of(Set.of(friend), Set.of(real), Set.of(real)), List.of());

    assertThat(tally.relays()).containsExactly(real);
  }

  @Test
  void underACaAnOfferNeedsItsOwnGatewaysGrant(@TempDir Path folder) {
    Simulation sim = Simulation.of(1, Chord.routing(), 0);
    InstantSource clock = () -> Instant.parse("2030-01-01T00:00:00Z").plus(sim.elapsed());
    CertificateAuthority root =
        CertificateAuthority.at(folder.resolve("ca")).clock(clock).createRoot("Town");
    NetworkCa ca = NetworkCa.of(root, Identity.generate(), clock);
    Node gateway =
        sim.builder(ca.enrol("gate", Set.of(Rings.GRANT), folder.resolve("gate")).network())
            .start();
    Machine laptop = ca.enrol("laptop", Set.of(), folder.resolve("laptop"));
    Node user = sim.builder(laptop.network()).start();
    String granted = SignedOffer.sign(gateway, WEB);
    Attested own = Wire.read(SignedOffer.sign(user, WEB), Attested.class);

    assertThat(SignedOffer.open(user, gateway.id(), granted)).contains(WEB);
    for (List<byte[]> chain :
        List.of(own.chain(), Wire.read(granted, Attested.class).chain(), List.<byte[]>of())) {
      String word = Wire.spell(new Attested(own.text(), own.key(), own.signature(), chain));
      assertThat(SignedOffer.open(user, user.id(), word)).isEmpty();
    }
    root.revoke("gate", CRLReason.KEY_COMPROMISE);
    laptop.learn(root.crls());
    assertThat(SignedOffer.open(user, gateway.id(), granted)).isEmpty();
  }

  @Test
  void anOfferCountsOnlyAsItsGatewaySignedIt() {
    Simulation sim = Simulation.of(1, Chord.routing(), 2);
    Node gateway = sim.node(0);
    Node user = sim.node(1);
    String word = SignedOffer.sign(gateway, WEB);
    Attested signed = Wire.read(word, Attested.class);
    byte[] wider = Encoding.encode(new Offer(List.of(new Offer.Ports(1, 80)), List.of()));
    String altered = Wire.spell(new Attested(wider, signed.key(), signed.signature(), List.of()));

    assertThat(SignedOffer.open(user, gateway.id(), word)).contains(WEB);
    assertThat(SignedOffer.open(user, user.id(), word)).isEmpty();
    assertThat(SignedOffer.open(user, gateway.id(), altered)).isEmpty();
    assertThat(SignedOffer.open(user, gateway.id(), "")).isEmpty();
  }
}
