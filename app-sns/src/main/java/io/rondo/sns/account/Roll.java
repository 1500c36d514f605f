package io.rondo.sns.account;

import static java.util.Objects.requireNonNull;

import com.google.common.graph.Traverser;
import io.rondo.core.identity.NodeId;
import io.rondo.pki.trust.Endorsement;
import io.rondo.pki.trust.TrustGraph;
import io.rondo.sns.AccountId;
import io.rondo.sns.Governance;
import io.rondo.sns.Standing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Who belongs to a club at one moment.
 *
 * @param admitted those whom the founder's endorsements reach, past nobody who is expelled
 * @param endorsements whom each account that was read vouches for
 */
public record Roll(
    Root.Charter charter,
    Set<AccountId> admitted,
    Set<AccountId> expelled,
    Map<AccountId, List<AccountId>> endorsements) {

  /**
   * Counts the votes of {@code sponsors}. An operator is the only one, and so always has a
   * majority. The clearest vote is carried first, and its target's own votes then count no more.
   */
  static Roll of(
      Root.Charter charter,
      Map<AccountId, Statement> sponsors,
      Map<AccountId, List<AccountId>> endorsements) {
    Set<AccountId> expelled = new HashSet<>();
    if (charter.governance() == Governance.OPERATOR) {
      sponsors.values().forEach(operator -> expelled.addAll(operator.expelled()));
      expelled.remove(charter.founder());
    } else if (sponsors.values().stream().anyMatch(voter -> !voter.expelled().isEmpty())) {
      Optional<AccountId> carried;
      do {
        carried = nextCarried(charter.founder(), sponsors, endorsements, expelled);
        carried.ifPresent(expelled::add);
      } while (carried.isPresent());
    }
    Set<AccountId> admitted = new LinkedHashSet<>();
    Traverser.<AccountId>forGraph(id -> endorsedBy(id, endorsements, expelled))
        .breadthFirst(charter.founder())
        .forEach(admitted::add);
    return new Roll(charter, admitted, expelled, endorsements);
  }

  private static Optional<AccountId> nextCarried(
      AccountId founder,
      Map<AccountId, Statement> sponsors,
      Map<AccountId, List<AccountId>> endorsements,
      Set<AccountId> expelled) {
    Map<AccountId, Double> weights = scores(founder, endorsements, expelled);
    weights.keySet().removeIf(id -> !sponsors.containsKey(id) || sponsors.get(id).left());
    double total = weights.values().stream().mapToDouble(weight -> weight).sum();
    Map<AccountId, Double> shares = new TreeMap<>();
    weights.forEach(
        (voter, weight) -> {
          for (AccountId target : Set.copyOf(requireNonNull(sponsors.get(voter)).expelled())) {
            if (!target.equals(founder) && !target.equals(voter) && !expelled.contains(target)) {
              shares.merge(
                  target, weight / (total - weights.getOrDefault(target, 0.0)), Double::sum);
            }
          }
        });
    return shares.entrySet().stream()
        .filter(share -> share.getValue() > 0.5 + 1e-6) // A tie is not carried by rounding.
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static List<AccountId> endorsedBy(
      AccountId id, Map<AccountId, List<AccountId>> endorsements, Set<AccountId> expelled) {
    return endorsements.getOrDefault(id, List.of()).stream()
        .filter(other -> !expelled.contains(other) && !other.equals(id))
        .toList();
  }

  private static Map<AccountId, Double> scores(
      AccountId founder, Map<AccountId, List<AccountId>> endorsements, Set<AccountId> expelled) {
    Map<NodeId, List<Endorsement>> web = new HashMap<>();
    for (AccountId id : endorsements.keySet()) {
      web.put(
          id.key(),
          endorsedBy(id, endorsements, expelled).stream()
              .map(other -> Endorsement.of(other.key()))
              .toList());
    }
    Map<AccountId, Double> scores = new LinkedHashMap<>();
    TrustGraph.of(List.of(founder.key()), web)
        .scores()
        .forEach((id, score) -> scores.put(new AccountId(id), score));
    return scores;
  }

  /** Returns the EigenTrust scores, the highest first. */
  public Map<AccountId, Double> scores() {
    return scores(charter.founder(), endorsements, expelled);
  }

  /** Says whether an account names this club as its own. */
  public boolean concerns(Dossier account) {
    return account.household().root().charter().equals(charter);
  }

  /** Returns an account's standing. */
  public Standing standingOf(Dossier account) {
    if (expelled.contains(account.id())) {
      return Standing.EXPELLED;
    }
    if (account.statement().left()) {
      return Standing.LEFT;
    }
    return admitted.contains(account.id()) && concerns(account)
        ? Standing.MEMBER
        : Standing.UNVOUCHED;
  }
}
