package io.rondo.sns.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.rondo.bloom.Document;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this account's entries in one index. Changes that fail stay here, and go with the next.
 *
 * <p>The publisher is the account's reading key, which all of its devices have, so that any can
 * replace or remove what another added.
 */
final class Indexer {
  private static final Logger log = LoggerFactory.getLogger(Indexer.class);

  /** No character takes over three bytes for each of its UTF-16 units. */
  private static final int MAX_CHARS = Document.MAX_TEXT_BYTES / 3;

  /** Runs of combining marks that are longer than the index takes. */
  private static final Pattern PILED_MARKS = Pattern.compile("[\\p{M}\\uFF9E\\uFF9F]{64,}");

  private final Foundation foundation;
  private final SearchIndex index;
  private final Map<String, Optional<String>> pending = new ConcurrentHashMap<>();
  private final Supplier<CompletableFuture<Void>> writes = Batches.shared(this::write);

  Indexer(Foundation foundation, SearchIndex index) {
    this.foundation = foundation;
    this.index = index;
  }

  /** Sets an entry's text, or removes it. It never fails, as what is indexed has been done. */
  CompletableFuture<Void> set(String id, Optional<String> text) {
    pending.put(id, text);
    return flush();
  }

  CompletableFuture<Void> flush() {
    return pending.isEmpty()
        ? Futures.done()
        : writes
            .get()
            .exceptionally(
                failure -> {
                  log.debug("the search index is not up to date", failure);
                  return null;
                });
  }

  private CompletableFuture<Void> write() {
    Map<String, Optional<String>> changes = Map.copyOf(pending);
    return foundation
        .accounts()
        .get(foundation.me())
        .thenCompose(own -> write(changes, own.orElseThrow().readingKey().id()))
        .thenRun(() -> changes.forEach(pending::remove));
  }

  private CompletableFuture<?> write(Map<String, Optional<String>> changes, NodeId current) {
    Map<NodeId, Identity> publishers = foundation.readingKeys().all();
    Identity publisher = requireNonNull(publishers.get(current), "the reading key is not here yet");
    List<Document> added = new ArrayList<>();
    changes.forEach((id, text) -> text.ifPresent(it -> added.add(new Document(id, indexable(it)))));
    Set<String> removed = Maps.filterValues(changes, Optional::isEmpty).keySet();
    return index
        .addAll(publisher, added)
        .thenCompose(
            done ->
                Futures.map(
                    publishers.values(),
                    each ->
                        index.removeAll(
                            each, each.id().equals(current) ? removed : changes.keySet())));
  }

  /** Returns as much of a text as the index takes. */
  static String indexable(String text) {
    int end = Math.min(text.length(), MAX_CHARS);
    boolean split = end < text.length() && Character.isLowSurrogate(text.charAt(end));
    return PILED_MARKS.matcher(text.substring(0, split ? end - 1 : end)).replaceAll("");
  }
}
