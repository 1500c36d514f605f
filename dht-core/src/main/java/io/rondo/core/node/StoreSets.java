package io.rondo.core.node;

import static java.util.Objects.requireNonNull;

import io.rondo.core.Change;
import io.rondo.core.Page;
import io.rondo.core.Registration;
import io.rondo.core.SetBucket;
import io.rondo.core.SetFilter;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Selection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Sets: each element is an entry, next on the ring to the others of its set. */
final class StoreSets<V> implements SetBucket<V> {
  private final String name;
  private final byte[] prefix;
  private final Values<V> values;
  private final Records records;

  StoreSets(String name, Values<V> values, Records records) {
    this.name = name;
    this.prefix = Key.prefixOf(Key.Kind.SET, name);
    this.values = values;
    this.records = records;
  }

  /** Returns {@code filter} as a member applies it. */
  static <A, V> Selection.Filter atHolder(SetFilter<A, V> filter) {
    Values<A> arguments = Values.of(filter.argument());
    Values<V> elements = Values.of(filter.element());
    return encoded -> {
      A argument =
          arguments.decode(encoded, 0, () -> "the argument of filter '" + filter.name() + "'");
      return entry ->
          filter
              .test()
              .test(
                  argument,
                  elements.decode(entry.bytes(), entry.valueOffset(), () -> "an element"));
    };
  }

  @Override
  public CompletableFuture<Void> add(String key, V element) {
    return records.write(() -> entryOf(key, element));
  }

  @Override
  public CompletableFuture<Void> add(String key, V element, Duration ttl) {
    return records.write(() -> entryOf(key, element), ttl);
  }

  @Override
  public CompletableFuture<Registration> hold(String key, V element) {
    return records.hold(() -> entryOf(key, element));
  }

  @Override
  public CompletableFuture<Void> remove(String key, V element) {
    return records.write(() -> Entry.tombstone(entryOf(key, element).key()));
  }

  @Override
  public CompletableFuture<List<V>> elements(String key) {
    return records
        .calls()
        .compose(() -> StorePage.all(records, setOf(key).elements(), entry -> decode(key, entry)));
  }

  @Override
  public CompletableFuture<Page<V>> page(String key) {
    return records
        .calls()
        .compose(
            () -> StorePage.first(records, setOf(key).elements(), entry -> decode(key, entry)));
  }

  @Override
  public <A> CompletableFuture<Page<V>> page(String key, SetFilter<A, V> filter, A argument) {
    byte[] encoded = Values.<A>of(filter.argument()).encode(argument);
    return records
        .calls()
        .compose(
            () -> {
              Entry.checkSize(encoded.length);
              Selection all = setOf(key).elements();
              return StorePage.first(
                  records,
                  new Selection(all.span(), all.prefix(), filter.name(), encoded),
                  entry -> decode(key, entry));
            });
  }

  @Override
  public CompletableFuture<Registration> watch(String key, Consumer<Change<V>> listener) {
    return records.watch(() -> setOf(key).elements(), entry -> decode(key, entry), listener);
  }

  private Key setOf(String key) {
    return Key.of(prefix, requireNonNull(key, "key"));
  }

  private Entry entryOf(String key, V element) {
    byte[] encoded = values.encode(requireNonNull(element, "element"));
    return Entry.of(setOf(key).element(encoded), encoded);
  }

  private V decode(String key, Entry entry) {
    return values.decode(
        entry.bytes(),
        entry.valueOffset(),
        () -> "an element of '%s' in '%s'".formatted(key, name));
  }
}
