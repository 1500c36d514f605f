package io.rondo.core.node;

import static io.rondo.core.node.Records.DONE;
import static io.rondo.core.node.Records.settling;
import static java.util.Objects.requireNonNull;

import io.rondo.core.Bucket;
import io.rondo.core.Change;
import io.rondo.core.Page;
import io.rondo.core.Registration;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Operations;
import io.rondo.core.store.Selection;
import io.rondo.core.store.Span;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bucket: encodes on the caller's thread, decodes on the callback's, and leaves the loop the
 * rest.
 */
final class StoreBucket<V> implements Bucket<V> {
  private final String name;
  private final byte[] prefix;
  private final Values<V> values;
  private final Records records;
  private final Operations operations;

  StoreBucket(String name, Values<V> values, Records records) {
    this.name = name;
    this.prefix = Key.prefixOf(Key.Kind.PLAIN, name);
    this.values = values;
    this.records = records;
    this.operations = records.operations();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long positionOf(String key) {
    return keyOf(key).position();
  }

  @Override
  public CompletableFuture<Void> put(String key, V value) {
    return records.write(() -> entryOf(key, value));
  }

  @Override
  public CompletableFuture<Void> put(String key, V value, Duration ttl) {
    return records.write(() -> entryOf(key, value), ttl);
  }

  @Override
  public CompletableFuture<Boolean> touch(String key, Duration ttl) {
    Records.checkTtl(ttl);
    return records.call(
        promise ->
            operations.touch(keyOf(key), ttl, settling(promise, entry -> () -> entry != null)));
  }

  @Override
  public CompletableFuture<Registration> hold(String key, V value) {
    return records.hold(() -> entryOf(key, value));
  }

  @Override
  public CompletableFuture<Void> remove(String key) {
    return records.write(() -> Entry.tombstone(keyOf(key)));
  }

  @Override
  public CompletableFuture<Optional<V>> get(String key) {
    return records.call(
        promise ->
            operations.read(
                keyOf(key),
                settling(
                    promise,
                    entry -> () -> entry == null ? Optional.empty() : Optional.of(decode(entry)))));
  }

  @Override
  public CompletableFuture<Void> putAll(Map<String, ? extends V> entries) {
    return writeAll(
        () ->
            entries.entrySet().stream()
                .map(each -> entryOf(each.getKey(), each.getValue()))
                .toList());
  }

  @Override
  public CompletableFuture<Void> removeAll(Collection<String> keys) {
    return writeAll(() -> keys.stream().map(key -> Entry.tombstone(keyOf(key))).toList());
  }

  private CompletableFuture<Void> writeAll(Supplier<List<Entry>> entries) {
    return records.call(
        promise -> operations.writeAll(entries.get(), settling(promise, none -> DONE)));
  }

  @Override
  public CompletableFuture<Map<String, V>> getAll(Collection<String> keys) {
    List<String> names = List.copyOf(keys);
    @Nullable Entry[] found = new Entry[names.size()];
    Supplier<Map<String, V>> result =
        () -> {
          Map<String, V> present = new LinkedHashMap<>();
          for (int i = 0; i < found.length; i++) {
            Entry entry = found[i];
            if (entry != null) {
              present.put(names.get(i), decode(entry));
            }
          }
          return present;
        };
    return records.call(
        promise ->
            operations.readAll(
                names.stream().map(this::keyOf).toList(),
                found,
                settling(promise, none -> result)));
  }

  @Override
  public CompletableFuture<Page<Map.Entry<String, V>>> scan(String keyPrefix) {
    return records
        .calls()
        .compose(
            () ->
                StorePage.first(
                    records,
                    Selection.of(Span.ALL, keyOf(keyPrefix).bytes()),
                    entry -> Map.entry(entry.nameAfter(prefix), decode(entry))));
  }

  @Override
  public CompletableFuture<Registration> watch(String key, Consumer<Change<V>> listener) {
    return records.watch(() -> Selection.of(keyOf(key)), this::decode, listener);
  }

  private Key keyOf(String key) {
    return Key.of(prefix, requireNonNull(key, "key"));
  }

  private Entry entryOf(String key, V value) {
    return Entry.of(keyOf(key), values.encode(requireNonNull(value, "value")));
  }

  private V decode(Entry entry) {
    return values.decode(
        entry.bytes(), entry.valueOffset(), () -> Values.describe(entry.nameAfter(prefix), name));
  }
}
