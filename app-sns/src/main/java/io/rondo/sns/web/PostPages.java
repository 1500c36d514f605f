package io.rondo.sns.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.PostPage;
import io.rondo.sns.Posts;
import io.rondo.sns.web.view.Entry;
import io.rondo.sns.web.view.Feed;
import io.rondo.sns.web.view.Links;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The timeline, a post with its comments, and writing either. */
final class PostPages {
  static final int PAGE = 20;

  /** The number of comments is not worth a slow page. */
  private static final Duration COUNTING = Duration.ofMillis(300);

  private PostPages() {}

  static void addTo(Site site) {

    site.page("", PostPages::timeline);
    site.page("posts/:post", visit -> post(visit, site.watches()));
    site.page("posts/:post/edit", visit -> new View("editPost", Map.of("post", named(visit))));
    site.file(
        "posts/:post/files/:index",
        visit -> posts(visit).download(id(visit), Integer.parseInt(visit.text("index"))).join());
    site.action("posts", PostPages::publish);
    site.action("posts/:post/edit", PostPages::edit);
    site.action("posts/:post/delete", PostPages::delete);
    site.action("posts/:post/comments", PostPages::comment);
    site.action("posts/:post/comments/:comment/edit", PostPages::editComment);
    site.action("posts/:post/comments/:comment/delete", PostPages::deleteComment);
  }

  static Optional<PostId> next(Visit visit) {
    return visit.optional("next").map(PostId::parse);
  }

  /** Adds the numbers of comments, and the link to older posts, which extends {@code address}. */
  static Feed feed(Posts posts, PostPage page, String address) {
    List<CompletableFuture<Entry>> entries =
        page.posts().stream()
            .map(
                post ->
                    posts
                        .comments(post.id())
                        .thenApply(List::size)
                        .exceptionally(failure -> 0)
                        .completeOnTimeout(0, COUNTING.toMillis(), MILLISECONDS)
                        .thenApply(comments -> new Entry(post, comments)))
            .toList();
    String older = address + (address.contains("?") ? "&" : "?") + "next=";
    return new Feed(
        entries.stream().map(CompletableFuture::join).toList(), page.next().map(id -> older + id));
  }

  private static View timeline(Visit visit) throws IOException {
    Posts posts = posts(visit);
    PostPage page =
        next(visit)
            .map(id -> posts.timeline(PAGE, id))
            .orElseGet(() -> posts.timeline(PAGE))
            .join();
    return new View("timeline", Map.of("feed", feed(posts, page, "")));
  }

  private static View post(Visit visit, Watches watches) throws IOException {
    Post post = named(visit);
    Posts posts = posts(visit);
    watches.keep(visit.member(), post.id(), listener -> posts.watchComments(post.id(), listener));
    return new View(
        "post", Map.of("post", post, "comments", posts(visit).comments(post.id()).join()));
  }

  private static String publish(Visit visit) throws IOException {
    Draft draft =
        new Draft(
            Audience.parse(visit.required("audience")),
            visit.text("title"),
            visit.text("text"),
            visit.uploads());
    if (draft.title().isEmpty() && draft.text().isBlank() && draft.files().isEmpty()) {
      throw new Complaint(400, "error.emptyPost");
    }
    return home(posts(visit).publish(draft).join());
  }

  private static String edit(Visit visit) throws IOException {
    posts(visit).edit(id(visit), visit.text("title"), visit.text("text")).join();
    return page(visit);
  }

  private static String delete(Visit visit) throws IOException {
    Post post = named(visit);
    posts(visit).delete(post.id()).join();
    return home(post);
  }

  private static String comment(Visit visit) throws IOException {
    posts(visit).comment(id(visit), visit.required("text")).join();
    return page(visit);
  }

  private static String editComment(Visit visit) throws IOException {
    PostId comment = PostId.parse(visit.text("comment"));
    posts(visit).editComment(id(visit), comment, visit.required("text")).join();
    return page(visit);
  }

  private static String deleteComment(Visit visit) throws IOException {
    posts(visit).deleteComment(id(visit), PostId.parse(visit.text("comment"))).join();
    return page(visit);
  }

  private static String home(Post post) {
    return post.audience() instanceof Audience.Board board ? Links.board(board.community()) : "";
  }

  private static String page(Visit visit) {
    return "posts/" + id(visit);
  }

  private static Post named(Visit visit) throws IOException {
    return Site.found(posts(visit).get(id(visit)).join());
  }

  private static PostId id(Visit visit) {
    return PostId.parse(visit.text("post"));
  }

  private static Posts posts(Visit visit) throws IOException {
    return visit.member().posts();
  }
}
