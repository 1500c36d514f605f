package io.rondo.sns.member;

import com.google.common.collect.Lists;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Event;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Admission;
import io.rondo.sns.account.ReadingKeys;
import io.rondo.sns.account.Root;
import io.rondo.sns.account.Self;
import io.rondo.sns.audience.Examiner;
import io.rondo.sns.audience.Gifts;
import io.rondo.sns.audience.KeyFinder;
import io.rondo.sns.audience.OwnKeys;
import io.rondo.sns.people.Persons;
import io.rondo.sns.people.Requests;
import io.rondo.sns.post.Articles;
import io.rondo.sns.post.Blog;
import io.rondo.sns.post.Comments;
import io.rondo.sns.post.Envelopes;
import io.rondo.sns.post.Subscriptions;
import io.rondo.sns.record.Catalog;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Estate;
import io.rondo.sns.record.Feeds;
import io.rondo.sns.record.Keyrings;
import io.rondo.sns.record.Leftovers;
import io.rondo.sns.record.Listeners;
import io.rondo.sns.record.Notices;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import io.rondo.sns.record.Uploads;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** The parts of one running member, which every feature builds on. */
public final class Foundation implements Registration {
  private final Deque<Registration> open = new ArrayDeque<>();
  private final Listeners<Event> events = new Listeners<>();
  private final List<Supplier<CompletableFuture<?>>> farewells = new CopyOnWriteArrayList<>();
  private final Pen pen;
  private final Accounts accounts;
  private final Estate estate;
  private final Leftovers leftovers;
  private final ReadingKeys readingKeys;
  private final Self self;
  private final Admission admission;
  private final Notices notices;
  private final Feeds feeds;
  private final Keyrings keyrings;
  private final Requests requests;
  private final Persons persons;
  private final Blog blog;
  private final Upkeep upkeep;
  private boolean closed;

  Foundation(Pen pen, Accounts accounts, Root.Charter charter) {
    this.pen = pen;
    this.accounts = accounts;
    AccountId me = pen.account();
    Catalog catalog = new Catalog(pen);
    Documents documents = new Documents(pen, accounts, catalog);
    estate = new Estate(pen, catalog, documents, new Uploads(pen, accounts, catalog));
    leftovers = new Leftovers(pen, accounts, documents, estate.files());
    notices = new Notices(pen.node(), charter.founder());
    feeds = new Feeds(pen, documents);

    readingKeys = new ReadingKeys(pen, accounts, documents);
    keyrings = new Keyrings(me, documents, readingKeys::all);
    self = new Self(pen, accounts, documents, readingKeys);
    admission = new Admission(pen.node(), charter, accounts);
    requests = new Requests(me, notices);
    persons = new Persons(self, accounts, admission, requests);

    OwnKeys ownKeys = new OwnKeys(self, persons, keyrings);
    Gifts gifts = new Gifts(me, documents, keyrings, readingKeys, persons);
    KeyFinder finder =
        new KeyFinder(
            pen, keyrings, persons, gifts, id -> events.tell(new Event.PersonChanged(id)));
    Envelopes envelopes = new Envelopes(me, ownKeys, finder);
    Articles articles =
        new Articles(me, documents, feeds, estate.files(), leftovers, persons, envelopes);
    Subscriptions subscriptions = new Subscriptions(me, feeds, persons, events);
    blog =
        new Blog(
            feeds,
            new Comments(pen, documents, leftovers, notices, persons, envelopes, articles),
            subscriptions);
    upkeep = new Upkeep(this, ownKeys, gifts, subscriptions);

    open.addAll(
        List.of(
            admission,
            subscriptions,
            admission.watch(changed -> finder.forgetAttempts()),
            new Examiner(pen, accounts, admission, ownKeys, gifts),
            upkeep));
  }

  /** Returns the node. */
  public Node node() {
    return pen.node();
  }

  /** Returns this account's id. */
  public AccountId me() {
    return pen.account();
  }

  /** Returns the founder's id, which is the club's. */
  public AccountId founder() {
    return admission.charter().founder();
  }

  /** Returns the clock. */
  public InstantSource clock() {
    return pen.clock();
  }

  /** Returns what signs as this device, and verifies authors. */
  public Documents documents() {
    return estate.documents();
  }

  /** Returns the encrypted files. */
  public Uploads files() {
    return estate.files();
  }

  /** Returns what erases other devices' copies. */
  public Leftovers leftovers() {
    return leftovers;
  }

  /** Returns the keys that are sealed to readers. */
  public Keyrings keyrings() {
    return keyrings;
  }

  /** Returns the inboxes. */
  public Notices notices() {
    return notices;
  }

  /** Returns the indexes of writings. */
  public Feeds feeds() {
    return feeds;
  }

  /** Returns accounts' public records. */
  public Accounts accounts() {
    return accounts;
  }

  /** Returns what opens things that are sealed to this account. */
  public ReadingKeys readingKeys() {
    return readingKeys;
  }

  /** Returns accounts with their standing. */
  public Persons persons() {
    return persons;
  }

  /** Returns the posts. */
  public Blog blog() {
    return blog;
  }

  /** Returns the member's events, whose listeners must not block. */
  public Listeners<Event> events() {
    return events;
  }

  Pen pen() {
    return pen;
  }

  Estate estate() {
    return estate;
  }

  Self self() {
    return self;
  }

  Admission admission() {
    return admission;
  }

  Requests requests() {
    return requests;
  }

  Upkeep upkeep() {
    return upkeep;
  }

  /** Has {@code step} run before the account leaves. If it fails, the account stays. */
  public void onLeave(Supplier<CompletableFuture<?>> step) {
    farewells.add(step);
  }

  CompletableFuture<Void> prepareToLeave() {
    return Tasks.discard(Futures.map(farewells, 1, step -> Tasks.discard(step.get())));
  }

  /** Has something closed with the member, or now if that is closed already. */
  public void onClose(Registration part) {
    synchronized (this) {
      if (!closed) {
        open.addLast(part);
        return;
      }
    }
    part.close();
  }

  @Override
  public void close() {
    List<Registration> parts;
    synchronized (this) {
      closed = true;
      parts = List.copyOf(open);
      open.clear();
    }
    Lists.reverse(parts).forEach(Registration::close);
  }
}
