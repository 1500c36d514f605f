package io.rondo.benchmarks.soak;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What each key of a single writer may hold: the last write that was acknowledged, or any that has
 * failed since. Empty stands for absent.
 */
final class Ledger<K, V> {
  private final Map<K, Set<Optional<V>>> possible = new LinkedHashMap<>();

  void write(K key, Optional<V> value, Supplier<CompletableFuture<?>> call) {
    Set<Optional<V>> values = new HashSet<>(allowed(key));
    values.add(value);
    possible.put(key, values);
    call.get().join();
    acknowledge(key, value);
  }

  void acknowledge(K key, Optional<V> value) {
    possible.put(key, Set.of(value));
  }

  Set<Optional<V>> allowed(K key) {
    return possible.getOrDefault(key, Set.of(Optional.empty()));
  }

  Set<K> keys() {
    return possible.keySet();
  }
}
