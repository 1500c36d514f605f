package io.rondo.core.store;

import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's entries, in the order of their positions. One thread at a time uses it. A crash keeps
 * all changes up to the last {@link #commit}, and of the later ones a prefix.
 */
public interface Engine {

  /** Returns the version held of {@code key}, or null. */
  @Nullable Entry get(Key key);

  /** Returns the version held of {@code entry}'s key, or null. */
  default @Nullable Entry rivalOf(Entry entry) {
    return get(entry.key());
  }

  /** Stores {@code entry} in the place of {@code replaced}, which is what is held of its key. */
  void put(Entry entry, @Nullable Entry replaced);

  /** Deletes an entry that is held, and leaves no tombstone. */
  void remove(Entry entry);

  /** Removes an entry that is held, and keeps it for the operator if this engine keeps anything. */
  void setAside(Entry entry);

  /** Sums up {@code span} without reading it. */
  Digest digest(Span span);

  /**
   * Returns the nonces of the first {@code limit} entries in {@code span}, without reading them.
   */
  Set<Long> nonces(Span span, int limit);

  /**
   * Visits the entries in {@code span} in order, until the visitor returns false. It must change
   * none.
   */
  void scan(Span span, Predicate<Entry> visitor);

  /** Replaces a piece of the node's own bookkeeping, which lasts as long as the entries do. */
  void saveState(String name, Supplier<byte[]> state);

  /** Returns what {@link #saveState} was last given, or null. */
  byte @Nullable [] loadState(String name);

  /** Returns the node's logs. */
  Journal journal();

  /** Says whether so much was read into memory since the last commit that a batch should end. */
  default boolean hasReadMuch() {
    return false;
  }

  /** Makes every change so far durable. */
  void commit();
}
