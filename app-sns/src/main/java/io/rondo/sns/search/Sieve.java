package io.rondo.sns.search;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.bloom.Hit;
import io.rondo.bloom.Hits;
import io.rondo.sns.Search;
import io.rondo.sns.record.Maybe;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One search. Anyone can add to an index, so a hit is only a hint: it is shown if the signed record
 * that it names exists and matches the query itself.
 *
 * @param <T> what is searched for
 */
final class Sieve<T> {
  /** How many hits are looked at, at most, so that a flood of forgeries cannot stall a search. */
  private static final int MAX_HITS = 5000;

  private final int limit;
  private final Function<Hit, CompletableFuture<Optional<T>>> verify;
  private final Set<String> seen = new HashSet<>();
  private final List<T> found = new ArrayList<>();
  private int hits;

  Sieve(int limit, Function<Hit, CompletableFuture<Optional<T>>> verify) {
    this.limit = limit;
    this.verify = verify;
  }

  CompletableFuture<Search.Results<T>> sift(Hits page) {
    hits += page.items().size();
    List<Hit> unseen = page.items().stream().filter(hit -> seen.add(hit.id())).toList();
    return Maybe.present(unseen, verify)
        .thenCompose(
            sound -> {
              found.addAll(sound);
              boolean wanting = found.size() < limit && page.hasNext();
              return wanting && hits < MAX_HITS
                  ? page.next().thenCompose(this::sift)
                  : completedFuture(
                      new Search.Results<>(
                          found.stream().limit(limit).toList(), wanting || page.isPartial()));
            });
  }
}
