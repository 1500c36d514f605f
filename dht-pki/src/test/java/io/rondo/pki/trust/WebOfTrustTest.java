package io.rondo.pki.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.SetBucket;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.sim.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WebOfTrustTest {
  private final Simulation sim = Simulation.of(7, Chord.routing(), 4);
  private final WebOfTrust writer = web(sim.node(0), "friends");
  private final WebOfTrust reader = web(sim.node(3), "friends");
  private final Identity ann = someone();
  private final Identity bob = someone();
  private final Identity cy = someone();
  private final Identity dee = someone();

  private WebOfTrust web(Node node, String name) {
    return WebOfTrust.on(node, name, () -> Instant.EPOCH.plus(sim.elapsed()));
  }

  private Identity someone() {
    return Identity.of(Secret.generate(sim.random()));
  }

  private void endorse(Identity endorser, Identity subject) {
    await(writer.endorse(endorser, Endorsement.of(subject.id())));
  }

  private <T> T await(CompletableFuture<T> call) {
    sim.advanceUntil(call::isDone, Duration.ofMinutes(1));
    return call.join();
  }

  @Test
  void aPathIsFoundWithinTheDepthAndOnlyAlongTheEndorsements() {
    endorse(ann, bob);
    endorse(bob, cy);
    endorse(cy, dee);
    endorse(cy, ann);

    assertThat(await(reader.path(ann.id(), dee.id(), 3)).orElseThrow())
        .extracting(Endorsement::subject)
        .containsExactly(bob.id(), cy.id(), dee.id());
    assertThat(await(reader.path(ann.id(), dee.id(), 2))).isEmpty();
    assertThat(await(reader.path(dee.id(), ann.id(), 9))).isEmpty();
    assertThat(await(web(sim.node(1), "work").path(ann.id(), bob.id(), 3))).isEmpty();
    assertThat(await(reader.explore(List.of(ann.id()), 2)).identities())
        .containsExactly(ann.id(), bob.id(), cy.id());
  }

  @Test
  void aRevokedOrLapsedEndorsementBreaksThePath() {
    endorse(ann, bob);
    endorse(bob, cy);
    await(writer.endorse(ann, Endorsement.of(dee.id()).until(Instant.EPOCH.plusSeconds(60))));
    assertThat(await(reader.path(ann.id(), cy.id(), 3))).isPresent();
    assertThat(await(reader.path(ann.id(), dee.id(), 3))).isPresent();

    assertThat(await(writer.revoke(bob, cy.id()))).isTrue();
    sim.advance(Duration.ofSeconds(60));

    assertThat(await(reader.path(ann.id(), cy.id(), 3))).isEmpty();
    assertThat(await(reader.path(ann.id(), dee.id(), 3))).isEmpty();
    assertThat(await(writer.revoke(bob, cy.id()))).isFalse();
  }

  @Test
  void changesThatOverlapAllTakeEffectInTheirOrder() {
    await(
        CompletableFuture.allOf(
            writer.endorse(ann, Endorsement.of(bob.id())),
            writer.endorse(ann, Endorsement.of(cy.id())),
            writer.revoke(ann, bob.id()),
            writer.endorse(ann, Endorsement.of(cy.id()).weighing(5).naming("Cy"))));

    assertThat(await(reader.endorsementsBy(ann.id())))
        .containsExactly(new Endorsement(cy.id(), 5, "Cy", null));
  }

  @Test
  void machinesThatChangeAtOnceLoseNoEndorsementAndUndoNoRevocation() {
    endorse(ann, bob);

    await(
        CompletableFuture.allOf(
            writer.revoke(ann, bob.id()),
            reader.endorse(ann, Endorsement.of(cy.id())),
            web(sim.node(1), "friends").endorse(ann, Endorsement.of(dee.id()))));

    assertThat(await(web(sim.node(2), "friends").endorsementsBy(ann.id())))
        .extracting(Endorsement::subject)
        .containsExactlyInAnyOrder(cy.id(), dee.id());
  }

  @Test
  void neitherAForgedTurnNorAReplayedOneHoldsUpAChangeForGood() {
    SetBucket<byte[]> flags = sim.node(1).sets("rondo/trust-turns", byte[].class);
    String key = ann.id() + "/friends";
    List<byte[]> seen = new ArrayList<>();
    flags.watch(key, change -> change.value().ifPresent(seen::add)).join();
    endorse(ann, bob);
    byte[] forged = seen.get(0).clone();
    forged[0]++;
    flags.add(key, forged).join();
    flags.add(key, seen.get(0)).join();

    assertThatThrownBy(() -> endorse(ann, cy)).hasMessageContaining("try again in a minute");
    sim.advance(Duration.ofMinutes(1));

    assertThat(await(writer.revoke(ann, bob.id()))).isTrue();
  }

  @Test
  void anEndorserWhoSignsNonsenseSpoilsNothing() {
    endorse(ann, bob);
    endorse(ann, cy);
    endorse(cy, dee);
    sim.node(1).signed("rondo/trust", String.class).put(bob, "friends", "nonsense").join();

    assertThat(await(reader.path(ann.id(), dee.id(), 2))).isPresent();
  }

  @Test
  void aWebThatCannotBeReadIsNotTakenForAnEmptyOne() {
    endorse(ann, bob);
    Node client = sim.addClient();
    sim.partition(List.of(client));

    assertThatThrownBy(() -> await(web(client, "friends").path(ann.id(), bob.id(), 2)))
        .hasCauseInstanceOf(RondoException.class);
  }

  @Test
  void nonsenseIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> endorse(ann, ann));
    assertThatIllegalArgumentException().isThrownBy(() -> Endorsement.of(bob.id()).weighing(0));
    assertThatIllegalArgumentException().isThrownBy(() -> Endorsement.of(bob.id()).naming("a\nb"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> await(reader.path(ann.id(), bob.id(), 0)));
    assertThatThrownBy(
            () -> new WebOfTrust.Slate(Collections.nCopies(5001, Endorsement.of(bob.id()))))
        .isInstanceOf(LimitExceededException.class);
  }

  @Test
  void aWideWebIsReadInSeveralBatches() {
    List<Endorsement> crowd =
        Stream.generate(() -> Endorsement.of(TrustGraphTest.id(sim.random().nextLong())))
            .limit(600)
            .toList();
    sim.node(0)
        .signed("rondo/trust", WebOfTrust.Slate.class)
        .put(ann, "friends", new WebOfTrust.Slate(crowd))
        .join();
    endorse(ann, bob);
    endorse(bob, cy);

    assertThat(await(reader.explore(List.of(ann.id()), 3)).identities())
        .hasSize(603)
        .endsWith(cy.id());
  }
}
