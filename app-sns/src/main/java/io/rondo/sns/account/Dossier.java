package io.rondo.sns.account;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.Profile;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that an account says in public, verified.
 *
 * @param knows those whom its FOAF document names, who are friends only if theirs names it too
 */
public record Dossier(
    AccountId id, Household household, Statement statement, Profile profile, Set<AccountId> knows) {
  /** Returns what to seal to. It changes when a device is removed. */
  public PublicIdentity readingKey() {
    return statement.readingKey();
  }

  /**
   * Returns the open invitations. Two devices that spoke at once soon merge what they said, but an
   * invitation must be good from the moment that either has made it.
   */
  public List<NodeId> tickets() {
    return latest().flatMap(each -> each.tickets().stream()).distinct().toList();
  }

  /** Returns those whom it vouches for, by the same rule as {@link #tickets}. */
  public List<AccountId> endorsed() {
    return latest().flatMap(each -> each.endorsed().stream()).distinct().toList();
  }

  private Stream<Statement> latest() {
    return household.seats().stream()
        .flatMap(seat -> seat.card().stream())
        .map(Card::statement)
        .filter(each -> each.stamp().equals(statement.stamp()));
  }

  /** Says whether both state the friendship. */
  public boolean isFriendOf(Dossier other) {
    return knows.contains(other.id) && other.knows.contains(id);
  }
}
