package io.rondo.core.store;

import com.google.common.base.Suppliers;
import io.rondo.core.async.Futures;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The indexes of the shards that this member holds. A shard's is built from storage at its first
 * write or question, and is then told of each stored version before that write is acknowledged.
 * Storage answers in order and a shard's steps take turns, so an index never goes back, and a
 * question sees every write that this member has acknowledged.
 */
final class Shards {
  private static final Logger log = LoggerFactory.getLogger(Shards.class);
  private static final Duration SWEEP = Duration.ofSeconds(10);

  private final Peer self;
  private final Holdings holdings;
  private final Storage storage;
  private final Rules rules;
  private final Offload offload;
  private final Alarm sweeper;
  private final Turns turns = new Turns();
  private final Map<ByteBuffer, Shard> open = new LinkedHashMap<>();

  Shards(Transport transport, Holdings holdings, Storage storage, Rules rules, Offload offload) {
    this.self = transport.self();
    this.holdings = holdings;
    this.storage = storage;
    this.rules = rules;
    this.offload = offload;
    sweeper = new Alarm(transport.loop(), this::sweep);
  }

  /** Takes entries of any kind, in the turn in which storage reports them stored. */
  CompletableFuture<?> onStored(List<Entry> entries) {
    Map<Shard, List<Entry>> byShard = new LinkedHashMap<>();
    for (Entry entry : entries) {
      if (entry.kind() == Key.Kind.SHARDED) {
        byShard.computeIfAbsent(shardOf(entry.key().shard()), any -> new ArrayList<>()).add(entry);
      }
    }
    return Futures.allOf(
        byShard.entrySet().stream().map(news -> news.getKey().feed(news.getValue())).toList());
  }

  CompletableFuture<byte[]> answer(Access.Ask ask) {
    Shard shard = shardOf(ask.shard());
    return shard
        .loaded
        .thenCompose(whole -> shard.inTurn(() -> shard.answer(ask)))
        .whenComplete(
            (answer, failure) -> {
              if (shard.empty) {
                // Or questions about made-up names would fill the heap.
                open.remove(ByteBuffer.wrap(ask.shard().bytes()), shard);
              }
            });
  }

  void stop() {
    sweeper.stop();
  }

  private Shard shardOf(Key key) {
    ByteBuffer name = ByteBuffer.wrap(key.bytes());
    Shard shard = open.get(name);
    if (shard == null) {
      shard = new Shard(key);
      open.put(name, shard);
      sweeper.within(SWEEP);
      shard.load(shard.records.span());
    }
    return shard;
  }

  private void sweep() {
    open.values()
        .removeIf(
            shard -> holdings.allMatch(shard.records.span(), holding -> !holding.concerns(self)));
    if (!open.isEmpty()) {
      sweeper.within(SWEEP);
    }
  }

  private final class Shard {
    final Key key;
    final Selection records;
    final CompletableFuture<Boolean> loaded = new CompletableFuture<>();
    boolean empty = true;

    private final Supplier<IndexingRule.Derived> index;

    /** Set in turn. An index that has missed a record must never answer. */
    private @Nullable RuntimeException fault;

    Shard(Key key) {
      this.key = key;
      records = key.elements();
      index = Suppliers.memoize(rules.indexingRuleOf(key)::newIndex);
    }

    void load(Span span) {
      var unused =
          storage
              .submit(engine -> Slice.of(engine, span, records::includes))
              .thenCompose(slice -> feed(slice.entries()).thenApply(fed -> slice.reached()))
              .whenComplete(
                  (reached, failure) -> {
                    Span rest = failure == null ? span.past(reached) : null;
                    if (rest != null) {
                      load(rest);
                    } else if (failure == null) {
                      loaded.complete(true);
                    } else {
                      loaded.completeExceptionally(failure);
                    }
                  });
    }

    CompletableFuture<Boolean> feed(List<Entry> entries) {
      empty &= entries.isEmpty();
      return inTurn(
          () -> {
            try {
              if (fault == null) {
                entries.forEach(index.get()::put);
              }
            } catch (RuntimeException e) {
              log.error("The index of shard '{}' has failed", key.name(), e);
              fault = e;
            }
            return true;
          });
    }

    byte[] answer(Access.Ask ask) {
      if (fault != null) {
        throw new InvalidRecordException(
            "the index of shard '%s' has failed on %s: %s".formatted(key.name(), self, fault));
      }
      byte[] answer = index.get().answer(ask.question());
      Rule.require(answer.length <= Entry.MAX_VALUE_BYTES, "an answer is over 8 MiB");
      return ask.inFull() ? answer : Consultation.summaryOf(answer);
    }

    <T> CompletableFuture<T> inTurn(Supplier<T> step) {
      return turns.take(key.position(), () -> offload.run(step));
    }
  }
}
