package io.rondo.sns.post;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.Comment;
import io.rondo.sns.Draft;
import io.rondo.sns.Person;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.PostPage;
import io.rondo.sns.Posts;
import io.rondo.sns.Upload;
import io.rondo.sns.people.Persons;
import io.rondo.sns.record.FeedReader;
import io.rondo.sns.record.Feeds;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** {@link Posts}: pages over the feeds, and the way to single posts and comments. */
public final class Blog implements Posts {
  /** How many entries a page may look at for each post, before it ends short. */
  private static final int EFFORT = 10;

  private final Pen pen;
  private final Feeds feeds;
  private final Persons persons;
  private final Envelopes envelopes;
  private final Articles articles;
  private final Comments comments;
  private final Subscriptions subscriptions;
  private final List<BiFunction<PostId, Optional<Post>, CompletableFuture<?>>> followUps =
      new CopyOnWriteArrayList<>();

  /** Puts the parts together. */
  public Blog(Feeds feeds, Comments comments, Subscriptions subscriptions) {
    this.feeds = feeds;
    this.comments = comments;
    this.subscriptions = subscriptions;
    pen = comments.pen();
    persons = comments.persons();
    envelopes = comments.envelopes();
    articles = comments.articles();
  }

  /** Lets posts go to communities. */
  public void serve(Boards boards) {
    envelopes.serve(boards);
  }

  /** Has {@code step} follow each change that this device makes to a post, as part of the call. */
  public void onOwnChange(BiFunction<PostId, Optional<Post>, CompletableFuture<?>> step) {
    followUps.add(step);
  }

  /** Runs the steps given to {@link #onOwnChange}. */
  public CompletableFuture<Void> followUp(PostId id, Optional<Post> post) {
    return Tasks.discard(Futures.map(followUps, step -> Tasks.discard(step.apply(id, post))));
  }

  private CompletableFuture<Post> followUp(Article article) {
    Post post = article.toPost();
    return followUp(post.id(), Optional.of(post)).thenApply(done -> post);
  }

  @Override
  public CompletableFuture<Post> publish(Draft draft) {
    return articles.create(articles.nextId(), draft, null).thenCompose(this::followUp);
  }

  /** Publishes a post under the number that it had elsewhere, and says whether it was new here. */
  public CompletableFuture<Boolean> restore(long number, Draft draft, Optional<Instant> edited) {
    PostId id = new PostId(pen.account(), number);
    return articles
        .read(id, true)
        .thenCompose(
            present ->
                present.isPresent()
                    ? feeds.add(Articles.BLOG, number).thenApply(listed -> false)
                    : articles
                        .create(id, draft, edited.orElse(null))
                        .thenCompose(this::followUp)
                        .thenApply(post -> true));
  }

  @Override
  public CompletableFuture<Post> edit(PostId post, String title, String text) {
    Draft words = Draft.of(Audience.everyone(), text).titled(title);
    Instant now = pen.clock().instant();
    return articles
        .rewrite(post, old -> new Article.Body(words.title(), text, old.files(), now, old.hidden()))
        .thenCompose(this::followUp);
  }

  @Override
  public CompletableFuture<Void> delete(PostId post) {
    return articles.delete(post).thenCompose(deleted -> followUp(post, Optional.empty()));
  }

  @Override
  public CompletableFuture<Optional<Post>> get(PostId post) {
    return persons
        .fresh(post.author())
        .thenCompose(author -> articles.read(post, true))
        .thenApply(found -> found.map(Article::toPost));
  }

  @Override
  public CompletableFuture<Optional<Upload>> download(PostId post, int index) {
    return articles.download(post, index);
  }

  @Override
  public CompletableFuture<PostPage> timeline(int limit) {
    return page(subscriptions.timeline(Optional.empty()), Articles.BLOG, limit, false);
  }

  @Override
  public CompletableFuture<PostPage> timeline(int limit, PostId next) {
    return page(subscriptions.timeline(Optional.of(next)), Articles.BLOG, limit, false);
  }

  @Override
  public CompletableFuture<PostPage> by(AccountId author, int limit) {
    return by(author, limit, Optional.empty());
  }

  @Override
  public CompletableFuture<PostPage> by(AccountId author, int limit, PostId next) {
    return by(author, limit, Optional.of(next));
  }

  private CompletableFuture<PostPage> by(AccountId author, int limit, Optional<PostId> next) {
    return persons
        .fresh(author)
        .thenCompose(found -> page(List.of(author), Audience.everyone(), limit, next));
  }

  /**
   * Returns some authors' posts on a community's board, or for any other audience in their blogs.
   */
  public CompletableFuture<PostPage> page(
      Collection<AccountId> authors, Audience audience, int limit, Optional<PostId> next) {
    String feed = Articles.feedOf(audience);
    return page(
        Maybe.present(authors, persons::shown)
            .thenCompose(
                shown ->
                    feeds.read(Maps.toMap(Lists.transform(shown, Person::id), id -> feed), next)),
        feed,
        limit,
        true);
  }

  private CompletableFuture<PostPage> page(
      CompletableFuture<FeedReader> ids, String feed, int limit, boolean patient) {
    checkArgument(
        limit >= 1 && limit <= MAX_PAGE, "a page has 1 to %s posts, got %s", MAX_PAGE, limit);
    return ids.thenCompose(reader -> new Filling(reader, feed, limit, patient).fill(EFFORT));
  }

  /** A page on its way. Entries that are deleted or closed to us are made up for by later ones. */
  private final class Filling {
    private final FeedReader reader;
    private final String feed;
    private final int limit;
    private final boolean patient;
    private final List<Post> posts = new ArrayList<>();

    Filling(FeedReader reader, String feed, int limit, boolean patient) {
      this.reader = reader;
      this.feed = feed;
      this.limit = limit;
      this.patient = patient;
    }

    CompletableFuture<PostPage> fill(int rounds) {
      return reader
          .next(limit)
          .thenCompose(
              ids ->
                  Maybe.present(ids, id -> articles.read(id, patient))
                      .thenCompose(found -> take(ids, found, rounds)));
    }

    private CompletableFuture<PostPage> take(List<PostId> ids, List<Article> found, int rounds) {
      found.stream()
          .filter(article -> Articles.feedOf(article.audience()).equals(feed))
          .forEach(article -> posts.add(article.toPost()));
      if (posts.size() > limit) {
        return end(posts.subList(0, limit), posts.get(limit - 1).id());
      }
      if (!reader.hasNext()) {
        return end(posts, null);
      }
      return posts.size() == limit || rounds == 1
          ? end(posts, Iterables.getLast(ids))
          : fill(rounds - 1);
    }

    private static CompletableFuture<PostPage> end(List<Post> page, @Nullable PostId next) {
      return completedFuture(new PostPage(List.copyOf(page), Optional.ofNullable(next)));
    }
  }

  @Override
  public CompletableFuture<Comment> comment(PostId post, String text) {
    return comments.add(post, text);
  }

  @Override
  public CompletableFuture<List<Comment>> comments(PostId post) {
    return comments.of(post);
  }

  @Override
  public CompletableFuture<Void> editComment(PostId post, PostId comment, String text) {
    return comments.edit(post, comment, text);
  }

  @Override
  public CompletableFuture<Void> deleteComment(PostId post, PostId comment) {
    return comments.delete(post, comment);
  }

  @Override
  public CompletableFuture<Registration> watchComments(PostId post, Runnable listener) {
    return comments.watch(post, listener);
  }
}
