package io.rondo.sns;

import static io.rondo.sns.Town.assertRefused;
import static io.rondo.sns.Town.befriend;
import static io.rondo.sns.Town.names;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static io.rondo.sns.Town.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.sns.SnsException.Reason;
import org.junit.jupiter.api.Test;

class AudienceTest extends SimulatedTown {

  @Test
  void eachAudienceReachesExactlyItsNumberOfSteps() {
    try (Town town = town(Governance.OPERATOR)) {
      Member[] chain = {town.founder(), town.add("One"), town.add("Two"), town.add("Three")};
      befriend(chain);
      settle();
      for (int steps = 0; steps < chain.length; steps++) {
        PostId post = post(chain[0], Audience.within(steps), "text");
        for (int distance = 0; distance < chain.length; distance++) {
          assertThat(read(chain[distance], post).isPresent())
              .as("%s steps, read from %s", steps, distance)
              .isEqualTo(distance <= steps);
        }
      }
      assertThat(chain[0].people().pathTo(chain[3].id()).join().orElseThrow())
          .extracting(Person::name)
          .containsExactly("Founder", "One", "Two", "Three");
      FriendGraph graph = chain[0].people().graph(2).join();
      assertThat(graph.steps().values()).containsExactly(0, 1, 2);
      assertThat(graph.friends().get(chain[2].id())).containsExactly(chain[1].id());
    }
  }

  @Test
  void keysArePassedOnByAFriendWhileTheAuthorIsAway() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      Member early = town.add("Early");
      Member late = town.add("Late");
      befriend(nao, tomo);
      PostId two = post(nao, Audience.friendsOfFriends(), "two steps");
      PostId three = post(nao, Audience.within(3), "three steps");
      nao.close();

      befriend(early, tomo);
      befriend(early, late);
      settle();
      assertThat(read(early, three)).as("by proof to Tomo").contains("three steps");
      tomo.close();
      assertThat(read(early, two)).as("passed on ahead").contains("two steps");
      assertThat(read(late, three)).as("by proof to Early").contains("three steps");
      assertThat(read(late, two)).isEmpty();
    }
  }

  @Test
  void someoneWhoCameAndWentUnseenByTheAuthorLosesTheKey() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      Member visitor = town.add("Visitor");
      befriend(nao, tomo);
      PostId before = post(nao, Audience.friendsOfFriends(), "before");
      nao.close();
      befriend(visitor, tomo);
      assertThat(read(visitor, before)).isPresent();
      tomo.people().unfriend(visitor.id()).join();

      PostId after = post(town.reopen(nao), Audience.friendsOfFriends(), "after");

      Insider insider = new Insider(sim.anyNode(), town.folderOf(tomo));
      assertThat(insider.keyOf(after)).isNotEqualTo(insider.keyOf(before));
      assertThat(read(tomo, after)).isPresent();
    }
  }

  @Test
  void unfriendingClosesNewPostsEditsAndCommentsAndANewFriendReadsTheOld() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member former = town.add("Former");
      Member next = town.add("Next");
      befriend(former, nao);
      PostId old = post(nao, Audience.friends(), "old");
      PostId edited = post(nao, Audience.friends(), "first");
      assertThat(read(former, edited)).isPresent();

      nao.people().unfriend(former.id()).join();
      PostId recent = post(nao, Audience.friends(), "new");
      nao.posts().edit(edited, "", "second").join();
      nao.posts().comment(old, "behind their back").join();

      assertThat(read(former, recent)).isEmpty();
      assertThat(read(former, edited)).isEmpty();
      assertThat(read(former, old)).as("a key once held is not forgotten").isPresent();
      assertThat(former.posts().comments(old).join()).isEmpty();
      assertRefused(Reason.NOT_ALLOWED, () -> former.posts().comment(old, "hello?").join());
      assertThat(former.people().get(nao.id()).join().orElseThrow().relation())
          .isEqualTo(Relation.NONE);

      befriend(next, nao);
      assertThat(texts(next.posts().by(nao.id(), 10))).containsExactly("new", "second", "old");
    }
  }

  @Test
  void aBlockedPersonIsOutOfEveryAudienceAndNoFriendLetsThemIn() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      Member pest = town.add("Pest");
      befriend(nao, tomo);
      PostId open = post(nao, Audience.everyone(), "open");
      pest.posts().comment(open, "boo").join();
      nao.people().block(pest.id()).join();
      PostId post = post(nao, Audience.friendsOfFriends(), "not for pests");

      befriend(pest, tomo);
      pest.people().befriend(nao.id()).join();
      settle();

      assertThat(read(pest, post)).isEmpty();
      assertThat(nao.people().requests().join()).isEmpty();
      assertThat(nao.posts().comments(open).join()).isEmpty();
      assertThat(names(nao.people().blocked())).containsExactly("Pest");
      nao.people().unblock(pest.id()).join();
      assertThat(read(pest, post)).isPresent();
    }
  }

  @Test
  void aRequestIsNoFriendshipUntilItIsAccepted() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      sim.anyNode()
          .sets("sns/notices/1", byte[].class)
          .add(nao.id() + "/friends/" + nao.id(), new byte[] {-1})
          .join();
      tomo.people().befriend(nao.id()).join();
      assertThat(names(nao.people().requests())).containsExactly("Tomo");
      assertThat(names(tomo.people().asked())).containsExactly("Founder");
      assertThat(read(tomo, post(nao, Audience.friends(), "a"))).isEmpty();
      assertThat(read(nao, post(tomo, Audience.friends(), "b"))).isEmpty();

      nao.people().unfriend(tomo.id()).join();
      assertThat(nao.people().requests().join()).isEmpty();
      tomo.people().befriend(nao.id()).join();
      assertThat(names(nao.people().requests())).containsExactly("Tomo");
      nao.people().befriend(tomo.id()).join();
      settle();
      assertThat(names(tomo.people().friends())).containsExactly("Founder");
      assertThat(texts(tomo.posts().timeline(10))).containsExactly("b", "a");
    }
  }
}
