package io.rondo.sns;

import static io.rondo.sns.Town.assertRefused;
import static io.rondo.sns.Town.befriend;
import static io.rondo.sns.Town.names;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static io.rondo.sns.Town.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rondo.sns.SnsException.Reason;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class MembershipTest extends SimulatedTown {

  @Test
  void anInvitationWorksOnceWithItsSenderAwayAndNotWhenWithdrawnOrLate() {
    try (Town town = town(Governance.OPERATOR)) {
      Invitation withdrawn = town.founder().club().invite("").join();
      town.founder().club().withdrawInvitations().join();
      Invitation good = town.founder().club().invite("way in").join();
      Invitation late = town.founder().club().invite("", Duration.ofHours(1)).join();
      town.founder().close();

      String mailed = "\uFEFF" + good.reveal().replaceAll("(.{60})", "> $1\r\n") + "\n";
      assertThat(Invitation.parse(mailed).wayIn()).isEqualTo("way in");
      assertThatThrownBy(() -> Invitation.parse(mailed.substring(0, mailed.length() - 9)))
          .hasMessageContaining("cut short");
      Member tomo = town.join(Invitation.parse(mailed), "Tomo");

      assertThat(names(tomo.club().members())).containsExactly("Founder", "Tomo");
      assertRefused(Reason.SPENT_CODE, () -> town.join(good, "Second"));
      assertRefused(Reason.SPENT_CODE, () -> town.join(withdrawn, "Withdrawn"));
      assertRefused(Reason.NOT_ALLOWED, () -> tomo.club().invite("").join());
      town.useClock(InstantSource.offset(InstantSource.system(), Duration.ofHours(2)));
      assertRefused(Reason.SPENT_CODE, () -> town.join(late, "Late"));
      assertThat(names(town.reopen(town.founder()).club().members()))
          .containsExactly("Founder", "Tomo");
    }
  }

  @Test
  void anExpelledMembersPostsAreRefusedByTheirClientAndByReaders() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.add("Nao");
      Member rogue = town.add("Rogue");
      befriend(nao, rogue);
      Insider insider = new Insider(sim.anyNode(), town.folderOf(rogue));
      assertThat(read(nao, insider.post("while a member"))).isPresent();

      assertThat(town.founder().club().expel(rogue.id()).join()).isTrue();

      assertRefused(Reason.NOT_A_MEMBER, () -> post(rogue, Audience.everyone(), "no"));
      assertThat(read(nao, insider.post("past the client"))).isEmpty();
      assertThat(nao.posts().timeline(10).join().posts()).isEmpty();
      assertThat(read(rogue, post(nao, Audience.friends(), "after"))).isEmpty();
      assertThat(texts(rogue.posts().by(rogue.id(), 10)))
          .as("still theirs to export")
          .contains("while a member");
      rogue.close();
      assertThat(town.reopen(rogue).people().get(rogue.id()).join().orElseThrow().standing())
          .isEqualTo(Standing.EXPELLED);
    }
  }

  @Test
  void withoutAnOperatorMostOfTheTrustExpelsAndInventedAccountsAddNone() {
    try (Town town = town(Governance.ENDORSEMENTS)) {
      Member aki = town.add("Aki");
      Member rogue = town.add("Rogue");
      Member guest = town.add("Guest", rogue);
      Member puppet = town.add("Puppet", rogue);
      Member other = town.add("Other", rogue);
      Map<AccountId, Double> trust = aki.club().trust().join();
      assertThat(trust.get(aki.id()))
          .isCloseTo(0.425 * trust.get(town.founder().id()), within(1e-6));

      for (Member voter : List.of(rogue, guest, puppet, other)) {
        assertThat(voter.club().expel(aki.id()).join()).as("four heads of five").isFalse();
      }
      assertThat(aki.club().expel(rogue.id()).join()).isFalse();
      assertThat(town.founder().club().expel(rogue.id()).join()).isTrue();
      settle();

      assertThat(names(aki.club().members())).containsExactly("Aki", "Founder");
      assertRefused(Reason.NOT_A_MEMBER, () -> rogue.club().invite("").join());
      aki.club().endorse(guest.id()).join();
      assertThat(names(guest.club().members())).containsExactly("Aki", "Founder", "Guest");
      assertThat(names(guest.club().endorsersOf(guest.id()))).containsExactly("Aki");
    }
  }

  @Test
  void leavingErasesWhatWasWrittenAndKeepsThoseWhoWereInvited() {
    try (Town town = town(Governance.ENDORSEMENTS)) {
      Member nao = town.add("Nao");
      Member guest = town.add("Guest", nao);
      befriend(nao, guest);
      PostId post = post(nao, Audience.friends(), "goodbye");
      Insider insider = new Insider(sim.anyNode(), town.folderOf(guest));
      assertThat(insider.keyOf(post)).isNotEmpty();

      nao.account().leave().join();

      assertThat(names(guest.club().members())).containsExactly("Founder", "Guest");
      assertThat(guest.people().friends().join()).isEmpty();
      assertThatThrownBy(() -> insider.keyOf(post)).isInstanceOf(NoSuchElementException.class);
      assertRefused(Reason.NOT_A_MEMBER, () -> post(nao, Audience.everyone(), "back"));
    }
  }
}
