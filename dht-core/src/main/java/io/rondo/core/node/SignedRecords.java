package io.rondo.core.node;

import io.rondo.core.Change;
import io.rondo.core.Registration;
import io.rondo.core.Signed;
import io.rondo.core.identity.Identity;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Signing;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The steps that signed and sealed buckets share, from a user's thread. */
record SignedRecords(Records records) {
  CompletableFuture<Long> write(Identity owner, Supplier<Entry> entry) {
    return records
        .calls()
        .compose(
            () -> {
              Entry unsigned = entry.get();
              return records.run(() -> records.signedWrites().write(unsigned, owner));
            });
  }

  CompletableFuture<Long> write(Identity owner, Supplier<Entry> entry, Duration ttl) {
    long expiry = records.expiryAfter(ttl);
    return write(owner, () -> entry.get().expiringAt(expiry));
  }

  CompletableFuture<Void> remove(Identity owner, Supplier<Key> key) {
    return write(owner, () -> Entry.tombstone(key.get())).thenAccept(sequence -> {});
  }

  <V> CompletableFuture<Optional<Signed<V>>> get(Supplier<Key> key, Function<Entry, V> decode) {
    return records.inquire(key, Signing.RULE, withSequence(decode));
  }

  <V> CompletableFuture<Registration> watch(
      Supplier<Key> key, Function<Entry, V> decode, Consumer<Change<Signed<V>>> listener) {
    return records.watch(key, Signing.RULE, withSequence(decode), listener);
  }

  private static <V> Function<Entry, Signed<V>> withSequence(Function<Entry, V> decode) {
    return entry -> new Signed<>(decode.apply(entry), entry.stamp());
  }
}
