package io.rondo.sns.audience;

import static io.rondo.sns.Town.befriend;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.Audience;
import io.rondo.sns.Governance;
import io.rondo.sns.Insider;
import io.rondo.sns.Member;
import io.rondo.sns.PostId;
import io.rondo.sns.SimulatedTown;
import io.rondo.sns.Town;
import io.rondo.sns.account.Card;
import io.rondo.sns.record.Format;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nao writes to friends of friends and goes away. Tomo, her friend, is asked for her key. */
class ProofTest extends SimulatedTown {
  private Town town;
  private Member nao;
  private Member tomo;
  private Member reader;
  private Insider insider;
  private NodeId examiner;
  private NodeId examinersNode;
  private PostId post;

  @BeforeEach
  void naoPostsAndLeaves() {
    town = town(Governance.OPERATOR);
    nao = town.founder();
    tomo = town.add("Tomo");
    reader = town.add("Reader");
    befriend(nao, tomo);
    post = post(nao, Audience.friendsOfFriends(), "hello");
    settle();
    nao.close();
    insider = new Insider(sim.node(0), town.folderOf(reader));
    examiner = new Insider(sim.node(0), town.folderOf(tomo)).device().id();
    examinersNode = insider.cardOf(tomo.id()).node();
  }

  @AfterEach
  void close() {
    town.close();
  }

  private Proof proofBy(Identity device) {
    String challenge = sim.node(0).request(examinersNode, Proof.challengeBy(examiner), "").join();
    return Proof.of(device, examiner, challenge, 2, List.of(nao.id(), tomo.id(), reader.id()));
  }

  private boolean admits(Proof proof) {
    return sim.node(0)
        .request(examinersNode, Proof.examinationBy(examiner), Format.encode(proof))
        .join();
  }

  @Test
  void aProofIsGoodOnceAndOnlyFromTheReadersOwnDevice() {
    befriend(reader, tomo);
    Proof proof = proofBy(insider.device());
    assertThat(admits(proof)).isTrue();
    assertThat(admits(proof)).as("replayed").isFalse();
    assertThat(admits(proofBy(Identity.generate()))).as("by an unknown device").isFalse();
    Proof other = proofBy(Identity.generate());
    assertThat(
            admits(
                new Proof(other.challenge(), 2, proof.chain(), proof.device(), proof.signature())))
        .as("with the signature of an earlier challenge")
        .isFalse();
  }

  @Test
  void oneSidedForgedAndReplayedDocumentsProveNothing() {
    reader.people().befriend(tomo.id()).join();
    assertThat(admits(proofBy(insider.device()))).as("one-sided").isFalse();

    tomo.people().befriend(reader.id()).join();
    settle();
    Card tomosOld = insider.cardOf(tomo.id());
    Card readersOld = insider.cardOf(reader.id());
    assertThat(admits(proofBy(insider.device()))).isTrue();
    tomo.people().unfriend(reader.id()).join();
    settle();
    reader.close();

    insider.sign(reader.id(), readersOld);
    insider.sign(tomo.id(), tomosOld);
    assertThat(admits(proofBy(insider.device())))
        .as("Tomo's old FOAF, signed by the reader")
        .isFalse();
    Member back = town.reopen(nao);
    assertThat(back.people().pathTo(reader.id()).join()).isEmpty();

    insider.sign(reader.id(), tomosOld);
    assertThat(back.people().get(reader.id()).join())
        .as("Tomo's FOAF as the reader's own")
        .isEmpty();
    assertThat(read(tomo, post)).isPresent();
  }
}
