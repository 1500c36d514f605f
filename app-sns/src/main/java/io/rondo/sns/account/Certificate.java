package io.rondo.sns.account;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import java.time.Instant;

/** An account's word, or a device's, that a key is that of one of the account's devices. */
public record Certificate(PublicIdentity key, String name, Instant added) {
  /** Returns the device's id. */
  public NodeId id() {
    return key.id();
  }
}
