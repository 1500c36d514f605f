package io.rondo.sns.message;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Comparators;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.member.Seals;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Sealed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** How far this account has read each conversation, in one document that is sealed to itself. */
final class ReadMarks {
  private static final String DOCUMENT = "read-marks";

  /** The last message that was read from each sender. */
  record Marks(List<PostId> last) {}

  private final Foundation foundation;
  private final Seals seals;

  ReadMarks(Foundation foundation, Seals seals) {
    this.foundation = foundation;
    this.seals = seals;
  }

  CompletableFuture<Map<AccountId, PostId>> read() {
    return foundation
        .documents()
        .read(foundation.me(), DOCUMENT, Sealed.class)
        .thenCompose(this::merge);
  }

  /** Moves a mark forward, and says whether it moved. */
  CompletableFuture<Boolean> advance(PostId message) {
    return foundation
        .documents()
        .revise(
            DOCUMENT,
            Sealed.class,
            versions -> merge(versions).thenCompose(it -> with(it, message)))
        .thenApply(Optional::isPresent);
  }

  private CompletableFuture<Optional<Sealed>> with(Map<AccountId, PostId> marks, PostId message) {
    PostId before = marks.put(message.author(), message);
    return before != null && before.compareTo(message) >= 0
        ? Maybe.none()
        : seals
            .seal(foundation.me(), DOCUMENT, new Marks(List.copyOf(marks.values())))
            .thenApply(Optional::of);
  }

  private CompletableFuture<Map<AccountId, PostId>> merge(List<Sealed> versions) {
    return Maybe.present(versions, envelope -> seals.open(envelope, DOCUMENT, Marks.class))
        .thenApply(
            all ->
                all.stream()
                    .flatMap(marks -> marks.last.stream())
                    .collect(toMap(PostId::author, id -> id, Comparators::max, TreeMap::new)));
  }
}
