package io.rondo.sns.audience;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.cache.CacheBuilder;
import io.rondo.core.Registration;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.sns.Standing;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Admission;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Roll;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Admits a new reader to an audience whose keys this account has, as the author or as a reader. The
 * reader answers a challenge, and each link of their chain is checked in both FOAF documents.
 */
public final class Examiner implements Registration {
  private static final int OPEN_CHALLENGES = 4096;

  private final Pen pen;
  private final Accounts accounts;
  private final Admission admission;
  private final OwnKeys ownKeys;
  private final Gifts gifts;
  private final List<Registration> handlers;

  /** The node that each was given to. A challenge is good for one answer. */
  private final Map<String, NodeId> challenges =
      CacheBuilder.newBuilder().maximumSize(OPEN_CHALLENGES).<String, NodeId>build().asMap();

  /** Starts answering. */
  public Examiner(Pen pen, Accounts accounts, Admission admission, OwnKeys ownKeys, Gifts gifts) {
    this.pen = pen;
    this.accounts = accounts;
    this.admission = admission;
    this.ownKeys = ownKeys;
    this.gifts = gifts;
    NodeId device = pen.device().id();
    handlers =
        List.of(
            pen.node().handle(Proof.challengeBy(device), (from, nothing) -> challenge(from)),
            pen.node()
                .handle(
                    Proof.examinationBy(device),
                    (from, proof) -> Tasks.on(pen.node(), examine(from, proof)).join()));
  }

  private String challenge(NodeId from) {
    String challenge = Secret.generate().reveal();
    challenges.put(challenge, from);
    return challenge;
  }

  private CompletableFuture<Boolean> examine(NodeId from, byte[] bytes) {
    Proof proof = Format.decode(bytes, Proof.class).orElse(null);
    if (proof == null || !challenges.remove(proof.challenge(), from)) {
      return completedFuture(false);
    }
    return admission
        .recentRoll()
        .thenCompose(
            roll ->
                Maybe.present(proof.chain(), accounts::fresh)
                    .thenCompose(
                        chain ->
                            holds(proof, chain, roll)
                                ? admit(proof, chain.get(chain.size() - 1))
                                : completedFuture(false)));
  }

  private boolean holds(Proof proof, List<Dossier> chain, Roll roll) {
    return chain.size() == proof.chain().size()
        && proof.isSignedBy(chain.get(chain.size() - 1), pen.device().id())
        && chain.stream().allMatch(link -> roll.standingOf(link) == Standing.MEMBER)
        && IntStream.range(1, chain.size())
            .allMatch(i -> chain.get(i).isFriendOf(chain.get(i - 1)));
  }

  private CompletableFuture<Boolean> admit(Proof proof, Dossier reader) {
    if (proof.author().equals(pen.account())) {
      return ownKeys.tend(proof.steps()).thenApply(tended -> true);
    }
    return gifts
        .held(proof.author(), proof.steps())
        .thenCompose(
            held -> {
              if (held.isEmpty()) {
                return completedFuture(false);
              }
              Keys keys = Keys.merge(held);
              return Collections.disjoint(keys.barred(), proof.chain())
                  ? gifts.give(reader, proof.author(), proof.steps(), keys).thenApply(given -> true)
                  : completedFuture(false);
            });
  }

  @Override
  public void close() {
    handlers.forEach(Registration::close);
  }
}
