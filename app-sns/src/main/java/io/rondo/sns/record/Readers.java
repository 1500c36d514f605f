package io.rondo.sns.record;

import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Whom a keyring is for.
 *
 * @param barred see {@link Keys#barred}
 * @param basis if present, the key is also replaced when this differs from what it was made with
 */
public record Readers(
    Collection<PublicIdentity> keys, List<AccountId> barred, Optional<String> basis) {
  /** Returns readers who do not pass keys on. */
  public static Readers of(Collection<PublicIdentity> keys) {
    return new Readers(keys, List.of(), Optional.empty());
  }
}
