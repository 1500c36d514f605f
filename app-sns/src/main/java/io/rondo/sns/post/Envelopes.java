package io.rondo.sns.post;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.PostId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.audience.KeyFinder;
import io.rondo.sns.audience.OwnKeys;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Maybe;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Closes writings to their audience, and opens them. */
public final class Envelopes {
  private final AccountId self;
  private final OwnKeys ownKeys;
  private final KeyFinder finder;
  private volatile @Nullable Boards boards;

  /** Puts the parts together. */
  public Envelopes(AccountId self, OwnKeys ownKeys, KeyFinder finder) {
    this.self = self;
    this.ownKeys = ownKeys;
    this.finder = finder;
  }

  void serve(Boards communities) {
    boards = communities;
  }

  private Boards boards() {
    return requireNonNull(boards, "communities are not set up");
  }

  /** Returns the key to write with to {@code host}'s audience, or none if that is an open one. */
  CompletableFuture<Optional<ContentKey>> keyFor(AccountId host, Audience audience) {
    if (audience instanceof Audience.Steps near) {
      return host.equals(self)
          ? ownKeys.forWriting(near.steps()).thenApply(Optional::of)
          : finder
              .current(host, near.steps())
              .thenApply(
                  key ->
                      Optional.of(
                          key.orElseThrow(
                              () ->
                                  new SnsException(
                                      Reason.NOT_ALLOWED, "you are not in this post's audience"))));
    }
    return audience instanceof Audience.Board board
        ? boards().writingKey(board.community())
        : Maybe.none();
  }

  /** The content is bound to its id, so nobody can republish it as their own. */
  static Envelope close(PostId id, Audience audience, Optional<ContentKey> key, Object content) {
    byte[] bytes = Format.encode(content);
    return new Envelope(
        audience.toString(),
        key.map(ContentKey::id).orElse(null),
        key.map(it -> it.encrypt(id.toString(), bytes)).orElse(bytes));
  }

  /** Opens what was written to {@code host}'s audience. See {@link KeyFinder#find}. */
  <T> CompletableFuture<Optional<T>> open(
      AccountId host, PostId id, Envelope envelope, Class<T> type, boolean patient) {
    Audience audience = envelope.audience();
    CompletableFuture<Optional<byte[]>> content;
    if (audience instanceof Audience.Steps near) {
      content =
          envelope.key() == null
              ? Maybe.none()
              : decrypt(id, envelope, finder.find(host, near.steps(), envelope.key(), patient));
    } else if (audience instanceof Audience.Board board) {
      content =
          boards()
              .shows(board.community(), id)
              .thenCompose(shown -> shown ? openOnBoard(board, id, envelope) : Maybe.none());
    } else {
      content = completedFuture(Optional.of(envelope.content()));
    }
    return content.thenApply(found -> found.flatMap(bytes -> Format.decode(bytes, type)));
  }

  private CompletableFuture<Optional<byte[]>> openOnBoard(
      Audience.Board board, PostId id, Envelope envelope) {
    return envelope.key() == null
        ? completedFuture(Optional.of(envelope.content()))
        : decrypt(
            id, envelope, boards().readingKey(board.community(), id.author(), envelope.key()));
  }

  private static CompletableFuture<Optional<byte[]>> decrypt(
      PostId id, Envelope envelope, CompletableFuture<Optional<ContentKey>> key) {
    return key.thenApply(
        found -> found.flatMap(it -> it.decrypt(id.toString(), envelope.content())));
  }
}
