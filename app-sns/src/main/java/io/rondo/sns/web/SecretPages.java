package io.rondo.sns.web;

import io.rondo.sns.AccountId;
import io.rondo.sns.Community;
import io.rondo.sns.PostId;
import io.rondo.sns.SharedSecrets;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** The records that a community splits among several holders. */
final class SecretPages {
  private SecretPages() {}

  static void addTo(Site site) {
    CommunityPages.contents(site, "secrets", SecretPages::list);
    deed(site, "deposit", SecretPages::deposit);
    deed(site, "ask", (secrets, visit) -> secrets.ask(id(visit)));
    deed(site, "release", (secrets, visit) -> secrets.release(id(visit), visit.person()));
    deed(site, "delete", (secrets, visit) -> secrets.delete(id(visit)));
    site.action(
        "community/secrets/open",
        visit -> {
          String text = Site.found(secrets(visit).open(id(visit)).join());
          return site.show(new View("openSecret", Map.of("text", text, "back", visit.back())));
        });
  }

  private static void deed(
      Site site, String path, BiFunction<SharedSecrets, Visit, CompletableFuture<?>> deed) {
    site.action(
        "community/secrets/" + path,
        visit -> {
          deed.apply(secrets(visit), visit).join();
          return visit.back();
        });
  }

  private static View list(Visit visit, Community community) throws IOException {
    var members = visit.member().communities().members(community.name());
    return new View(
        "secrets",
        Map.of(
            "community",
            community,
            "secrets",
            secrets(visit).list().join(),
            "members",
            members.join()));
  }

  private static CompletableFuture<?> deposit(SharedSecrets secrets, Visit visit) {
    return secrets.deposit(
        visit.required("title"),
        visit.text("text"),
        Integer.parseInt(visit.required("needed")),
        visit.all("holder").stream().map(AccountId::parse).toList());
  }

  private static PostId id(Visit visit) {
    return PostId.parse(visit.text("secret"));
  }

  private static SharedSecrets secrets(Visit visit) throws IOException {
    return visit.member().communities().secrets(CommunityPages.name(visit));
  }
}
