package io.rondo.sns.message;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Conversation;
import io.rondo.sns.Message;
import io.rondo.sns.MessagePage;
import io.rondo.sns.Messages;
import io.rondo.sns.Person;
import io.rondo.sns.PostId;
import io.rondo.sns.Relation;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.Standing;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.member.Seals;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.FeedReader;
import io.rondo.sns.record.Limits;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Numbers;
import io.rondo.sns.record.Sealed;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * {@link Messages} on the ring. A message is a document of its sender, sealed to both ends, and a
 * conversation is two feeds. A notice tells the reader whose feeds to read.
 */
public final class RingMessages implements Messages {
  /** How many ids are looked at before it is worth reading a feed's older pages. */
  private static final int GLANCE = 32;

  record Letter(Sealed forSender, Sealed forRecipient) {}

  record Body(String text) {
    Body {
      text = Limits.text("a message", text, MAX_CHARS);
    }
  }

  private final Foundation foundation;
  private final AccountId me;
  private final Seals seals;
  private final ReadMarks marks;

  /** Sends to one person share a batch, so that their numbers keep the order of the calls. */
  private final Batches<AccountId, AtomicLong, Void> numbering = new Batches<>(this::number);

  /** Makes them for one member, and reads nothing yet. */
  public RingMessages(Foundation foundation) {
    this.foundation = foundation;
    me = foundation.me();
    seals = new Seals(foundation);
    marks = new ReadMarks(foundation, seals);
  }

  @Override
  public CompletableFuture<Message> send(AccountId to, String text) {
    checkArgument(!to.equals(me), "a message is for somebody else");
    checkArgument(!text.isBlank(), "a message needs a text");
    Body body = new Body(text);
    AtomicLong number = new AtomicLong();
    return numbering
        .submit(to, number)
        .thenCompose(numbered -> deliver(new PostId(me, number.get()), to, body));
  }

  private CompletableFuture<Void> number(AccountId to, List<AtomicLong> batch) {
    return foundation
        .persons()
        .requireMember()
        .thenCompose(ok -> foundation.persons().get(to))
        .thenAccept(found -> requireReachable(to, found))
        .thenCompose(ok -> read(to, true, Optional.empty()))
        .thenCompose(reader -> reader.next(1))
        .thenAccept(
            newest -> {
              long last = newest.isEmpty() ? 0 : newest.get(0).number();
              for (AtomicLong number : batch) {
                last = Numbers.after(last, foundation.feeds().nextNumber());
                number.set(last);
              }
            });
  }

  private static void requireReachable(AccountId to, Optional<Person> found) {
    Person person =
        found
            .filter(it -> it.standing() == Standing.MEMBER)
            .orElseThrow(() -> new SnsException(Reason.NOT_FOUND, to + " is not in the club"));
    if (person.relation() == Relation.BLOCKED) {
      throw new SnsException(Reason.NOT_ALLOWED, "unblock " + person.name() + " first");
    }
  }

  /** The feed comes last, as it is what makes the message count as sent. */
  private CompletableFuture<Message> deliver(PostId id, AccountId to, Body body) {
    String context = contextOf(id, to);
    return CompletableFuture.allOf(
            seals
                .seal(me, context, body)
                .thenCombine(seals.seal(to, context, body), Letter::new)
                .thenCompose(letter -> foundation.documents().put(documentOf(id, to), letter)),
            foundation.notices().add(partnersOf(to), new PostId(me, 0)),
            foundation.notices().add(partnersOf(me), new PostId(to, 0)))
        .thenCompose(stored -> foundation.feeds().add(feedTo(to), id.number()))
        .thenCompose(sent -> tellBoth(to))
        .thenApply(told -> new Message(id, body.text));
  }

  @Override
  public CompletableFuture<List<Conversation>> conversations() {
    CompletableFuture<List<PostId>> partners = foundation.notices().list(partnersOf(me));
    return marks
        .read()
        .thenCompose(
            read ->
                partners.thenCompose(
                    notices ->
                        Maybe.present(
                            Stream.concat(
                                    notices.stream().map(PostId::author), read.keySet().stream())
                                .distinct()
                                .toList(),
                            other ->
                                conversation(
                                    other, read.getOrDefault(other, new PostId(other, 0))))))
        .thenApply(
            all ->
                all.stream()
                    .sorted(comparing((Conversation it) -> it.latest().id()).reversed())
                    .toList());
  }

  private CompletableFuture<Optional<Conversation>> conversation(AccountId other, PostId mark) {
    return Maybe.ifPresent(
        heard(other),
        person ->
            since(mark)
                .thenCompose(
                    ids -> {
                      long unread =
                          ids.stream()
                              .filter(id -> id.author().equals(other) && id.compareTo(mark) > 0)
                              .count();
                      return firstOf(ids.subList(0, Math.min(GLANCE, ids.size())).iterator(), other)
                          .thenApply(
                              latest ->
                                  latest.map(it -> new Conversation(person, it, (int) unread)));
                    }));
  }

