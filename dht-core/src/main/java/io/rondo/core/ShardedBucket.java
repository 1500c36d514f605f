package io.rondo.core;

import io.rondo.core.error.InvalidRecordException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A bucket whose records lie together in named shards, so that a shard's holders can answer
 * questions about all of it. Records are replicated, repaired and moved as any others are. A key
 * keeps its highest version for good, so a removal is a value that the {@link ShardRule}
 * understands.
 */
public interface ShardedBucket {
  /**
   * What a majority of a shard's holders said. Each acknowledged write is known to at least one.
   *
   * @param distinct one answer if they agree, and otherwise each that was given
   * @param degraded whether the shard has lost most of its holders, and so may lack some writes
   * @param <A> the type of an answer
   */
  record Answers<A>(List<A> distinct, boolean degraded) {}

  /**
   * Stores values, of at most 8 MiB together, with one message to each holder. It fails with an
   * {@link InvalidRecordException} if the rule refuses any. It is not atomic.
   */
  CompletableFuture<Void> putAll(String shard, Map<String, byte[]> values);

  /** Returns a key's highest valid version, and brings the holders that lack it up to date. */
  CompletableFuture<Optional<byte[]>> get(String shard, String key);

  /**
   * Puts a question to the {@link ShardRule.Index} of a majority of the shard's holders. While they
   * agree, only one sends the answer and the others its hash.
   *
   * @param reader decodes an answer; one that makes it throw counts as none
   */
  <A> CompletableFuture<Answers<A>> ask(String shard, byte[] question, Function<byte[], A> reader);

  /** Returns the node's wall clock, to make versions of. In a simulation it is virtual. */
  Instant now();
}
