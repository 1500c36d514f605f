package io.rondo.bloom;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.rondo.core.ShardedBucket;
import io.rondo.core.ShardedBucket.Answers;
import io.rondo.core.async.Futures;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RondoException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard by majority, and believes no hit that its publisher did not sign.
 *
 * <p>For each document, one of the majority has the last acknowledged revision. So a document that
 * all of them give alike is current, and one that none gives does not match. Any other is read by
 * its key, which also repairs the holder that was behind.
 */
record ShardReader(ShardedBucket bucket, DocumentRule rule, Shard shard) {
  private static final int COUNTING_PAGE = 1000;

  record Ranked(Rank rank, Hit hit, ByteBuffer signed) {}

  /** All of the shard's hits from where the question started up to {@code reached}, in order. */
  record Stretch(List<Ranked> hits, Rank reached, boolean degraded) {}

  /** Returns why a shard gave no answer, or throws if the whole call should fail of it. */
  static RondoException failureOf(Throwable thrown) {
    Throwable cause = Futures.cause(thrown);
    if (cause instanceof RondoException failure
        && !(cause instanceof NodeClosedException || cause instanceof OverloadedException)) {
      return failure;
    }
    throw new CompletionException(cause);
  }

  CompletableFuture<Stretch> find(Question.Find find) {
    return bucket
        .ask(shard.name(), find.encode(), answer -> read(find, answer))
        .thenCompose(answers -> reconcile(find, answers));
  }

  private Stretch read(Question.Find find, byte[] answer) {
    List<Ranked> hits = new ArrayList<>();
    Rank last = find.after();
    Question.Find.Found found = find.read(answer);
    for (Revision revision : found.hits()) {
      Ranked hit = rank(find.terms(), revision, last, Rank.END);
      checkArgument(hit != null, "a hit that does not match, or is out of order");
      hits.add(requireNonNull(hit));
      last = hit.rank();
    }
    return new Stretch(hits, Comparators.max(last, found.nextAtBest()), false);
  }

  /** Returns null unless the revision matches, and its rank is within the bounds. */
  private @Nullable Ranked rank(Terms terms, Revision revision, Rank after, Rank upTo) {
    DocumentRule.Opened opened = rule.open(shard, revision);
    Document document = opened.document();
    if (document == null) {
      return null;
    }
    Rank rank = new Rank(terms.score(Text.fold(document.text())), opened.key());
    return rank.isWithin(after, upTo)
        ? new Ranked(rank, new Hit(opened.publisher(), document), ByteBuffer.wrap(revision.bytes()))
        : null;
  }

  private CompletableFuture<Stretch> reconcile(Question.Find find, Answers<Stretch> answers) {
    List<Stretch> stretches = answers.distinct();
    Rank reached = Collections.min(Lists.transform(stretches, Stretch::reached));
    if (stretches.size() == 1) {
      return completedFuture(new Stretch(stretches.get(0).hits(), reached, answers.degraded()));
    }
    Map<String, List<Ranked>> byKey =
        stretches.stream()
            .flatMap(stretch -> stretch.hits().stream())
            .filter(hit -> hit.rank().compareTo(reached) <= 0)
            .collect(groupingBy(hit -> hit.rank().key(), LinkedHashMap::new, toList()));
    return Futures.results(
            byKey.values().stream()
                .map(
                    given ->
                        given.size() == stretches.size() && areAlike(given)
                            ? completedFuture(Optional.of(given.get(0)))
                            : settle(given.get(0).rank().key(), find, reached))
                .toList())
        .thenApply(
            settled ->
                new Stretch(
                    settled.stream()
                        .flatMap(Optional::stream)
                        .sorted(Comparator.comparing(Ranked::rank))
                        .toList(),
                    reached,
                    answers.degraded()));
  }

  private static boolean areAlike(List<Ranked> given) {
    return given.stream().allMatch(hit -> hit.signed().equals(given.get(0).signed()));
  }

  private CompletableFuture<Optional<Ranked>> settle(String key, Question.Find find, Rank upTo) {
    return bucket
        .get(shard.name(), key)
        .thenApply(
            held -> held.map(bytes -> rank(find.terms(), new Revision(bytes), find.after(), upTo)));
  }

  CompletableFuture<Count> count(Terms terms) {
    return bucket
        .ask(shard.name(), new Question.Tally(terms).encode(), Question.Tally::read)
        .thenCompose(
            answers ->
                answers.distinct().size() == 1
                    ? completedFuture(new Count(answers.distinct().get(0), answers.degraded()))
                    : countOneByOne(terms, Rank.START, new Count(0, false)));
  }

  private CompletableFuture<Count> countOneByOne(Terms terms, Rank after, Count before) {
    return find(new Question.Find(terms, after, Terms.NO_MATCH, COUNTING_PAGE))
        .thenCompose(
            stretch -> {
              Count count =
                  new Count(
                      before.matches() + stretch.hits().size(),
                      before.partial() || stretch.degraded());
              return stretch.reached().equals(Rank.END)
                  ? completedFuture(count)
                  : countOneByOne(terms, stretch.reached(), count);
            });
  }
}
