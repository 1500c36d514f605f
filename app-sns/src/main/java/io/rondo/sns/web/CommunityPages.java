package io.rondo.sns.web;

import io.rondo.sns.Communities;
import io.rondo.sns.Community;
import io.rondo.sns.Member;
import io.rondo.sns.Person;
import io.rondo.sns.PostPage;
import io.rondo.sns.web.view.Links;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** The list of communities, and one community's board and members. */
final class CommunityPages {
  private CommunityPages() {}

  /** Makes one of a community's pages. */
  interface Section {
    View of(Visit visit, Community community) throws IOException;
  }

  static void addTo(Site site) {
    site.page("communities", CommunityPages::list);
    site.action("communities", CommunityPages::create);
    contents(site, "board", CommunityPages::board);
    site.page("community/members", visit -> members(visit, watched(site, visit)));
    deed(site, "join", (all, visit) -> all.join(name(visit)));
    deed(site, "leave", (all, visit) -> all.leave(name(visit)));
    deed(site, "approve", (all, visit) -> all.approve(name(visit), visit.person()));
    deed(site, "remove", (all, visit) -> all.remove(name(visit), visit.person()));
    deed(site, "hand-over", (all, visit) -> all.handOver(name(visit), visit.person()));
    deed(site, "describe", (all, visit) -> all.describe(name(visit), visit.text("about")));
    site.action(
        "community/dissolve",
        visit -> {
          visit.member().communities().dissolve(name(visit)).join();
          return "communities";
        });
  }

  /** Adds a page that, in a closed community, shows outsiders only how to get in. */
  static void contents(Site site, String path, Section section) {
    site.page(
        "community/" + path,
        visit -> {
          Community community = watched(site, visit);
          return community.isMember() || community.access() == Community.Access.OPEN
              ? section.of(visit, community)
              : new View("closedCommunity", Map.of("community", community));
        });
  }

  static String name(Visit visit) {
    return visit.required("name");
  }

  private static void deed(
      Site site, String path, BiFunction<Communities, Visit, CompletableFuture<?>> deed) {
    site.action(
        "community/" + path,
        visit -> {
          deed.apply(visit.member().communities(), visit).join();
          return visit.back();
        });
  }

  private static Community watched(Site site, Visit visit) throws IOException {
    Member me = visit.member();
    String name = name(visit);
    site.watches().keep(me, name, listener -> me.communities().watch(name, listener));
    return Site.found(me.communities().get(name).join());
  }

  private static View list(Visit visit) throws IOException {
    Communities communities = visit.member().communities();
    List<Community> all = communities.all().join();
    Map<String, Integer> waiting = new HashMap<>();
    for (Community each : all) {
      if (each.role() == Community.Role.ADMINISTRATOR) {
        waiting.put(each.name(), communities.requests(each.name()).join().size());
      }
    }
    return new View("communities", Map.of("communities", all, "waiting", waiting));
  }

  private static String create(Visit visit) throws IOException {
    Community.Access access = Community.Access.valueOf(visit.required("access"));
    return Links.board(
        visit
            .member()
            .communities()
            .create(name(visit), visit.text("about"), access)
            .join()
            .name());
  }

  private static View board(Visit visit, Community community) throws IOException {
    Communities communities = visit.member().communities();
    String name = community.name();
    var requests = requests(communities, community);
    PostPage page =
        PostPages.next(visit)
            .map(next -> communities.board(name, PostPages.PAGE, next))
            .orElseGet(() -> communities.board(name, PostPages.PAGE))
            .join();
    return new View(
        "board",
        Map.of(
            "community", community,
            "requests", requests.join(),
            "feed", PostPages.feed(visit.member().posts(), page, Links.board(name))));
  }

  private static View members(Visit visit, Community community) throws IOException {
    Communities communities = visit.member().communities();
    var requests = requests(communities, community);
    return new View(
        "communityMembers",
        Map.of(
            "community", community,
            "members", communities.members(community.name()).join(),
            "requests", requests.join()));
  }

  private static CompletableFuture<List<Person>> requests(Communities all, Community community) {
    return community.role() == Community.Role.ADMINISTRATOR
        ? all.requests(community.name())
        : CompletableFuture.completedFuture(List.of());
  }
}
