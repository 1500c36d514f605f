package io.rondo.proxy.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import io.rondo.proxy.wire.Wire;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a first relay cannot make a requester believe. */
class ListsTest {
  private static final Offer WEB = new Offer(List.of(new Offer.Ports(80, 80)), List.of());

  @Test
  void oneSourceOfThreeCanNeitherHideNorAdd() {
    NodeId real = Identity.generate().id();
    NodeId friend = Identity.generate().id();

    Tally tally =
        Tally.of(
            List.of(Set.of(friend), Set.of(real), Set.of(real)),
            List.of(Map.of(friend, WEB), Map.of(real, WEB), Map.of(real, WEB)));

    assertThat(tally.relays()).containsExactly(real);
    assertThat(tally.gateways()).containsOnlyKeys(real);
  }

  @Test
  void anOfferCountsOnlyAsItsGatewaySignedIt() {
    Simulation sim = Simulation.of(1, Chord.routing(), 2);
    Node gateway = sim.node(0);
    Node user = sim.node(1);
    String word = SignedOffer.sign(gateway, WEB);
    SignedOffer signed = Wire.read(word, SignedOffer.class);
    byte[] wider = Wire.encode(new Offer(List.of(new Offer.Ports(1, 80)), List.of()));
    String altered =
        Wire.spell(new SignedOffer(wider, signed.key(), signed.signature(), List.of()));

    assertThat(SignedOffer.open(user, gateway.id(), word)).contains(WEB);
    assertThat(SignedOffer.open(user, user.id(), word)).isEmpty();
    assertThat(SignedOffer.open(user, gateway.id(), altered)).isEmpty();
    assertThat(SignedOffer.open(user, gateway.id(), "")).isEmpty();
  }
}
