package io.rondo.sns.record;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.SetBucket;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Inboxes: sets of pointers to what others have written. They are not signed. So a reader believes
 * only the document that one points to, and a node that lies can at worst hide a pointer.
 */
public final class Notices {
  private static final Duration BRIEFLY = Duration.ofMinutes(1);

  private final SetBucket<byte[]> sets;
  private final String club;

  /** Opens those of the club that {@code founder} founded. */
  public Notices(Node node, AccountId founder) {
    sets = node.sets("sns/notices/1", byte[].class);
    club = founder + "/";
  }

  /** Leaves a pointer until it is removed. */
  public CompletableFuture<Void> add(String topic, PostId pointer) {
    return sets.add(club + topic, bytesOf(pointer));
  }

  /** Leaves a pointer only for those who are watching. */
  public CompletableFuture<Void> flash(String topic, PostId pointer) {
    return sets.add(club + topic, bytesOf(pointer), BRIEFLY);
  }

  /** Takes a pointer away. */
  public CompletableFuture<Void> remove(String topic, PostId pointer) {
    return sets.remove(club + topic, bytesOf(pointer));
  }

  /** Returns a topic's pointers, the oldest first. */
  public CompletableFuture<List<PostId>> list(String topic) {
    return sets.elements(club + topic)
        .thenApply(all -> all.stream().flatMap(each -> parse(each).stream()).sorted().toList());
  }

  /** Tells {@code listener} of each pointer that is there, and then of each that comes or goes. */
  public CompletableFuture<Registration> watch(String topic, Consumer<PostId> listener) {
    return sets.watch(
        club + topic,
        change -> change.value().or(change::previous).flatMap(Notices::parse).ifPresent(listener));
  }

  private static byte[] bytesOf(PostId pointer) {
    return Bytes.concat(pointer.author().key().toBytes(), Longs.toByteArray(pointer.number()));
  }

  /** Anyone can add anything, and it must not spoil the rest. */
  private static Optional<PostId> parse(byte[] bytes) {
    if (bytes.length != NodeId.BYTES + Long.BYTES || bytes[NodeId.BYTES] < 0) {
      return Optional.empty();
    }
    AccountId author = new AccountId(NodeId.fromBytes(Arrays.copyOf(bytes, NodeId.BYTES)));
    return Optional.of(new PostId(author, ByteBuffer.wrap(bytes).getLong(NodeId.BYTES)));
  }
}
