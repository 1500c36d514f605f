package io.rondo.sns.web;

import io.rondo.sns.Community;
import io.rondo.sns.PostId;
import io.rondo.sns.Wiki;
import io.rondo.sns.WikiPage;
import io.rondo.sns.WikiRevision;
import io.rondo.sns.web.view.Links;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A community's wiki. */
final class WikiPages {
  private static final int HISTORY = 200;

  private WikiPages() {}

  static void addTo(Site site) {
    CommunityPages.contents(site, "wiki", WikiPages::index);
    CommunityPages.contents(site, "wiki/page", WikiPages::page);
    CommunityPages.contents(site, "wiki/edit", WikiPages::edit);
    CommunityPages.contents(site, "wiki/history", WikiPages::history);
    site.action("community/wiki/edit", WikiPages::save);
  }

  private static View index(Visit visit, Community community) throws IOException {
    return new View("wiki", Map.of("community", community, "titles", wiki(visit).titles().join()));
  }

  private static View page(Visit visit, Community community) throws IOException {
    Optional<WikiPage> page = wiki(visit).page(title(visit)).join();
    Optional<WikiRevision> old = revision(visit);
    return new View(
        "wikiPage",
        Map.of(
            "community", community,
            "title", page.map(WikiPage::title).orElse(title(visit)),
            "old", old.isPresent(),
            "versions", old.map(List::of).or(() -> page.map(WikiPage::current)).orElse(List.of())));
  }

  private static View edit(Visit visit, Community community) throws IOException {
    Optional<WikiPage> page = wiki(visit).page(title(visit)).join();
    String text =
        revision(visit).map(WikiRevision::text).or(() -> page.map(WikiPage::text)).orElse("");
    return new View(
        "wikiEdit",
        Map.of(
            "community",
            community,
            "title",
            page.map(WikiPage::title).orElse(title(visit)),
            "text",
            text,
            "current",
            page.map(WikiPage::current).orElse(List.of())));
  }

  private static View history(Visit visit, Community community) throws IOException {
    return new View(
        "wikiHistory",
        Map.of(
            "community", community,
            "title", title(visit),
            "revisions", wiki(visit).history(title(visit), HISTORY).join()));
  }

  private static String save(Visit visit) throws IOException {
    List<PostId> base = visit.all("base").stream().map(PostId::parse).toList();
    WikiPage saved = wiki(visit).save(title(visit), visit.text("text"), base).join();
    return Links.wiki(CommunityPages.name(visit), "page", saved.title());
  }

  private static Optional<WikiRevision> revision(Visit visit) throws IOException {
    Wiki wiki = wiki(visit);
    return visit
        .optional("revision")
        .map(id -> Site.found(wiki.revision(title(visit), PostId.parse(id)).join()));
  }

  private static String title(Visit visit) {
    return visit.required("title");
  }

  private static Wiki wiki(Visit visit) throws IOException {
    return visit.member().communities().wiki(CommunityPages.name(visit));
  }
}
