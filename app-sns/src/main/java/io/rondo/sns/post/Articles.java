package io.rondo.sns.post;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.PostId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.Upload;
import io.rondo.sns.people.Persons;
import io.rondo.sns.post.Article.Body;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Feeds;
import io.rondo.sns.record.Leftovers;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Uploads;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stores and fetches single posts: each is a document, and an entry in one of its author's feeds.
 */
public final class Articles {
  static final String BLOG = "blog";

  private final AccountId self;
  private final Documents documents;
  private final Feeds feeds;
  private final Uploads files;
  private final Leftovers leftovers;
  private final Persons persons;
  private final Envelopes envelopes;
  private final Supplier<CompletableFuture<Void>> allowed;

  /** Puts the parts together. */
  public Articles(
      AccountId self,
      Documents documents,
      Feeds feeds,
      Uploads files,
      Leftovers leftovers,
      Persons persons,
      Envelopes envelopes) {
    this.self = self;
    this.documents = documents;
    this.feeds = feeds;
    this.files = files;
    this.leftovers = leftovers;
    this.persons = persons;
    this.envelopes = envelopes;
    allowed = Batches.shared(persons::requireMember);
  }

  static String feedOf(Audience audience) {
    return audience instanceof Audience.Board ? audience.toString() : BLOG;
  }

  private static String nameOf(PostId id) {
    return "post/" + Long.toHexString(id.number());
  }

  CompletableFuture<Optional<Article>> read(PostId id, boolean patient) {
    return Maybe.ifPresent(
        persons.shown(id.author()),
        author ->
            Maybe.ifPresent(
                documents.newest(id.author(), nameOf(id), Envelope.class),
                envelope ->
                    envelopes
                        .open(id.author(), id, envelope, Body.class, patient)
                        .thenApply(
                            body ->
                                body.map(it -> new Article(id, author, envelope.audience(), it)))));
  }

  CompletableFuture<Article> require(PostId id) {
    return read(id, true).thenApply(found -> found.orElseThrow(Articles::notFound));
  }

  static SnsException notFound() {
    return new SnsException(Reason.NOT_FOUND, "there is no such post, or it is closed to you");
  }

  PostId nextId() {
    return new PostId(self, feeds.nextNumber());
  }

  /** The key comes after the files, so that a long upload does not leave it out of date. */
  CompletableFuture<Article> create(PostId id, Draft draft, @Nullable Instant edited) {
    return allowed
        .get()
        .thenCompose(member -> Futures.map(draft.files(), 2, files::put))
        .thenApply(stored -> new Body(draft.title(), draft.text(), stored, edited, List.of()))
        .thenCompose(
            body ->
                envelopes
                    .keyFor(self, draft.audience())
                    .thenCompose(
                        key ->
                            documents.put(
                                nameOf(id), Envelopes.close(id, draft.audience(), key, body)))
                    .thenCompose(written -> feeds.add(feedOf(draft.audience()), id.number()))
                    .thenCompose(listed -> persons.get(self))
                    .thenApply(me -> new Article(id, me.orElseThrow(), draft.audience(), body)));
  }

  /** Changes one of this account's posts, and closes it to its audience as that now is. */
  CompletableFuture<Article> rewrite(PostId id, UnaryOperator<Body> change) {
    return own(id)
        .thenCompose(
            old ->
                documents
                    .revise(nameOf(id), Envelope.class, versions -> rewritten(id, versions, change))
                    .thenCompose(written -> feeds.touch(feedOf(old.audience()), id.number())))
        .thenCompose(told -> leftovers.eraseEarlier(nameOf(id)))
        .thenCompose(erased -> require(id));
  }

  private CompletableFuture<Optional<Envelope>> rewritten(
      PostId id, List<Envelope> versions, UnaryOperator<Body> change) {
    Envelope old = versions.stream().findFirst().orElseThrow(Articles::notFound);
    return envelopes
        .open(self, id, old, Body.class, true)
        .thenCombine(
            envelopes.keyFor(self, old.audience()),
            (body, key) ->
                body.map(change).map(it -> Envelopes.close(id, old.audience(), key, it)));
  }

  /** It needs no key, so a member who has left a community can still delete what they posted. */
  CompletableFuture<Void> delete(PostId id) {
    return mine(id)
        .thenCompose(member -> documents.newest(self, nameOf(id), Envelope.class))
        .thenCompose(
            found -> {
              Envelope old = found.orElseThrow(Articles::notFound);
              return erase(id, old)
                  .thenCompose(gone -> feeds.drop(feedOf(old.audience()), id.number()))
                  .thenCompose(dropped -> leftovers.eraseEarlier(nameOf(id)));
            });
  }

  private CompletableFuture<Void> erase(PostId id, Envelope envelope) {
    return envelopes
        .open(self, id, envelope, Body.class, false)
        .thenCompose(body -> Futures.map(body.map(Body::files).orElse(List.of()), leftovers::erase))
        .thenCompose(removed -> documents.remove(nameOf(id)));
  }

  private CompletableFuture<Article> own(PostId id) {
    return mine(id).thenCompose(member -> require(id));
  }

  /** Fails unless this account wrote it, and may still write. */
  CompletableFuture<Void> mine(PostId id) {
    return id.author().equals(self)
        ? allowed.get()
        : failedFuture(new SnsException(Reason.NOT_ALLOWED, "only its author can change that"));
  }

  CompletableFuture<Optional<Upload>> download(PostId id, int index) {
    return Maybe.ifPresent(
        read(id, true),
        article ->
            index >= 0 && index < article.body().files().size()
                ? files.get(id.author(), article.body().files().get(index))
                : Maybe.none());
  }
}
