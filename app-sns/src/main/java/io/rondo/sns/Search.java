package io.rondo.sns;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Finds members and public posts by any part of their text, in any script. The words of a query are
 * separated by spaces, and all must occur, whatever their case or width. A blank one finds nothing.
 *
 * <p>The ring's members need {@code SearchIndex.rule()} of {@code dht-bloom}.
 */
public interface Search {
  /** The most results of one call. */
  int MAX_RESULTS = 500;

  /**
   * What a search found, the best first.
   *
   * @param partial whether some may be missing because a part of the index could not be read
   * @param <T> what was searched for
   */
  record Results<T>(List<T> items, boolean partial) {}

  /** Finds members by name, nickname and description. */
  CompletableFuture<Results<Person>> people(String query, int limit);

  /** Finds posts to {@link Audience#everyone} by title and text. No other post is indexed. */
  CompletableFuture<Results<Post>> posts(String query, int limit);
}
