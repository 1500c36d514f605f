package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.post.Boards;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Maybe;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Who may read and write a board. Only present members' posts are shown: a post's time is its
 * author's word, so a removed member's new ones could not be told from the old.
 */
record CommunityBoards(Rosters rosters, CommunityKeys keys) implements Boards {
  @Override
  public CompletableFuture<Optional<ContentKey>> writingKey(String community) {
    return rosters
        .forWriting(Name.of(community))
        .thenCompose(
            roster -> {
              String spelling = roster.charter().name();
              checkArgument(
                  spelling.equals(community), "the board's name is spelled '%s'", spelling);
              return keys.current(roster);
            });
  }

  @Override
  public CompletableFuture<Optional<ContentKey>> readingKey(
      String community, AccountId author, String keyId) {
    return Maybe.ifPresent(readable(community), roster -> keys.find(roster, author, keyId));
  }

  @Override
  public CompletableFuture<Boolean> shows(String community, PostId id) {
    return readable(community)
        .thenApply(found -> found.filter(it -> it.members().contains(id.author())).isPresent());
  }

  /** The name is from somebody's post, and may be anything. */
  private CompletableFuture<Optional<Roster>> readable(String community) {
    try {
      return rosters.find(Name.of(community)).thenApply(found -> found.filter(Roster::isReadable));
    } catch (IllegalArgumentException e) {
      return Maybe.none();
    }
  }
}
