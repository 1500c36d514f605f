package io.rondo.sns.record;

import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.SetBucket;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import java.time.Duration;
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

  private final SetBucket<String> sets;
  private final String club;

  /** Opens those of the club that {@code founder} founded. */
  public Notices(Node node, AccountId founder) {
    sets = node.sets("sns/notices/1", String.class);
    club = founder + "/";
  }

  /** Leaves a pointer until it is removed. */
  public CompletableFuture<Void> add(String topic, PostId pointer) {
    return sets.add(club + topic, pointer.toString());
  }

  /** Leaves a pointer only for those who are watching. */
  public CompletableFuture<Void> flash(String topic, PostId pointer) {
    return sets.add(club + topic, pointer.toString(), BRIEFLY);
  }

  /** Takes a pointer away. */
  public CompletableFuture<Void> remove(String topic, PostId pointer) {
    return sets.remove(club + topic, pointer.toString());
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

  private static Optional<PostId> parse(String text) {
    try {
      return Optional.of(PostId.parse(text));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
