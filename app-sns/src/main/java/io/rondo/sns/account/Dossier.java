package io.rondo.sns.account;

import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.Profile;
import java.util.Set;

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

  /** Says whether both state the friendship. */
  public boolean isFriendOf(Dossier other) {
    return knows.contains(other.id) && other.knows.contains(id);
  }
}
