package io.rondo.sns.record;

import io.rondo.core.Registration;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Tells which devices speak for an account at present. */
public interface Signers {
  /** Returns their ids, or none if there is no such account. */
  CompletableFuture<List<NodeId>> devicesOf(AccountId account);

  /** Tells {@code listener} of each account whose devices may have changed. */
  Registration watch(Consumer<AccountId> listener);
}
