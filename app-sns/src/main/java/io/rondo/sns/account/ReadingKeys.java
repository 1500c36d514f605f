package io.rondo.sns.account;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Keyrings;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Readers;
import io.rondo.sns.record.Sealed;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The identities that others seal to. An account's devices share them, so that a new device can
 * read all that was sealed before it existed. They sign nothing that counts.
 *
 * <p>Their secrets are a keyring whose readers are the devices and the account's own key, and so
 * the current one is replaced when a device is removed.
 */
public final class ReadingKeys {
  private static final String RING = "devices";

  private final Keyrings keyrings;
  private final Map<NodeId, Identity> openers = new ConcurrentHashMap<>();
  private final Map<ContentKey, Identity> derived = new ConcurrentHashMap<>();
  private final Map<NodeId, Identity> identities = new ConcurrentHashMap<>();
  private final Pen pen;
  private final Accounts accounts;

  /** Makes them, with none known until the first {@link #renew}. */
  public ReadingKeys(Pen pen, Accounts accounts, Documents documents) {
    this.pen = pen;
    this.accounts = accounts;
    openers.put(pen.device().id(), pen.device());
    keyrings = new Keyrings(pen.account(), documents, () -> openers);
  }

  /** Returns every one that is known here, by id. */
  public Map<NodeId, Identity> all() {
    return identities;
  }

  /** Opens what was sealed to one of them. */
  public CompletableFuture<Optional<byte[]>> open(NodeId id, byte[] context, byte[] sealed) {
    CompletableFuture<Void> known = identities.containsKey(id) ? Futures.done() : refresh();
    return known.thenApply(ready -> new Sealed(id, sealed).open(identities, context));
  }

  /** Learns of any that another device has made. */
  public CompletableFuture<Void> refresh() {
    return keyrings.open(pen.account(), RING).thenAccept(found -> found.ifPresent(this::learn));
  }

  /** Seals them to this device by way of the account's own key, which is then forgotten. */
  public CompletableFuture<Identity> recover(Identity account) {
    openers.put(account.id(), account);
    return renew().whenComplete((current, failure) -> openers.remove(account.id()));
  }

  /** Brings the keyring into line with the devices, and returns the current identity. */
  CompletableFuture<Identity> renew() {
    return keyrings
        .keysFor(
            RING,
            () ->
                accounts
                    .household(pen.account(), true)
                    .thenApply(found -> readers(found.orElseThrow())))
        .thenApply(this::learn);
  }

  private static Readers readers(Household household) {
    return Readers.of(
        Stream.concat(
                Stream.of(household.root().key()),
                household.seats().stream().map(seat -> seat.certificate().key()))
            .toList());
  }

  @CanIgnoreReturnValue
  private Identity learn(Keys keys) {
    keys.older().forEach(this::identityOf);
    return identityOf(keys.current());
  }

  @CanIgnoreReturnValue
  private Identity identityOf(ContentKey key) {
    return derived.computeIfAbsent(
        key,
        unused -> {
          Identity identity = Identity.of(Secret.parse(HexFormat.of().formatHex(key.toBytes())));
          identities.put(identity.id(), identity);
          return identity;
        });
  }
}
