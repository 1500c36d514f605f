package io.rondo.sns.web;

import com.google.common.collect.Lists;
import io.rondo.sns.AccountId;
import io.rondo.sns.MessagePage;
import io.rondo.sns.Messages;
import io.rondo.sns.Person;
import io.rondo.sns.PostId;
import java.io.IOException;
import java.util.Map;

/** Private messages. */
final class MessagePages {
  private static final int PAGE = 50;

  private MessagePages() {}

  static void addTo(Site site) {
    site.page("messages", MessagePages::list);
    site.page("messages/:person", MessagePages::conversation);
    site.action("messages/:person", MessagePages::send);
    site.action("messages/:person/:message/delete", MessagePages::delete);
  }

  private static View list(Visit visit) throws IOException {
    var friends = visit.member().people().friends();
    var conversations = visit.member().messages().conversations();
    return new View(
        "messages", Map.of("conversations", conversations.join(), "friends", friends.join()));
  }

  private static View conversation(Visit visit) throws IOException {
    Messages messages = visit.member().messages();
    AccountId id = visit.person();
    Person other = Site.found(visit.member().people().get(id).join());
    MessagePage page =
        PostPages.next(visit)
            .map(next -> messages.with(id, PAGE, next))
            .orElseGet(() -> messages.with(id, PAGE))
            .join();
    // Marking is a change too, which brings the page back here.
    boolean unread =
        messages.conversations().join().stream()
            .anyMatch(each -> each.other().id().equals(id) && each.unread() > 0);
    if (unread && PostPages.next(visit).isEmpty() && !page.messages().isEmpty()) {
      messages.markRead(id, page.messages().get(0).id()).join();
    }
    return new View(
        "conversation",
        Map.of(
            "other", other,
            "messages", Lists.reverse(page.messages()),
            "older", page.next().map(next -> "messages/" + id + "?next=" + next)));
  }

  private static String send(Visit visit) throws IOException {
    visit.member().messages().send(visit.person(), visit.required("text")).join();
    return "messages/" + visit.person();
  }

  private static String delete(Visit visit) throws IOException {
    visit.member().messages().delete(visit.person(), PostId.parse(visit.text("message"))).join();
    return visit.back();
  }
}
