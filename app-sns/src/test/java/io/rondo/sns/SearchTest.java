package io.rondo.sns;

import static io.rondo.sns.Town.post;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.bloom.Document;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.identity.Identity;
import io.rondo.sns.record.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SearchTest extends SimulatedTown {
  private static List<String> posts(Member member, String query) {
    return member.search().posts(query, 10).join().items().stream().map(Post::text).toList();
  }

  private static List<String> people(Member member, String query) {
    return member.search().people(query, 10).join().items().stream().map(Person::name).toList();
  }

  private SearchIndex postsOf(Town town) {
    return SearchIndex.open(sim.anyNode(), "sns/posts/" + town.founder().id());
  }

  private List<String> indexed(Town town) {
    return Tasks.on(sim.anyNode(), postsOf(town).find(Query.of("\n"))).join().items().stream()
        .map(it -> it.text().strip())
        .toList();
  }

  @Test
  void theIndexFollowsPublicWritingsFromAnyDeviceAndHoldsNothingElse() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("西谷 Tomo");
      Member phone = town.link(tomo);
      CommunitiesTest.gather(Community.Access.CLOSED, tomo);
      PostId first = post(tomo, Audience.everyone(), "東京特許許可局 opens");
      PostId second = post(tomo, Audience.everyone(), "特許 pending");
      for (Audience closed :
          List.of(Audience.onlyMe(), Audience.friends(), CommunitiesTest.BOARD)) {
        post(tomo, closed, "特許 restricted");
      }
      settle();

      assertThat(people(nao, "ｔｏｍ　西")).containsExactly("西谷 Tomo");
      assertThat(posts(nao, "OPEN 特許")).containsExactly("東京特許許可局 opens");
      assertThat(posts(nao, " ")).isEmpty();
      assertThat(indexed(town)).containsExactlyInAnyOrder("東京特許許可局 opens", "特許 pending");

      phone.posts().edit(first, "", "closed today").join();
      phone.posts().delete(second).join();
      phone.account().setProfile(new Profile("Tomo", "", "violinist", "")).join();
      settle();
      assertThat(indexed(town)).containsExactly("closed today");
      assertThat(people(nao, "西")).isEmpty();
      assertThat(people(nao, "violin")).containsExactly("Tomo");

      tomo.account().leave().join();
      settle();
      assertThat(indexed(town)).isEmpty();
      assertThat(
              Tasks.on(
                      sim.anyNode(),
                      SearchIndex.open(sim.anyNode(), "sns/people/" + nao.id(), 1)
                          .count(Query.of("Tomo")))
                  .join()
                  .matches())
          .isZero();
    }
  }

  @Test
  void forgedEntriesAreNotShownAndDoNotCrowdOutATrueOne() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      String text = "We sell oysters by the dozen";
      PostId real = post(nao, Audience.everyone(), text);
      List<Document> forged = new ArrayList<>();
      Stream.of(
              real,
              real.toString().toUpperCase(Locale.ROOT),
              post(nao, Audience.everyone(), "tea"),
              post(nao, Audience.onlyMe(), "secret oysters"),
              "nonsense")
          .forEach(id -> forged.add(new Document(id.toString(), "oysters")));
      IntStream.range(0, 30)
          .forEach(i -> forged.add(new Document(new PostId(nao.id(), i).toString(), "oysters")));
      Tasks.on(sim.anyNode(), postsOf(town).addAll(Identity.generate(), forged)).join();

      assertThat(posts(nao, "oysters")).containsExactly(text);
    }
  }

  @Test
  void aPostThatTheIndexCouldNotTakeWholeIsFoundByItsStart() {
    try (Town town = town(Governance.OPERATOR)) {
      post(
          town.founder(),
          Audience.everyone(),
          "start" + "\u0301".repeat(300) + "𠮷".repeat(90_000));

      assertThat(posts(town.founder(), "star")).hasSize(1);
    }
  }
}
