package io.rondo.core.node;

import static java.util.Objects.requireNonNull;

import io.rondo.core.ShardedBucket;
import io.rondo.core.ShardedBucket.Answers;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Offload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** A bucket of shards. */
record StoreSharded(UserShardRule rule, Records records) implements ShardedBucket {
  @Override
  public CompletableFuture<Void> putAll(String shard, Map<String, byte[]> values) {
    return records.call(
        promise -> {
          Key whole = rule.keyOf(shard);
          List<Entry> entries =
              values.entrySet().stream()
                  .map(value -> rule.entryOf(whole.record(value.getKey()), value.getValue()))
                  .toList();
          records
              .operations()
              .offerAll(whole, entries, Records.settling(promise, none -> Records.DONE));
        });
  }

  @Override
  public CompletableFuture<Optional<byte[]>> get(String shard, String key) {
    return records.inquire(() -> rule.keyOf(shard).record(key), rule, Entry::value);
  }

  @Override
  public <A> CompletableFuture<Answers<A>> ask(
      String shard, byte[] question, Function<byte[], A> reader) {
    Function<byte[], A> read = answer -> rule.applying("an answer", () -> reader.apply(answer));
    return records.call(
        promise -> {
          Entry.checkSize(question.length);
          AtomicReference<Answers<byte[]>> heard = new AtomicReference<>();
          Supplier<Answers<A>> decoded =
              () -> {
                Answers<byte[]> raw = requireNonNull(heard.get());
                return new Answers<>(raw.distinct().stream().map(read).toList(), raw.degraded());
              };
          Offload offload = records.host().offload();
          records
              .operations()
              .consult(
                  rule.keyOf(shard),
                  question,
                  answer -> offload.run(() -> read.apply(answer)),
                  (distinct, degraded) -> heard.set(new Answers<>(distinct, degraded)),
                  Records.settling(promise, none -> decoded));
        });
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(records.host().loop().wallMillis());
  }
}
