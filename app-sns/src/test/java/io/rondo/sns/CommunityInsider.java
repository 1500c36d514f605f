package io.rondo.sns;

import io.rondo.core.Node;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.ReadingKeys;
import io.rondo.sns.record.Catalog;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Feeds;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Keyrings;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A device's key at work in a closed community, without its client's checks. */
final class CommunityInsider {
  private final Pen pen;
  private final Documents documents;
  private final Keyrings keyrings;
  private final Insider insider;

  record Term(long founded, int term) {}

  CommunityInsider(Node node, Path folder) {
    insider = new Insider(node, folder);
    pen = insider.pen();
    Accounts accounts = new Accounts(node);
    documents = new Documents(pen, accounts, new Catalog(pen));
    ReadingKeys readingKeys = new ReadingKeys(pen, accounts, documents);
    // Asking for a key that it lacks has it load all that the device can open.
    await(readingKeys.open(pen.device().id(), new byte[0], new byte[0]));
    keyrings = new Keyrings(pen.account(), documents, readingKeys::all);
  }

  /** Returns the community's keys, if they are sealed to this device's account. */
  Optional<Keys> keys(AccountId administrator, String name) {
    Term now = termOf(administrator, name);
    return await(keyrings.open(administrator, "community/%x/%d".formatted(now.founded, now.term)));
  }

  private Term termOf(AccountId administrator, String name) {
    String charter = "charter/" + name.toLowerCase(Locale.ROOT);
    return await(documents.newest(administrator, charter, Term.class)).orElseThrow();
  }

  private <T> T await(CompletableFuture<T> future) {
    return Tasks.on(pen.node(), future).join();
  }

  String keyOf(PostId post) {
    return insider.keyOf(post);
  }

  boolean holdsKeyOf(PostId post, AccountId administrator, String name) {
    String interim = "community/%x/interim".formatted(termOf(administrator, name).founded);
    return keys(administrator, name).flatMap(keys -> keys.find(keyOf(post))).isPresent()
        || await(keyrings.find(post.author(), interim, keyOf(post))).isPresent();
  }

  /** Posts with any key, and dates the post an hour back. */
  PostId post(Audience board, ContentKey key, String text) {
    Instant earlier = Instant.now().minus(Duration.ofHours(1));
    PostId id = new PostId(pen.account(), PostId.firstNumberAt(earlier) + text.length());
    byte[] body =
        Format.encode(Map.of("title", "", "text", text, "files", List.of(), "hidden", List.of()));
    insider.overwrite(
        id,
        Map.of(
            "audienceName",
            board.toString(),
            "key",
            key.id(),
            "content",
            key.encrypt(id.toString(), body)));
    await(new Feeds(pen, documents).add(board.toString(), id.number()));
    return id;
  }
}
