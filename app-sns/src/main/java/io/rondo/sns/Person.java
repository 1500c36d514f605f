package io.rondo.sns;

import java.util.Optional;

/**
 * An account as this member sees it.
 *
 * @param picture names the present picture, for {@link People#picture} and for caches
 */
public record Person(
    AccountId id, Profile profile, Optional<String> picture, Standing standing, Relation relation) {
  /** Returns the profile's name, which need not be unique. */
  public String name() {
    return profile.name();
  }
}
