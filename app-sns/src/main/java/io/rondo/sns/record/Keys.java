package io.rondo.sns.record;

import com.google.common.collect.Lists;
import io.rondo.sns.AccountId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a reader of a keyring holds.
 *
 * @param current the key for new writings
 * @param older all before it, so that a newcomer can read what was written earlier
 * @param barred those to whom a reader must not pass these on
 */
public record Keys(ContentKey current, List<ContentKey> older, List<AccountId> barred) {
  /** Returns every key, the current one first. */
  public List<ContentKey> all() {
    return Lists.asList(current, older.toArray(ContentKey[]::new));
  }

  /** Returns the key with an id. */
  public Optional<ContentKey> find(String id) {
    return all().stream().filter(key -> key.id().equals(id)).findFirst();
  }

  /**
   * Joins the keys of concurrent versions. The current one is one that none of them has retired.
   */
  public static Keys merge(List<Keys> versions) {
    Set<ContentKey> older = new LinkedHashSet<>();
    versions.forEach(version -> older.addAll(version.older));
    ContentKey current =
        versions.stream()
            .map(Keys::current)
            .filter(key -> !older.contains(key))
            .findFirst()
            .orElse(versions.get(0).current);
    versions.forEach(version -> older.add(version.current));
    older.remove(current);
    return new Keys(
        current,
        List.copyOf(older),
        versions.stream().flatMap(version -> version.barred.stream()).distinct().toList());
  }
}
