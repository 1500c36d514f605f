package io.rondo.sns.post;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import io.rondo.core.Registration;
import io.rondo.core.error.LimitExceededException;
import io.rondo.sns.Audience;
import io.rondo.sns.Comment;
import io.rondo.sns.Draft;
import io.rondo.sns.PostId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.people.Persons;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Leftovers;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Notices;
import io.rondo.sns.record.Pen;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A comment is a document of its own author's, closed to the post's audience, with a notice under
 * the post. It names the comments that came last before it. That gives the order, and also finds
 * any whose notice has been withheld.
 */
public record Comments(
    Pen pen,
    Documents documents,
    Leftovers leftovers,
    Notices notices,
    Persons persons,
    Envelopes envelopes,
    Articles articles) {
  private static final int MAX_COMMENTS = 10_000;

  /** A deleted comment has no envelope, and keeps its place for those that follow it. */
  record Stored(List<PostId> after, @Nullable Envelope envelope) {}

  record Remark(String text, @Nullable Instant edited) {
    Remark {
      checkArgument(
          !Draft.of(Audience.everyone(), text).text().isBlank(), "a comment needs a text");
    }
  }

  CompletableFuture<List<Comment>> of(PostId post) {
    return articles
        .read(post, true)
        .thenCompose(
            found ->
                found.isEmpty()
                    ? completedFuture(List.of())
                    : thread(post)
                        .thenCompose(
                            all ->
                                Maybe.present(
                                    CausalOrder.of(Maps.transformValues(all, Stored::after)),
                                    id -> open(found.get(), id, requireNonNull(all.get(id))))));
  }

  private CompletableFuture<Optional<Comment>> open(Article post, PostId id, Stored stored) {
    Envelope envelope = stored.envelope;
    if (envelope == null
        || !envelope.audience().equals(post.audience())
        || post.body().hidden().contains(id)) {
      return Maybe.none();
    }
    return Maybe.ifPresent(
        persons.shown(id.author()),
        author ->
            envelopes
                .open(post.id().author(), id, envelope, Remark.class, false)
                .thenApply(
                    found ->
                        found.map(
                            it ->
                                new Comment(id, author, it.text, Optional.ofNullable(it.edited)))));
  }

  private CompletableFuture<Map<PostId, Stored>> thread(PostId post) {
    return notices
        .list(topicOf(post))
        .thenCompose(noticed -> gather(post, noticed, new HashSet<>(), new ConcurrentHashMap<>()));
  }

  private CompletableFuture<Map<PostId, Stored>> gather(
      PostId post, List<PostId> named, Set<PostId> asked, Map<PostId, Stored> found) {
    List<PostId> wanted =
        named.stream().filter(id -> asked.size() < MAX_COMMENTS && asked.add(id)).toList();
    if (wanted.isEmpty()) {
      return completedFuture(found);
    }
    return Maybe.present(
            wanted,
            id ->
                documents
                    .newest(id.author(), nameOf(post, id), Stored.class)
                    .thenApply(stored -> stored.map(it -> Map.entry(id, it))))
        .thenCompose(
            read -> {
              read.forEach(each -> found.put(each.getKey(), each.getValue()));
              List<PostId> earlier =
                  read.stream().flatMap(it -> it.getValue().after.stream()).toList();
              return gather(post, earlier, asked, found);
            });
  }

  CompletableFuture<Comment> add(PostId post, String text) {
    Remark remark = new Remark(text, null);
    PostId id = articles.nextId();
    return close(post, id, remark)
        .thenCombine(
            thread(post),
            (envelope, all) -> {
              if (all.size() >= MAX_COMMENTS) {
                throw new LimitExceededException("a post has up to " + MAX_COMMENTS + " comments");
              }
              return new Stored(
                  CausalOrder.heads(Maps.transformValues(all, Stored::after)), envelope);
            })
        .thenCompose(stored -> documents.put(nameOf(post, id), stored))
        .thenCompose(written -> notices.add(topicOf(post), id))
        .thenCompose(noticed -> ring(post))
        .thenCompose(told -> persons.get(pen.account()))
        .thenApply(me -> new Comment(id, me.orElseThrow(), text, Optional.empty()));
  }

  CompletableFuture<Void> edit(PostId post, PostId id, String text) {
    return close(post, id, new Remark(text, pen.clock().instant()))
        .thenCompose(envelope -> replace(post, id, envelope));
  }

  CompletableFuture<Void> delete(PostId post, PostId id) {
    if (id.author().equals(pen.account())) {
      return articles.mine(id).thenCompose(allowed -> replace(post, id, null));
    }
    return articles
        .rewrite(
            post,
            body ->
                new Article.Body(
                    body.title(),
                    body.text(),
                    body.files(),
                    body.edited(),
                    Stream.concat(body.hidden().stream(), Stream.of(id)).distinct().toList()))
        .thenCompose(hidden -> ring(post));
  }

  private CompletableFuture<Envelope> close(PostId post, PostId id, Remark remark) {
    return articles
        .mine(id)
        .thenCompose(allowed -> articles.require(post))
        .thenCompose(
            article ->
                envelopes
                    .keyFor(post.author(), article.audience())
                    .thenApply(key -> Envelopes.close(id, article.audience(), key, remark)));
  }

  private CompletableFuture<Void> replace(PostId post, PostId id, @Nullable Envelope envelope) {
    return documents
        .update(
            nameOf(post, id),
            Stored.class,
            versions -> {
              if (versions.isEmpty() || versions.get(0).envelope == null) {
                throw new SnsException(Reason.NOT_FOUND, "there is no such comment");
              }
              return new Stored(versions.get(0).after, envelope);
            })
        .thenCompose(written -> ring(post))
        .thenCompose(told -> leftovers.eraseEarlier(nameOf(post, id)));
  }

  private CompletableFuture<Void> ring(PostId post) {
    return notices.flash(bellOf(post), articles.nextId());
  }

  CompletableFuture<Registration> watch(PostId post, Runnable listener) {
    return notices.watch(bellOf(post), rung -> listener.run());
  }

  private static String topicOf(PostId post) {
    return "comments/" + post;
  }

  private static String bellOf(PostId post) {
    return "commented/" + post;
  }

  private static String nameOf(PostId post, PostId comment) {
    return "comment/" + post + "/" + Long.toHexString(comment.number());
  }
}
