package io.rondo.sns.post;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Event;
import io.rondo.sns.PostId;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.people.Persons;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.FeedReader;
import io.rondo.sns.record.Feeds;
import io.rondo.sns.record.Listeners;
import io.rondo.sns.record.Tasks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The blogs of this account and its friends, each followed so that the timeline is at hand. */
public final class Subscriptions implements Registration {
  private final AccountId self;
  private final Feeds feeds;

  private final Listeners<Event> events;
  private final Map<AccountId, Feeds.Subscription> followed = new HashMap<>();
  private final Supplier<CompletableFuture<Map<AccountId, Feeds.Subscription>>> update;
  private boolean closed;

  /** Makes one that follows nobody yet. */
  public Subscriptions(AccountId self, Feeds feeds, Persons persons, Listeners<Event> events) {
    this.self = self;
    this.feeds = feeds;

    this.events = events;
    update = Batches.shared(() -> persons.friends().thenApply(this::follow));
  }

  /** Follows the present friends, and completes when no later post of theirs can be missed. */
  public CompletableFuture<Void> update() {
    return update
        .get()
        .thenCompose(all -> Tasks.discard(Futures.map(all.values(), Feeds.Subscription::ready)));
  }

  private synchronized Map<AccountId, Feeds.Subscription> follow(List<Dossier> friends) {
    checkState(!closed, "this member is closed");
    Set<AccountId> wanted = friends.stream().map(Dossier::id).collect(toCollection(HashSet::new));
    wanted.add(self);
    for (AccountId former : Sets.difference(followed.keySet(), wanted).immutableCopy()) {
      requireNonNull(followed.remove(former)).close();
    }
    wanted.forEach(
        id -> followed.computeIfAbsent(id, it -> feeds.follow(it, Articles.BLOG, this::onChange)));
    return new HashMap<>(followed);
  }

  private void onChange(PostId post) {
    events.tell(new Event.PostChanged(post));
  }

  /** This account's own blog is read from the ring, so that it shows what was just published. */
  CompletableFuture<FeedReader> timeline(Optional<PostId> before) {
    return update
        .get()
        .thenCompose(
            all ->
                feeds.read(
                    Maps.asMap(all.keySet(), id -> Articles.BLOG),
                    Maps.filterKeys(all, id -> !id.equals(self)),
                    before));
  }

  @Override
  public void close() {
    List<Feeds.Subscription> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(followed.values());
    }
    open.forEach(Feeds.Subscription::close);
  }
}
