package io.rondo.bloom;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.rondo.core.Buckets;
import io.rondo.core.Node;
import io.rondo.core.ShardRule;
import io.rondo.core.ShardedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.Identity;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named index of documents on the ring, searched for exact substrings. Any thread may use it.
 *
 * <pre>{@code
 * Node node = Node.builder(network, Chord.routing()).rule(SearchIndex.rule()).start();
 * SearchIndex books = SearchIndex.open(node, "books");
 * books.add(publisher, new Document("1", "東京特許許可局")).join();
 * List<Hit> hits = books.find(Query.of("特許")).join().items();
 * }</pre>
 *
 * <p>A search sees every change that was acknowledged before it began, or says that it is partial.
 * Changes through one instance take effect in the order of the calls. Keep the instance: it also
 * remembers which signatures it has verified.
 */
public final class SearchIndex {
  /** The largest page. */
  public static final int MAX_PAGE_SIZE = Question.Find.MAX_LIMIT;

  /** How many shards an index has unless it is opened with another number. */
  public static final int USUAL_SHARDS = 8;

  private static final int USUAL_PAGE_SIZE = 20;
  private static final int MAX_NAME_BYTES = 200;
  private static final long MAX_WAITING_BYTES = 256 << 20;

  /** About what a waiting change costs beside its content. */
  private static final int CHANGE_BYTES = 128;

  private final List<ShardReader> readers;
  private final List<ShardWriter> writers;
  private final AtomicLong waitingBytes = new AtomicLong();

  private SearchIndex(Buckets ring, List<Shard> shards) {
    DocumentRule rule = new DocumentRule();
    ShardedBucket bucket = ring.sharded(rule);
    readers = shards.stream().map(shard -> new ShardReader(bucket, rule, shard)).toList();
    writers = shards.stream().map(shard -> new ShardWriter(bucket, shard)).toList();
  }

  /** Returns what every member must give {@link Node.Builder#rule(ShardRule)}; no client need. */
  public static ShardRule rule() {
    return new DocumentRule();
  }

  /** Opens an index of 8 shards, on a node or an overlay. It sends nothing, and need not exist. */
  public static SearchIndex open(Buckets ring, String name) {
    return open(ring, name, USUAL_SHARDS);
  }

  /**
   * Opens an index of 1 to 256 shards. More spread it over more members, and a search asks them
   * all. The number is part of the name: with another, it is another index.
   */
  public static SearchIndex open(Buckets ring, String name, int shards) {
    checkArgument(!name.isEmpty(), "an index needs a name");
    Text.checkSize("an index's name", name, MAX_NAME_BYTES);
    checkArgument(
        shards >= 1 && shards <= Shard.MAX_COUNT,
        "an index has 1 to %s shards, got %s",
        Shard.MAX_COUNT,
        shards);
    return new SearchIndex(ring, Shard.allOf(name, shards));
  }

  /** Adds a document, or replaces the one of the same publisher and id. */
  public CompletableFuture<Void> add(Identity publisher, Document document) {
    return addAll(publisher, List.of(document));
  }

  /**
   * As {@link #add}, for many; of two with the same id the later counts. After a failure some may
   * have been added, and it is safe to add them all again.
   */
  public CompletableFuture<Void> addAll(Identity publisher, Collection<Document> documents) {
    return change(publisher, documents, Document::id, each -> Revision.contentOf(each.id(), each));
  }

  /** Removes one of the publisher's documents, whether or not it is there. */
  public CompletableFuture<Void> remove(Identity publisher, String id) {
    return removeAll(publisher, List.of(id));
  }

  /** As {@link #remove}, for many. */
  public CompletableFuture<Void> removeAll(Identity publisher, Collection<String> ids) {
    ids.forEach(Document::checkId);
    return change(publisher, ids, id -> id, id -> Revision.contentOf(id, null));
  }

  private <T> CompletableFuture<Void> change(
      Identity publisher, Collection<T> items, Function<T, String> id, Function<T, byte[]> encode) {
    if (waitingBytes.get() > MAX_WAITING_BYTES) {
      return failedFuture(
          new OverloadedException("unfinished changes are past 256 MiB; wait for some to end"));
    }
    Map<Integer, Map<String, byte[]>> byShard = new TreeMap<>();
    long bytes = 0;
    for (T item : items) {
      String key = Revision.keyOf(publisher.id(), id.apply(item));
      byte[] content = encode.apply(item);
      byShard
          .computeIfAbsent(Shard.numberOf(key, writers.size()), any -> new LinkedHashMap<>())
          .put(key, content);
      bytes += content.length + CHANGE_BYTES;
    }
    long weight = bytes;
    waitingBytes.addAndGet(weight);
    return Futures.results(
            byShard.entrySet().stream()
                .map(part -> writers.get(part.getKey()).write(publisher, part.getValue()))
                .toList())
        .whenComplete((done, failure) -> waitingBytes.addAndGet(-weight))
        .thenRun(() -> {});
  }

  /** Returns the best 20 hits, and the way to the rest. */
  public CompletableFuture<Hits> find(Query query) {
    return find(query, USUAL_PAGE_SIZE);
  }

  /**
   * Returns the best hits: shorter texts before longer, with a lead for those where the query is a
   * whole word or starts one. It fails only if no part of the index answers.
   */
  public CompletableFuture<Hits> find(Query query, int pageSize) {
    checkArgument(
        pageSize >= 1 && pageSize <= MAX_PAGE_SIZE,
        "a page has 1 to %s hits, got %s",
        MAX_PAGE_SIZE,
        pageSize);
    return Merge.start(readers, query.terms(), pageSize);
  }

  /**
   * Returns every hit, the best first, and blocks for a page at a time as they are taken. If the
   * answer is partial, the stream ends with an {@link UnavailableException} after those it found.
   */
  public Stream<Hit> stream(Query query) {
    return Streams.stream(
        new AbstractIterator<Hit>() {
          private @Nullable Hits page;
          private Iterator<Hit> hits = Collections.emptyIterator();

          @Override
          protected @Nullable Hit computeNext() {
            while (!hits.hasNext() && (page == null || page.hasNext())) {
              page = (page == null ? find(query, MAX_PAGE_SIZE) : page.next()).join();
              hits = page.items().iterator();
            }
            if (!hits.hasNext() && requireNonNull(page).isPartial()) {
              throw new UnavailableException(
                  "the answer is partial: part of the index is out of reach or degraded");
            }
            return hits.hasNext() ? hits.next() : endOfData();
          }
        });
  }

  /** Counts the matches where they are held. It fails only if no part of the index answers. */
  public CompletableFuture<Count> count(Query query) {
    List<CompletableFuture<Count>> asked =
        readers.stream().map(reader -> reader.count(query.terms())).toList();
    return Futures.results(
            asked.stream().map(each -> each.exceptionally(SearchIndex::unheard)).toList())
        .thenCompose(
            counts ->
                asked.stream().allMatch(CompletableFuture::isCompletedExceptionally)
                    ? asked.get(0)
                    : completedFuture(
                        new Count(
                            counts.stream().mapToLong(Count::matches).sum(),
                            counts.stream().anyMatch(Count::partial))));
  }

  private static Count unheard(Throwable thrown) {
    var unused = ShardReader.failureOf(thrown);
    return new Count(0, true);
  }
}
