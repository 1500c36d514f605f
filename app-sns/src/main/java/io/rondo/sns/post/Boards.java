package io.rondo.sns.post;

import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.record.ContentKey;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What posts need to know of communities. */
public interface Boards {
  /** Returns the key to write with, or none if the board is open. It fails if we may not write. */
  CompletableFuture<Optional<ContentKey>> writingKey(String community);

  /** Returns the key of what {@code author} wrote on a closed board, if we have it. */
  CompletableFuture<Optional<ContentKey>> readingKey(
      String community, AccountId author, String keyId);

  /** Says whether a post or a comment belongs on the board, going by its author. */
  CompletableFuture<Boolean> shows(String community, PostId postOrComment);
}
