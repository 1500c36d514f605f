package io.rondo.sns.web;

import io.rondo.sns.Member;
import io.rondo.sns.PostPage;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** People and public posts, found by any part of their text. */
final class SearchPage {
  private static final int RESULTS = 50;

  private SearchPage() {}

  static void addTo(Site site) {
    site.page("search", SearchPage::search);
  }

  private static View search(Visit visit) throws IOException {
    Member me = visit.member();
    String query = visit.text("q");
    var people = me.search().people(query, RESULTS);
    var posts = me.search().posts(query, RESULTS).join();
    return new View(
        "search",
        Map.of(
            "query",
            query,
            "people",
            people.join().items(),
            "feed",
            PostPages.feed(me.posts(), new PostPage(posts.items(), Optional.empty()), ""),
            "partial",
            people.join().partial() || posts.partial()));
  }
}
