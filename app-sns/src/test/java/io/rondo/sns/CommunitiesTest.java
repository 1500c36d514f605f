package io.rondo.sns;

import static io.rondo.sns.Town.assertRefused;
import static io.rondo.sns.Town.names;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static io.rondo.sns.Town.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.identity.NodeId;
import io.rondo.sns.Community.Access;
import io.rondo.sns.Community.Role;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Notices;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommunitiesTest extends SimulatedTown {
  static final String NAME = "Violin 部";
  static final Audience BOARD = Audience.community(NAME);

  /** Founds a community of these members, of whom the first administers it. */
  static void gather(Access access, Member administrator, Member... others) {
    administrator.communities().create(NAME, "Strings", access).join();
    for (Member other : others) {
      other.communities().join(NAME).join();
      administrator.communities().approve(NAME, other.id()).join();
    }
  }

  private static Community seenBy(Member member) {
    return member.communities().get(NAME).join().orElseThrow();
  }

  private static List<String> board(Member member) {
    return texts(member.communities().board(NAME, 20));
  }

  /** Says whether a member's own keys open a post, whatever the client would show. */
  private boolean holdsKeyOf(Town town, Member member, PostId post, Member administrator) {
    return new CommunityInsider(sim.anyNode(), town.folderOf(member))
        .holdsKeyOf(post, administrator.id(), NAME);
  }

  @Test
  void anOpenCommunityIsJoinedWithItsAdministratorOffAndARemovedMemberNeedsApproval() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.add("Nao");
      Member tomo = town.founder();
      gather(Access.OPEN, nao);
      post(nao, BOARD, "welcome");
      nao.close();

      Communities communities = tomo.communities();
      assertThat(communities.all().join()).extracting(Community::name).containsExactly(NAME);
      assertThat(communities.mine().join()).isEmpty();
      assertRefused(
          Reason.NOT_ALLOWED, () -> communities.create("ＶＩＯＬＩＮ　 部", "", Access.OPEN).join());
      assertRefused(Reason.NOT_ALLOWED, () -> post(tomo, BOARD, "not yet"));
      assertThat(communities.join("violin 部").join().role()).isEqualTo(Role.MEMBER);
      post(tomo, BOARD, "hello");
      assertThat(board(tomo)).containsExactly("hello", "welcome");
      assertRefused(Reason.NOT_ALLOWED, () -> communities.describe(NAME, "mine").join());

      Member administrator = town.reopen(nao);
      administrator.communities().remove(NAME, tomo.id()).join();
      assertThat(board(administrator)).containsExactly("welcome");
      assertThat(communities.join(NAME).join().role()).isEqualTo(Role.ASKED);
      administrator.communities().approve(NAME, tomo.id()).join();
      assertThat(names(communities.members(NAME))).containsExactly("Founder", "Nao");

      administrator.communities().dissolve(NAME).join();
      assertThat(communities.all().join()).isEmpty();
      assertThat(communities.create(NAME, "", Access.CLOSED).join().size()).isEqualTo(1);
    }
  }

  @Test
  void aClosedCommunityAdmitsByApprovalAndARemovedMemberReadsAndWritesNothingNew() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      Member aki = town.add("Aki");
      gather(Access.CLOSED, nao, aki);
      PostId early = post(aki, BOARD, "early");
      AtomicInteger news = new AtomicInteger();
      settle();
      nao.communities().watch(NAME, news::incrementAndGet).join();
      settle();
      news.set(0);

      assertThat(tomo.communities().join(NAME).join().role()).isEqualTo(Role.ASKED);
      settle();
      assertThat(news).hasPositiveValue();
      assertRefused(Reason.NOT_ALLOWED, () -> board(tomo));
      assertThat(holdsKeyOf(town, tomo, early, nao)).isFalse();
      nao.communities().remove(NAME, tomo.id()).join();
      assertThat(seenBy(tomo).role()).isEqualTo(Role.NONE);
      assertRefused(Reason.NOT_FOUND, () -> nao.communities().approve(NAME, tomo.id()).join());
      tomo.communities().join(NAME).join();
      assertThat(names(nao.communities().requests(NAME))).containsExactly("Tomo");
      nao.communities().approve(NAME, tomo.id()).join();
      assertThat(board(tomo)).containsExactly("early");
      assertThat(holdsKeyOf(town, tomo, early, nao)).isTrue();
      CommunityInsider removed = new CommunityInsider(sim.anyNode(), town.folderOf(tomo));
      ContentKey kept = removed.keys(nao.id(), NAME).orElseThrow().current();
      assertThat(read(aki, removed.post(BOARD, kept, "while a member"))).isPresent();
      tomo.posts().comment(early, "a comment").join();
      assertThat(aki.posts().comments(early).join()).hasSize(1);

      nao.communities().remove(NAME, tomo.id()).join();

      PostId late = post(aki, BOARD, "late");
      assertThat(removed.keyOf(late)).isNotEqualTo(kept.id());
      assertThat(holdsKeyOf(town, tomo, late, nao)).isFalse();
      assertThat(read(tomo, late)).isEmpty();
      assertThat(aki.posts().comments(early).join()).isEmpty();
      assertRefused(Reason.NOT_FOUND, () -> tomo.posts().comment(late, "no").join());
      assertRefused(Reason.NOT_ALLOWED, () -> post(tomo, BOARD, "no"));
      assertThat(read(aki, removed.post(BOARD, kept, "with the old key"))).isEmpty();
      assertThat(board(nao)).containsExactly("late", "early");
    }
  }

  @Test
  void theKeyIsReplacedWhenAMemberLeavesIsExpelledOrLosesADevice() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member leaver = town.add("Leaver");
      Member expelled = town.add("Expelled");
      Member laptop = town.add("Aki");
      Member phone = town.link(laptop);
      gather(Access.CLOSED, nao, leaver, expelled, laptop);
      Insider insider = new Insider(sim.anyNode(), town.folderOf(nao));
      NodeId lost = new Insider(sim.anyNode(), town.folderOf(phone)).device().id();
      Set<String> keys = new HashSet<>(Set.of(insider.keyOf(post(nao, BOARD, "first"))));

      for (Supplier<CompletableFuture<?>> change :
          List.<Supplier<CompletableFuture<?>>>of(
              () -> leaver.communities().leave(NAME),
              () -> nao.club().expel(expelled.id()),
              () -> laptop.account().removeDevice(lost))) {
        change.get().join();
        settle();
        assertThat(keys.add(insider.keyOf(post(nao, BOARD, "next")))).isTrue();
      }

      PostId last = post(nao, BOARD, "last");
      assertThat(List.of(leaver, expelled, phone)).noneMatch(it -> holdsKeyOf(town, it, last, nao));
      assertThat(board(laptop)).hasSize(5);
    }
  }

  @Test
  void withTheAdministratorAwayNewWritingsAreClosedToWhoeverHasGoneAndOpenToLaterMembers() {
    try (Town town = town(Governance.OPERATOR)) {
      Member away = town.add("Nao");
      Member writer = town.founder();
      Member leaver = town.add("Leaver");
      Member expelled = town.add("Expelled");
      Member laptop = town.add("Aki");
      Member phone = town.link(laptop);
      gather(Access.CLOSED, away, writer, leaver, expelled, laptop);
      NodeId lost = new Insider(sim.anyNode(), town.folderOf(phone)).device().id();
      settle();
      away.close();

      leaver.communities().leave(NAME).join();
      PostId first = post(writer, BOARD, "1");
      assertThat(holdsKeyOf(town, leaver, first, away)).isFalse();
      assertThat(holdsKeyOf(town, expelled, first, away)).isTrue();
      writer.club().expel(expelled.id()).join();
      assertThat(holdsKeyOf(town, expelled, post(writer, BOARD, "2"), away)).isFalse();
      laptop.account().removeDevice(lost).join();
      assertThat(holdsKeyOf(town, phone, post(writer, BOARD, "3"), away)).isFalse();
      laptop.posts().comment(first, "seen").join();
      laptop.communities().wiki(NAME).save("Rules", "Tune first.", List.of()).join();
      assertThat(board(laptop)).containsExactly("3", "2", "1");

      Member newcomer = town.add("Newcomer");
      newcomer.communities().join(NAME).join();
      town.reopen(away).communities().approve(NAME, newcomer.id()).join();
      assertThat(board(newcomer)).containsExactly("3", "2", "1");
      assertThat(newcomer.posts().comments(first).join()).hasSize(1);
      assertThat(newcomer.communities().wiki(NAME).page("Rules").join()).isPresent();
      assertThat(holdsKeyOf(town, leaver, first, away)).isFalse();
    }
  }

  @Test
  void decisionsMadeAtOnceOnTwoDevicesAllHold() {
    try (Town town = town(Governance.OPERATOR)) {
      Member laptop = town.founder();
      Member phone = town.link(laptop);
      Member[] others = Stream.of("A", "B", "C", "D").map(town::add).toArray(Member[]::new);
      gather(Access.CLOSED, laptop, others);

      List.of(
              laptop.communities().describe(NAME, "Quartets"),
              laptop.communities().remove(NAME, others[0].id()),
              laptop.communities().remove(NAME, others[1].id()),
              phone.communities().remove(NAME, others[2].id()))
          .forEach(CompletableFuture::join);
      settle();

      PostId post = post(others[3], BOARD, "after");
      assertThat(names(phone.communities().members(NAME))).containsExactly("D", "Founder");
      assertThat(others)
          .filteredOn(it -> holdsKeyOf(town, it, post, laptop))
          .extracting(Member::id)
          .containsExactly(others[3].id());
    }
  }

  @Test
  void aCommunityOutlivesItsFounderOnceItIsHandedOver() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.add("Nao");
      Member away = town.add("Tomo");
      Member aki = town.founder();
      gather(Access.CLOSED, nao, away, aki);
      post(aki, BOARD, "old");
      assertRefused(Reason.NOT_ALLOWED, () -> nao.account().leave().join());
      assertRefused(Reason.NOT_ALLOWED, () -> nao.communities().leave(NAME).join());
      away.close();

      nao.communities().handOver(NAME, away.id()).join();
      settle();
      assertThat(seenBy(aki).administrator().id()).isEqualTo(nao.id());
      Member tomo = town.reopen(away);
      settle();
      assertThat(seenBy(nao).role()).isEqualTo(Role.MEMBER);
      nao.account().leave().join();
      settle();

      Member newcomer = town.add("Newcomer");
      newcomer.communities().join(NAME).join();
      tomo.communities().approve(NAME, newcomer.id()).join();
      post(aki, BOARD, "new");
      assertThat(board(newcomer)).containsExactly("new", "old");
      assertThat(seenBy(newcomer).contested()).isFalse();
    }
  }

  @Test
  void aBackdatedClaimToTheNameIsShownAsContestedAndDrawsNoMember() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      gather(Access.CLOSED, nao, tomo);
      settle();
      town.useClock(InstantSource.offset(InstantSource.system(), Duration.ofDays(-1)));
      Member rival = town.add("Rival");
      Notices notices = new Notices(sim.anyNode(), nao.id());
      nao.close();
      notices.remove("community/violin 部", new PostId(nao.id(), 0)).join();
      gather(Access.OPEN, rival);

      PostId post = post(tomo, BOARD, "for members");

      assertThat(seenBy(tomo).administrator().id()).isEqualTo(nao.id());
      assertThat(seenBy(tomo).contested()).isTrue();
      assertThat(holdsKeyOf(town, tomo, post, nao)).isTrue();
      assertThat(read(rival, post)).isEmpty();
      Member back = town.reopen(nao);
      settle();
      assertThat(seenBy(town.add("Newcomer", back)).contested()).isTrue();
    }
  }
}
