package io.rondo.bloom;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.bloom.Question.Versions.Held;
import io.rondo.core.ShardedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one shard in the order of the calls, a batch at a time. Changes that arrive while a
 * batch is under way share the next one, and so its signatures, messages and fsync.
 *
 * <p>A batch first asks what is held, to leave out what would change nothing and to sign versions
 * above the rest, so a slow clock never loses a write.
 */
final class ShardWriter {
  private static final int FULL_BYTES = 1 << 20;

  /** A version further ahead than this is not believed until its signature has been seen. */
  private static final Duration PLAUSIBLE_LEAD = Duration.ofDays(1);

  private final ShardedBucket bucket;
  private final Shard shard;
  private @Nullable Batch filling;
  private @Nullable CompletableFuture<Void> last;

  private static final class Batch {
    final Identity publisher;
    final Map<String, byte[]> contents = new LinkedHashMap<>();
    int bytes;

    Batch(Identity publisher) {
      this.publisher = publisher;
    }

    boolean hasRoomFor(Identity other) {
      return publisher.id().equals(other.id())
          && contents.size() < Question.Versions.MAX_KEYS
          && bytes < FULL_BYTES;
    }
  }

  ShardWriter(ShardedBucket bucket, Shard shard) {
    this.bucket = bucket;
    this.shard = shard;
  }

  /** Writes one or more contents by key. A batch that fails takes those behind it along. */
  synchronized CompletableFuture<Void> write(Identity publisher, Map<String, byte[]> contents) {
    List<Batch> fresh = new ArrayList<>();
    if (last == null || last.isDone()) {
      last = null;
      filling = null;
    }
    for (Map.Entry<String, byte[]> content : contents.entrySet()) {
      if (filling == null || !filling.hasRoomFor(publisher)) {
        filling = new Batch(publisher);
        fresh.add(filling);
      }
      filling.contents.put(content.getKey(), content.getValue());
      filling.bytes += content.getValue().length;
    }
    for (Batch batch : fresh) {
      last = last == null ? send(batch) : last.thenCompose(done -> send(batch));
    }
    return requireNonNull(last);
  }

  private synchronized List<String> close(Batch batch) {
    if (batch.equals(filling)) {
      filling = null;
    }
    return List.copyOf(batch.contents.keySet());
  }

  private CompletableFuture<Void> send(Batch batch) {
    Question.Versions question = new Question.Versions(close(batch));
    return bucket
        .ask(shard.name(), question.encode(), question::read)
        .thenCompose(
            answers ->
                settle(question.keys(), answers.distinct())
                    .thenCompose(held -> store(batch, question.keys(), held, answers.degraded())));
  }

  /** Takes the holders' word where they agree, and reads the signed record where they do not. */
  private CompletableFuture<List<Optional<Held>>> settle(
      List<String> keys, List<List<Optional<Held>>> answers) {
    long plausible = bucket.now().plus(PLAUSIBLE_LEAD).toEpochMilli();
    List<CompletableFuture<Optional<Held>>> settled = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      int index = i;
      Optional<Held> first = answers.get(0).get(index);
      boolean believed =
          answers.stream().allMatch(answer -> answer.get(index).equals(first))
              && first.map(Held::version).orElse(0L) <= plausible;
      settled.add(
          believed
              ? completedFuture(first)
              : bucket
                  .get(shard.name(), keys.get(index))
                  .thenApply(value -> value.map(Revision::new).map(Held::of)));
    }
    return Futures.results(settled);
  }

  /** A degraded shard may be missing a later revision, so there even the same is written again. */
  private CompletableFuture<Void> store(
      Batch batch, List<String> keys, List<Optional<Held>> held, boolean degraded) {
    long now = bucket.now().toEpochMilli();
    List<String> changed = new ArrayList<>();
    List<byte[]> leaves = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      byte[] content = requireNonNull(batch.contents.get(keys.get(i)));
      Held before = held.get(i).orElse(null);
      if (before == null
          || degraded
          || !before.content().equals(Revision.hashOf(ByteBuffer.wrap(content)))) {
        long version = before == null ? now : Math.max(now, Math.incrementExact(before.version()));
        changed.add(keys.get(i));
        leaves.add(Bytes.concat(Longs.toByteArray(version), content));
      }
    }
    Map<String, byte[]> values = new LinkedHashMap<>();
    Iterator<Revision> signed = Signatures.sign(batch.publisher, shard, leaves).iterator();
    changed.forEach(key -> values.put(key, signed.next().bytes()));
    return values.isEmpty() ? Futures.done() : bucket.putAll(shard.name(), values);
  }
}
