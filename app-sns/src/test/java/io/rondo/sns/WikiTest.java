package io.rondo.sns;

import static io.rondo.sns.CommunitiesTest.NAME;
import static io.rondo.sns.CommunitiesTest.gather;
import static io.rondo.sns.Town.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.sns.Community.Access;
import io.rondo.sns.SnsException.Reason;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WikiTest extends SimulatedTown {
  private static Wiki wiki(Member member) {
    return member.communities().wiki(NAME);
  }

  private static List<String> texts(List<WikiRevision> revisions) {
    return revisions.stream().map(WikiRevision::text).toList();
  }

  private static List<String> current(Member member, String title) {
    return texts(wiki(member).page(title).join().orElseThrow().current());
  }

  @Test
  void concurrentEditsAreAllKeptUntilOneIsBasedOnThem() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      Member phone = town.link(tomo);
      gather(Access.CLOSED, nao, tomo);
      List<PostId> base = wiki(nao).save("Rules", "first", List.of()).join().base();

      List.of(
              wiki(nao).save("Rules", "Nao's", base),
              wiki(tomo).save("rules", "Tomo's", base),
              wiki(phone).save("RULES", "the phone's", base))
          .forEach(CompletableFuture::join);

      WikiPage page = wiki(nao).page("Rules").join().orElseThrow();
      assertThat(page.hasConflict()).isTrue();
      assertThat(texts(page.current())).containsExactlyInAnyOrder("Nao's", "Tomo's", "the phone's");
      assertThat(wiki(tomo).save("Rules", "joined", page.base()).join().hasConflict()).isFalse();
      assertThat(texts(wiki(nao).history("Rules", 10).join()))
          .hasSize(5)
          .startsWith("joined")
          .endsWith("first");
      assertThat(wiki(tomo).revision("Rules", base.get(0)).join().orElseThrow().author().id())
          .isEqualTo(nao.id());
      assertThat(wiki(phone).titles().join()).containsExactly("Rules");

      wiki(nao).save("Rules", "", wiki(nao).page("Rules").join().orElseThrow().base()).join();
      assertThat(wiki(tomo).titles().join()).isEmpty();
      assertThat(wiki(tomo).page("Other").join()).isEmpty();
    }
  }

  @Test
  void theCurrentRevisionsAreThoseThatNoneIsBasedOnWhateverTheBasesAndClocks() {
    try (Town town = town(Governance.OPERATOR)) {
      town.useClock(InstantSource.offset(InstantSource.system(), Duration.ofHours(2)));
      List<Member> members = List.of(town.founder(), town.add("Fast"), town.add("Faster"));
      gather(Access.OPEN, members.get(0), members.get(1), members.get(2));
      Random random = new Random(5);
      List<List<PostId>> views = new ArrayList<>(List.of(List.of()));
      Map<PostId, String> heads = new HashMap<>();

      for (int edit = 0; edit < 30; edit++) {
        int age = random.nextInt(3) == 0 ? random.nextInt(views.size()) : 0;
        List<PostId> base = views.get(views.size() - 1 - age);
        String text = "edit " + edit;
        WikiPage page = wiki(members.get(random.nextInt(3))).save("Page", text, base).join();

        base.forEach(heads::remove);
        page.current().stream()
            .filter(it -> it.text().equals(text))
            .forEach(it -> heads.put(it.id(), text));
        assertThat(texts(page.current()))
            .contains(text)
            .containsExactlyInAnyOrderElementsOf(heads.values());
        views.add(page.base());
      }

      List<WikiRevision> history = wiki(members.get(0)).history("Page", 100).join();
      assertThat(history).hasSize(30);
      List<PostId> order = history.stream().map(WikiRevision::id).toList();
      history.forEach(
          it -> assertThat(order.subList(order.indexOf(it.id()), 30)).containsAll(it.base()));
    }
  }

  @Test
  void aRemovedMembersPagesStayThoughTheyEraseThemAndTheirLaterEditsDoNotCount() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      gather(Access.CLOSED, nao, tomo);
      List<PostId> base = wiki(nao).save("Scales", "Nao's", List.of()).join().base();
      wiki(tomo).save("Scales", "Tomo's", base).join();

      nao.communities().remove(NAME, tomo.id()).join();

      assertRefused(Reason.NOT_ALLOWED, () -> wiki(tomo).save("Scales", "no", base).join());
      assertRefused(Reason.NOT_ALLOWED, () -> wiki(tomo).titles().join());
      assertThat(wiki(nao).history("Scales", 10).join())
          .extracting(it -> it.author().name() + ": " + it.text())
          .containsExactly("Founder: Tomo's", "Tomo: Tomo's", "Founder: Nao's");
      tomo.account().leave().join();
      settle();
      assertThat(current(nao, "Scales")).containsExactly("Tomo's");
      assertThat(texts(wiki(nao).history("Scales", 10).join())).containsExactly("Tomo's", "Nao's");
    }
  }
}