  /** Returns a conversation's newest ids, as far back as the mark if a page reaches it. */
  private CompletableFuture<List<PostId>> since(PostId mark) {
    return read(mark.author(), true, Optional.empty())
        .thenCompose(
            reader ->
                reader
                    .next(GLANCE)
                    .thenCompose(
                        ids ->
                            ids.size() < GLANCE || ids.get(GLANCE - 1).compareTo(mark) <= 0
                                ? completedFuture(ids)
                                : reader
                                    .next(MAX_PAGE - GLANCE)
                                    .thenApply(
                                        more ->
                                            Stream.concat(ids.stream(), more.stream()).toList())));
  }

  private CompletableFuture<Optional<Message>> firstOf(Iterator<PostId> ids, AccountId other) {
    return ids.hasNext()
        ? Maybe.orElse(open(ids.next(), other), () -> firstOf(ids, other))
        : Maybe.none();
  }

  @Override
  public CompletableFuture<MessagePage> with(AccountId other, int limit) {
    return page(other, limit, Optional.empty());
  }

  @Override
  public CompletableFuture<MessagePage> with(AccountId other, int limit, PostId next) {
    return page(other, limit, Optional.of(next));
  }

  private CompletableFuture<MessagePage> page(AccountId other, int limit, Optional<PostId> before) {
    checkArgument(
        limit >= 1 && limit <= MAX_PAGE, "a page has 1 to %s messages, got %s", MAX_PAGE, limit);
    return heard(other)
        .thenCompose(person -> read(other, person.isPresent(), before))
        .thenCompose(
            reader ->
                reader
                    .next(limit)
                    .thenCompose(
                        ids -> {
                          Optional<PostId> next =
                              reader.hasNext()
                                  ? Optional.of(ids.get(ids.size() - 1))
                                  : Optional.empty();
                          return Maybe.present(ids, id -> open(id, other))
                              .thenApply(messages -> new MessagePage(messages, next));
                        }));
  }

  /** The mark is one of the sender's own ids, so a message that crossed ours is still unread. */
  @Override
  public CompletableFuture<Void> markRead(AccountId other, PostId upTo) {
    return foundation
        .feeds()
        .read(Map.of(other, feedTo(me)), Optional.of(new PostId(other, upTo.number() + 1)))
        .thenCompose(reader -> reader.next(1))
        .thenCompose(last -> last.isEmpty() ? completedFuture(false) : marks.advance(last.get(0)))
        .thenCompose(moved -> moved ? tell(me, other) : Futures.done());
  }

  @Override
  public CompletableFuture<Void> delete(AccountId other, PostId message) {
    if (!message.author().equals(me)) {
      return failedFuture(
          new SnsException(Reason.NOT_ALLOWED, "only its sender deletes a message"));
    }
    return foundation
        .persons()
        .requireMember()
        .thenCompose(ok -> foundation.documents().remove(documentOf(message, other)))
        .thenCompose(removed -> foundation.feeds().drop(feedTo(other), message.number()))
        .thenCompose(dropped -> tellBoth(other))
        .thenCompose(told -> foundation.leftovers().eraseEarlier(documentOf(message, other)));
  }

  @Override
  public CompletableFuture<Registration> watch(Consumer<AccountId> listener) {
    return foundation.notices().watch(newsFor(me), notice -> listener.accept(notice.author()));
  }

  /** Returns the other end, if what they write is shown. */
  private CompletableFuture<Optional<Person>> heard(AccountId other) {
    return foundation
        .persons()
        .get(other)
        .thenApply(
            found ->
                found.filter(
                    it ->
                        it.standing() == Standing.MEMBER
                            && it.relation() != Relation.BLOCKED
                            && it.relation() != Relation.SELF));
  }

  private CompletableFuture<FeedReader> read(
      AccountId other, boolean both, Optional<PostId> before) {
    return foundation
        .feeds()
        .read(
            both ? Map.of(me, feedTo(other), other, feedTo(me)) : Map.of(me, feedTo(other)),
            before);
  }

  private CompletableFuture<Optional<Message>> open(PostId id, AccountId other) {
    boolean own = id.author().equals(me);
    AccountId to = own ? other : me;
    return Maybe.ifPresent(
            foundation.documents().newest(id.author(), documentOf(id, to), Letter.class),
            it -> seals.open(own ? it.forSender : it.forRecipient, contextOf(id, to), Body.class))
        .thenApply(found -> found.map(body -> new Message(id, body.text)));
  }

  private CompletableFuture<Void> tellBoth(AccountId other) {
    return CompletableFuture.allOf(tell(other, me), tell(me, other));
  }

  /** What is announced has happened, so a failure here must not have the caller do it again. */
  private CompletableFuture<Void> tell(AccountId whom, AccountId about) {
    return foundation
        .notices()
        .flash(newsFor(whom), new PostId(about, foundation.feeds().nextNumber()))
        .exceptionally(failure -> null);
  }

  private static String feedTo(AccountId recipient) {
    return "to/" + recipient;
  }

  private static String documentOf(PostId id, AccountId recipient) {
    return "message/" + recipient + "/" + Long.toHexString(id.number());
  }

  private static String contextOf(PostId id, AccountId recipient) {
    return id.author() + "/" + documentOf(id, recipient);
  }

  private static String partnersOf(AccountId account) {
    return "conversations/" + account;
  }

  private static String newsFor(AccountId account) {
    return "message-news/" + account;
  }
}
