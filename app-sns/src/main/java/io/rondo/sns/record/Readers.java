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
 * @param basis the state of affairs from which they follow, which is kept with a new key
 * @param extra keys from elsewhere, which they are to have among the older ones
 */
public record Readers(
    Collection<PublicIdentity> keys,
    List<AccountId> barred,
    Optional<Basis> basis,
    List<ContentKey> extra) {
  /**
   * A state of affairs.
   *
   * @param strict whether a key that was made in another is replaced, though no reader is gone
   */
  public record Basis(String digest, boolean strict) {}

  /** Returns readers who do not pass keys on. */
  public static Readers of(Collection<PublicIdentity> keys) {
    return new Readers(keys, List.of(), Optional.empty(), List.of());
  }

  /** Returns the same readers with {@link #extra} keys. */
  public Readers given(List<ContentKey> more) {
    return new Readers(keys, barred, basis, more);
  }
}
