package io.rondo.sns.record;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An account's indexes of what it has written, by {@link PostId#number}. Adding to one and reading
 * its start cost the same however long it is.
 */
public final class Feeds {
  private static final int PAGE = 128;
  private static final int KEPT_IN_HEAD = 32;

  private enum Kind {
    ADD,
    TOUCH,
    DROP
  }

  private record Edit(Kind kind, long number) {}

  private final Pen pen;
  private final Documents documents;
  private final AtomicLong lastNumber = new AtomicLong();
  private final Batches<String, Edit, Void> edits = new Batches<>(this::apply);

  /** Opens them, to write as {@code pen}. */
  public Feeds(Pen pen, Documents documents) {
    this.pen = pen;
    this.documents = documents;
  }

  /** Returns a number above all that it has returned. Its low bits differ from device to device. */
  public long nextNumber() {
    long now = PostId.firstNumberAt(pen.clock().instant());
    long spread = pen.device().id().position() & 0x7ffff;
    return lastNumber.updateAndGet(last -> Math.max(last + 1, now + spread));
  }

  /** Adds a number to one of this account's feeds. */
  public CompletableFuture<Void> add(String feed, long number) {
    return edits.submit(feed, new Edit(Kind.ADD, number));
  }

  /** Tells those who watch that what a number stands for has changed. */
  public CompletableFuture<Void> touch(String feed, long number) {
    return edits.submit(feed, new Edit(Kind.TOUCH, number));
  }

  /** As {@link #touch}, and takes the number out unless it is in a page, where it stays. */
  public CompletableFuture<Void> drop(String feed, long number) {
    return edits.submit(feed, new Edit(Kind.DROP, number));
  }

  private CompletableFuture<Void> apply(String feed, List<Edit> batch) {
    return Tasks.discard(
        documents.revise(
            FeedHead.documentOf(feed),
            FeedHead.class,
            versions ->
                spill(feed, edited(FeedHead.merge(versions), batch)).thenApply(Optional::of)));
  }

  private FeedHead edited(FeedHead head, List<Edit> batch) {
    List<Long> recent = new ArrayList<>(head.recent());
    List<FeedHead.Touch> changes = new ArrayList<>(head.changes());
    for (Edit edit : batch) {
      if (edit.kind == Kind.ADD) {
        recent.add(edit.number);
      } else if (edit.kind == Kind.DROP) {
        recent.removeIf(number -> number == edit.number);
      }
      changes.add(new FeedHead.Touch(edit.number, nextNumber()));
    }
    int forgotten = Math.max(0, changes.size() - FeedHead.REMEMBERED_CHANGES);
    return new FeedHead(recent, head.pages(), changes.subList(forgotten, changes.size()));
  }

  private CompletableFuture<FeedHead> spill(String feed, FeedHead head) {
    List<Long> all = head.recent();
    int kept = all.size() - Math.max(0, all.size() - KEPT_IN_HEAD) / PAGE * PAGE;
    return Futures.map(
            Lists.partition(all.subList(kept, all.size()), PAGE),
            numbers -> {
              var span = new FeedHead.Span(nextNumber(), numbers.get(0), numbers.get(PAGE - 1));
              return documents
                  .put(span.documentIn(feed), new FeedHead.Page(numbers))
                  .thenApply(written -> span);
            })
        .thenApply(
            spans ->
                new FeedHead(
                    all.subList(0, kept),
                    Stream.concat(head.pages().stream(), spans.stream()).toList(),
                    head.changes()));
  }

  /** Starts reading one feed of each account, merged, from just before {@code before}. */
  public CompletableFuture<FeedReader> read(Map<AccountId, String> feeds, Optional<PostId> before) {
    return read(feeds, Map.of(), before);
  }

  /** As {@link #read(Map, Optional)}, with no round trip for the feeds that are followed. */
  public CompletableFuture<FeedReader> read(
      Map<AccountId, String> feeds,
      Map<AccountId, Subscription> followed,
      Optional<PostId> before) {
    // Or else a post dated next year would stay on top until then.
    long tomorrow = PostId.firstNumberAt(pen.clock().instant().plus(Duration.ofDays(1)));
    PostId start = before.orElseGet(() -> new PostId(pen.account(), tomorrow));
    return Futures.map(
            feeds.entrySet(),
            feed -> {
              Subscription local = followed.get(feed.getKey());
              String head = FeedHead.documentOf(feed.getValue());
              return (local != null
                      ? local.head.get()
                      : documents.read(feed.getKey(), head, FeedHead.class))
                  .thenApply(
                      versions ->
                          new FeedReader.Source(
                              feed.getKey(), feed.getValue(), FeedHead.merge(versions)));
            })
        .thenApply(sources -> new FeedReader(documents, sources, start));
  }

  /** Keeps a feed's start at hand, and tells of each later change; of a burst, the last 32. */
  public Subscription follow(AccountId account, String feed, Consumer<PostId> listener) {
    return new Subscription(
        documents.follow(
            account, FeedHead.documentOf(feed), FeedHead.class, new News(account, listener)));
  }

  /** A feed that is followed, from the first call of {@link #ready} or the first read. */
  public static final class Subscription implements Registration {
    private final Followed<FeedHead> head;

    private Subscription(Followed<FeedHead> head) {
      this.head = head;
    }

    /** Completes when no later change can be missed. */
    public CompletableFuture<Void> ready() {
      return Tasks.discard(head.get());
    }

    @Override
    public void close() {
      head.close();
    }
  }

  /** Turns a series of heads into the changes between them. */
  private static final class News implements Consumer<List<FeedHead>> {
    private final AccountId account;
    private final Consumer<PostId> listener;
    private @Nullable Set<FeedHead.Touch> known;

    News(AccountId account, Consumer<PostId> listener) {
      this.account = account;
      this.listener = listener;
    }

    @Override
    public void accept(List<FeedHead> versions) {
      Set<FeedHead.Touch> before = known;
      known = new LinkedHashSet<>(FeedHead.merge(versions).changes());
      if (before != null) {
        Sets.difference(known, before)
            .forEach(change -> listener.accept(new PostId(account, change.number())));
      }
    }
  }
}
