package io.rondo.sns;

import static io.rondo.sns.Town.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.rondo.core.identity.Identity;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.record.Notices;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessagesTest extends SimulatedTown {
  private static List<String> texts(CompletableFuture<MessagePage> page) {
    return page.join().messages().stream().map(Message::text).toList();
  }

  private static List<String> inbox(Member member) {
    return member.messages().conversations().join().stream()
        .map(it -> "%s: %s (%d)".formatted(it.other().name(), it.latest().text(), it.unread()))
        .toList();
  }

  @Test
  void aMessageWaitsForItsReaderAndIsReadOnADeviceThatCameLater() {
    try (Town town = town(Governance.OPERATOR)) {
      town.useClock(InstantSource.offset(InstantSource.system(), Duration.ofHours(1)));
      Member nao = town.add("Nao");
      Member away = town.founder();
      away.close();
      PostId slip = nao.messages().send(away.id(), "a slip").join().id();
      Message question = nao.messages().send(away.id(), "Tea?").join();
      assertThat(inbox(nao)).containsExactly("Founder: Tea? (0)");
      nao.close();

      town.useClock(InstantSource.system());
      Member laptop = town.reopen(away);
      Member phone = town.link(laptop);
      assertThat(inbox(phone)).containsExactly("Nao: Tea? (2)");
      phone.messages().markRead(nao.id(), question.id()).join();
      phone.messages().markRead(nao.id(), slip).join();
      assertThat(inbox(laptop)).containsExactly("Nao: Tea? (0)");

      Member sender = town.reopen(nao);
      settle();
      List<AccountId> news = new ArrayList<>();
      sender.messages().watch(news::add).join();
      settle();
      news.clear();
      laptop.messages().send(nao.id(), "Yes").join();
      settle();
      assertThat(news).containsOnly(laptop.id());
      assertRefused(Reason.NOT_ALLOWED, () -> phone.messages().delete(nao.id(), slip).join());
      sender.messages().delete(phone.id(), slip).join();
      assertThat(texts(phone.messages().with(nao.id(), 10))).containsExactly("Yes", "Tea?");
    }
  }

  @Test
  void aBurstKeepsItsOrderAcrossPages() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      List<String> sent = IntStream.range(0, 40).mapToObj(Integer::toString).toList();

      sent.stream()
          .map(text -> nao.messages().send(tomo.id(), text))
          .toList()
          .forEach(CompletableFuture::join);

      assertThat(inbox(tomo)).containsExactly("Founder: 39 (40)");
      MessagePage first = tomo.messages().with(nao.id(), 25).join();
      List<String> read = new ArrayList<>(Lists.transform(first.messages(), Message::text));
      read.addAll(texts(tomo.messages().with(nao.id(), 25, first.next().orElseThrow())));
      assertThat(Lists.reverse(read)).isEqualTo(sent);
    }
  }

  @Test
  void nothingIsShownFromTheBlockedTheExpelledOrAForgedNotice() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member blocked = town.add("Blocked");
      Member expelled = town.add("Expelled");
      Member silent = town.add("Silent");
      blocked.messages().send(nao.id(), "one").join();
      expelled.messages().send(nao.id(), "two").join();
      Notices notices = new Notices(sim.anyNode(), nao.id());
      for (AccountId named :
          List.of(silent.id(), nao.id(), new AccountId(Identity.generate().id()))) {
        notices.add("conversations/" + nao.id(), new PostId(named, 0)).join();
      }
      assertThat(inbox(nao)).containsExactly("Expelled: two (1)", "Blocked: one (1)");

      nao.people().block(blocked.id()).join();
      nao.club().expel(expelled.id()).join();
      settle();

      assertThat(inbox(nao)).isEmpty();
      assertThat(texts(nao.messages().with(blocked.id(), 10))).isEmpty();
      assertRefused(Reason.NOT_ALLOWED, () -> nao.messages().send(blocked.id(), "no").join());
      assertRefused(Reason.NOT_A_MEMBER, () -> expelled.messages().send(nao.id(), "no").join());
    }
  }
}
