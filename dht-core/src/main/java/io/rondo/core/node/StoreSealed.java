package io.rondo.core.node;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import io.rondo.core.Change;
import io.rondo.core.Registration;
import io.rondo.core.SealedBucket;
import io.rondo.core.Signed;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Signing;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Sealed records: the sender's signed records, with the recipient in the key. The whole key is the
 * seal's context, so nobody can pass a copy off as their own.
 */
final class StoreSealed<V> implements SealedBucket<V> {
  private final String name;
  private final byte[] prefix;
  private final Values<V> values;
  private final SignedRecords records;

  StoreSealed(String name, Values<V> values, Records records) {
    this.name = name;
    this.prefix = Key.prefixOf(Key.Kind.SEALED, name);
    this.values = values;
    this.records = new SignedRecords(records);
  }

  @Override
  public CompletableFuture<Long> put(
      Identity sender, PublicIdentity recipient, String key, V value) {
    return records.write(sender, () -> seal(sender, recipient, key, value));
  }

  @Override
  public CompletableFuture<Long> put(
      Identity sender, PublicIdentity recipient, String key, V value, Duration ttl) {
    return records.write(sender, () -> seal(sender, recipient, key, value), ttl);
  }

  @Override
  public CompletableFuture<Void> remove(Identity sender, NodeId recipient, String key) {
    return records.remove(sender, () -> keyOf(sender.id(), recipient, key));
  }

  @Override
  public CompletableFuture<Optional<Signed<V>>> get(NodeId sender, Identity recipient, String key) {
    return records.get(
        () -> keyOf(sender, recipient.id(), key), entry -> open(recipient, key, entry));
  }

  @Override
  public CompletableFuture<Registration> watch(
      NodeId sender, Identity recipient, String key, Consumer<Change<Signed<V>>> listener) {
    return records.watch(
        () -> keyOf(sender, recipient.id(), key), entry -> open(recipient, key, entry), listener);
  }

  private Key keyOf(NodeId sender, NodeId recipient, String key) {
    return Key.of(
        Bytes.concat(Signing.prefixOf(prefix, sender), recipient.toBytes()),
        requireNonNull(key, "key"));
  }

  private Entry seal(Identity sender, PublicIdentity recipient, String key, V value) {
    Key place = keyOf(sender.id(), recipient.id(), key);
    return Entry.of(
        place, recipient.seal(place.bytes(), values.encode(requireNonNull(value, "value"))));
  }

  private V open(Identity recipient, String key, Entry entry) {

    return values.decode(
        recipient.open(entry.key().bytes(), entry.value()), 0, () -> Values.describe(key, name));
  }
}
