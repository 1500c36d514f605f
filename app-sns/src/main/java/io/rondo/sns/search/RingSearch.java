package io.rondo.sns.search;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.rondo.bloom.Document;
import io.rondo.bloom.Hit;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.Event;
import io.rondo.sns.Person;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.PostPage;
import io.rondo.sns.Posts;
import io.rondo.sns.Profile;
import io.rondo.sns.Search;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Tasks;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@link Search} over two indexes of {@code dht-bloom}, which hold only what anyone can read. */
public final class RingSearch implements Search {
  private static final int LEAST_PAGE = 20;
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  private final Foundation foundation;
  private final SearchIndex people;
  private final SearchIndex posts;
  private final Indexer ownProfile;
  private final Indexer ownPosts;
  private final Supplier<CompletableFuture<Void>> profileIndexing =
      Batches.shared(this::indexProfile);

  /** Makes it for one member, and reads nothing yet. */
  public RingSearch(Foundation foundation) {
    this.foundation = foundation;
    people = SearchIndex.open(foundation.node(), "sns/people/" + foundation.founder(), 1);
    posts = SearchIndex.open(foundation.node(), "sns/posts/" + foundation.founder());
    ownProfile = new Indexer(foundation, people);
    ownPosts = new Indexer(foundation, posts);
    foundation.blog().onOwnChange(this::index);
    foundation.onLeave(this::withdraw);
  }

  /** Brings this member's entries up to date, and keeps that of the profile so. */
  public CompletableFuture<Void> start() {
    Event own = new Event.PersonChanged(foundation.me());
    foundation.onClose(
        foundation
            .events()
            .watch(
                event -> {
                  if (event.equals(own)) {
                    Tasks.background("indexing the profile", profileIndexing.get());
                  }
                }));
    // The last run may have ended between a post and its entry.
    Tasks.background(
        "indexing the latest posts",
        foundation
            .blog()
            .by(foundation.me(), LEAST_PAGE)
            .thenCompose(page -> Futures.map(page.posts(), it -> index(it.id(), Optional.of(it)))));
    return profileIndexing.get();
  }

  private CompletableFuture<Void> indexProfile() {
    return foundation
        .accounts()
        .get(foundation.me())
        .thenCompose(
            own ->
                ownProfile.set(
                    foundation.me().toString(),
                    own.filter(it -> !it.statement().left()).map(it -> textOf(it.profile()))));
  }

  private CompletableFuture<Void> index(PostId id, Optional<Post> post) {
    return post.filter(it -> !isPublic(it)).isPresent()
        ? Futures.done()
        : ownPosts.set(id.toString(), post.map(RingSearch::textOf));
  }

  private CompletableFuture<Void> withdraw() {
    return ownProfile
        .set(foundation.me().toString(), Optional.empty())
        .thenCompose(removed -> foundation.blog().by(foundation.me(), Posts.MAX_PAGE))
        .thenCompose(this::withdraw);
  }

  private CompletableFuture<Void> withdraw(PostPage page) {
    return Futures.map(
            page.posts().stream().filter(RingSearch::isPublic).toList(),
            post -> index(post.id(), Optional.empty()))
        .thenCompose(
            removed ->
                page.next()
                    .map(
                        next ->
                            foundation
                                .blog()
                                .by(foundation.me(), Posts.MAX_PAGE, next)
                                .thenCompose(this::withdraw))
                    .orElseGet(Futures::done));
  }

  @Override
  public CompletableFuture<Results<Person>> people(String query, int limit) {
    return find(
        people,
        ownProfile,
        query,
        limit,
        (hit, wanted) ->
            Maybe.ifPresent(parse(hit, AccountId::parse), foundation.persons()::shown)
                .thenApply(found -> found.filter(it -> matches(wanted, textOf(it.profile())))));
  }

  @Override
  public CompletableFuture<Results<Post>> posts(String query, int limit) {
    return find(
        posts,
        ownPosts,
        query,
        limit,
        (hit, wanted) ->
            Maybe.ifPresent(parse(hit, PostId::parse), foundation.blog()::get)
                .thenApply(
                    found -> found.filter(it -> isPublic(it) && matches(wanted, textOf(it)))));
  }

  private static <T> CompletableFuture<Results<T>> find(
      SearchIndex index,
      Indexer own,
      String text,
      int limit,
      BiFunction<Hit, Query, CompletableFuture<Optional<T>>> verify) {
    checkArgument(
        limit >= 1 && limit <= MAX_RESULTS,
        "a search has 1 to %s results, got %s",
        MAX_RESULTS,
        limit);
    List<String> words = WORDS.splitToList(text);
    if (words.isEmpty()) {
      return completedFuture(new Results<>(List.of(), false));
    }
    Query query = Query.of(words);
    return own.flush()
        .thenCompose(flushed -> index.find(query, Math.max(limit, LEAST_PAGE)))
        .thenCompose(new Sieve<>(limit, hit -> verify.apply(hit, query))::sift);
  }

  /** An id that is not written as its owner writes it is a forgery, or a way to appear twice. */
  private static <T> CompletableFuture<Optional<T>> parse(Hit hit, Function<String, T> parser) {
    try {
      return completedFuture(
          Optional.of(parser.apply(hit.id())).filter(id -> id.toString().equals(hit.id())));
    } catch (IllegalArgumentException e) {
      return Maybe.none();
    }
  }

  private static boolean matches(Query query, String text) {
    return query.matches(new Document("signed", Indexer.indexable(text)));
  }

  private static boolean isPublic(Post post) {
    return post.audience() instanceof Audience.Everyone;
  }

  private static String textOf(Post post) {
    return post.title() + "\n" + post.text();
  }

  private static String textOf(Profile profile) {
    return profile.name() + "\n" + profile.nick() + "\n" + profile.about();
  }
}
