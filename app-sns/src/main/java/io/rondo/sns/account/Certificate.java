package io.rondo.sns.account;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.record.Limits;
import java.time.Instant;

/** An account's word, or a device's, that a key is that of one of the account's devices. */
public record Certificate(PublicIdentity key, String name, Instant added) {
  private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

  /** A thief's certificate must not break the list from which the owner removes the thief. */
  public Certificate {
    name = Limits.line("a device's name", name, 100);
    checkArgument(!added.isBefore(Instant.EPOCH) && added.isBefore(LATEST), "an absurd date");
  }

  /** Returns the device's id. */
  public NodeId id() {
    return key.id();
  }
}
