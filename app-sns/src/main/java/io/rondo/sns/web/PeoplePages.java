package io.rondo.sns.web;

import com.google.common.collect.Maps;
import io.rondo.sns.AccountId;
import io.rondo.sns.Club;
import io.rondo.sns.FriendGraph;
import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Member;
import io.rondo.sns.People;
import io.rondo.sns.Person;
import io.rondo.sns.PostPage;
import io.rondo.sns.Posts;
import io.rondo.sns.web.view.Face;
import io.rondo.sns.web.view.FriendPicture;
import io.rondo.sns.web.view.Links;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Friends, the club's members, a person's own page, and what can be done about a person. */
final class PeoplePages {
  private static final Map<String, BiFunction<Member, AccountId, CompletableFuture<?>>> DEEDS =
      Map.of(
          "befriend", (me, other) -> me.people().befriend(other),
          "unfriend", (me, other) -> me.people().unfriend(other),
          "block", (me, other) -> me.people().block(other),
          "unblock", (me, other) -> me.people().unblock(other),
          "endorse", (me, other) -> me.club().endorse(other),
          "unendorse", (me, other) -> me.club().withdrawEndorsement(other));

  private PeoplePages() {}

  static void addTo(Site site) {
    site.page("friends", PeoplePages::friends);
    site.page("members", PeoplePages::members);
    site.page("people/:person", PeoplePages::person);
    site.file(
        "people/:person/picture", visit -> visit.member().people().picture(visit.person()).join());
    DEEDS.forEach(
        (name, deed) ->
            site.action(
                "people/:person/" + name,
                visit -> {
                  deed.apply(visit.member(), visit.person()).join();
                  return visit.back();
                }));
    site.action("people/:person/expel", PeoplePages::expel);
    site.action(
        "invitations",
        visit -> site.show(handOver(visit.seat().invite(visit.text("machine").strip()))));
    site.action("invitations/withdraw", PeoplePages::withdrawInvitations);
  }

  static View handOver(Invitation invitation) {
    return new View("invitation", Map.of("invitation", invitation));
  }

  private static View friends(Visit visit) throws IOException {
    Member me = visit.member();
    People people = me.people();
    var graph = people.graph(2);
    var requests = people.requests();
    var friends = people.friends();
    var asked = people.asked();
    var blocked = people.blocked();
    return new View(
        "friends",
        Map.of(
            "picture", picture(Site.found(people.get(me.id()).join()), graph.join()),
            "requests", requests.join(),
            "friends", friends.join(),
            "asked", asked.join(),
            "blocked", blocked.join()));
  }

  /** One who is out of the club is not in the graph. */
  private static FriendPicture picture(Person me, FriendGraph graph) {
    Map<AccountId, Face> faces = Maps.transformValues(graph.people(), Face::of);
    return FriendPicture.around(
        faces.getOrDefault(me.id(), Face.of(me)),
        face ->
            graph.friends().getOrDefault(AccountId.parse(face.id()), Set.of()).stream()
                .map(faces::get)
                .sorted(Comparator.comparing(Face::name).thenComparing(Face::id))
                .toList());
  }

  private static View members(Visit visit) throws IOException {
    Member me = visit.member();
    return new View(
        "members",
        Map.of(
            "members",
            me.club().members().join(),
            "club",
            me.club(),
            "mayInvite",
            governs(me),
            "enrols",
            visit.seat().enrols()));
  }

  private static View person(Visit visit) throws IOException {
    Member me = visit.member();
    AccountId id = visit.person();
    Person person = Site.found(me.people().get(id).join());
    Club club = me.club();
    Posts posts = me.posts();
    var chain = me.people().pathTo(id);
    var friends = me.people().friendsOf(id);
    List<Person> endorsers =
        club.governance() == Governance.ENDORSEMENTS ? club.endorsersOf(id).join() : List.of();
    PostPage blog =
        PostPages.next(visit)
            .map(next -> posts.by(id, PostPages.PAGE, next))
            .orElseGet(() -> posts.by(id, PostPages.PAGE))
            .join();
    return new View(
        "person",
        Map.of(
            "person",
            person,
            "chain",
            chain.join().orElse(List.of()),
            "friends",
            friends.join(),
            "endorsers",
            endorsers,
            "voting",
            club.governance() == Governance.ENDORSEMENTS,
            "mayExpel",
            governs(me) && !id.equals(club.founder()),
            "feed",
            PostPages.feed(posts, blog, Links.to(person))));
  }

  private static boolean governs(Member me) {
    return me.club().governance() == Governance.ENDORSEMENTS || me.club().founder().equals(me.id());
  }

  private static String expel(Visit visit) throws IOException {
    return "members?done="
        + (visit.member().club().expel(visit.person()).join() ? "expelled" : "voted");
  }

  private static String withdrawInvitations(Visit visit) throws IOException {
    visit.member().club().withdrawInvitations().join();
    return "members?done=withdrawn";
  }
}
