package io.rondo.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Follows one key or one set.
 *
 * <p>It subscribes at the replicas, reads the present state, and from then on tells a version once
 * a majority has reported it or a later one. Any acknowledged write before that version was stored
 * by one of that majority, which reported it first, so none is skipped and they come in order. When
 * the subscription breaks it starts over, and tells what has changed meanwhile as after a gap.
 */
class Watch {
  /** How long a version may lack a majority before the replicas are read instead. */
  private static final Duration CONFIRMATION = Duration.ofSeconds(2);

  /** A subscription with no replica to spare is renewed this often, in case one has come back. */
  private static final Duration RENEWAL = Duration.ofSeconds(30);

  private static final Comparator<Entry> VERSION_ORDER =
      (one, other) -> one.isNewerThan(other) ? 1 : other.isNewerThan(one) ? -1 : 0;

  /** What is known of one key. */
  private static final class Trail {
    @Nullable Entry latest;

    /** What the listener believes. */
    @Nullable Entry told;

    final TreeSet<Entry> unconfirmed = new TreeSet<>(VERSION_ORDER);
    final Map<NodeId, Entry> reports = new HashMap<>(4);
    long unconfirmedSinceNanos;

    /** Set if a gap has passed with nothing to show for it, for the next change to mention. */
    boolean gap;

    /** The latest version that was first heard of as a copy, until it is told. */
    @Nullable Entry copied;
  }

  private final Watches watches;
  private final Transport transport;
  private final Loop loop;
  private final Selection selection;
  private final Watches.Listener listener;
  private final Map<ByteBuffer, Trail> trails = new LinkedHashMap<>();
  private final Map<Peer, Transport.Watch> replicas = new LinkedHashMap<>();
  private final CompletableFuture<Runnable> opened = new CompletableFuture<>();
  private final Backoff backoff = new Backoff(Duration.ofMillis(10), Duration.ofSeconds(2));
  private final Alarm restarter;
  private final Alarm inspector;
  private long subscription;
  private int quorum;
  private @Nullable View followed;

  /**
   * Whether other replicas may have taken writes that ours never will, as they were overwritten.
   */
  private boolean forked;

  private boolean starting;
  private boolean closed;

  Watch(Watches watches, Selection selection, Watches.Listener listener) {
    this.watches = watches;
    this.transport = watches.operations.transport;
    this.loop = transport.loop();
    this.selection = selection;
    this.listener = listener;
    restarter = new Alarm(loop, this::start);
    inspector = new Alarm(loop, this::inspect);
  }

  CompletableFuture<Runnable> open() {
    start();
    return opened;
  }

  private void start() {
    if (starting || closed) {
      return;
    }
    starting = true;
    unsubscribe();
    subscription = loop.random().nextLong();
    watches.bySubscription.put(subscription, this);
    Set<ByteBuffer> seen = new HashSet<>();
    CompletableFuture<Boolean> started =
        watches
            .operations
            .adoptEnrolment(selection, subscription, this::onEnrolled)
            .thenCompose(enrolled -> read(selection, seen));
    var unused =
        started.whenComplete(
            (done, failure) ->
                onStarted(failure == null ? null : transport.asRoutine(failure), seen));
  }

  private void onEnrolled(Peer replica, long id, View view) {
    if (id != subscription || closed) {
      loop.supervise(transport.request(replica, Subscribers.CANCEL, id));
      return;
    }
    quorum = view.quorum();
    forked |=
        view.doubt() != null || (followed != null && !view.era().runsStraightFrom(followed.era()));
    followed = view;
    replicas.computeIfAbsent(
        replica, absent -> Subscribers.watch(transport, replica, () -> onLost(replica)));
  }

  /** Reads the present state, and adds its keys to {@code seen}. */
  CompletableFuture<Boolean> read(Selection rest, Set<ByteBuffer> seen) {
    return watches
        .operations
        .adoptScan(rest)
        .thenComposeAsync(
            slice -> {
              for (Entry entry : slice.entries()) {
                seen.add(entry.keyBytes());
                advance(trailOf(entry), entry, opened.isDone());
              }
              Selection more = rest.past(slice.reached());
              return more == null || closed ? completedFuture(true) : read(more, seen);
            },
            loop);
  }

  private void onStarted(@Nullable RondoException failure, Set<ByteBuffer> seen) {
    starting = false;
    if (failure instanceof NodeClosedException || (failure != null && !opened.isDone())) {
      close();
      opened.completeExceptionally(failure);
    } else if (failure != null || replicas.size() < quorum) {
      restarter.within(loop.jitter(backoff.next()));
    } else {
      backoff.reset();
      // What the read did not find was removed so long ago that its tombstone has gone.
      trails
          .entrySet()
          .removeIf(trail -> !seen.contains(trail.getKey()) && forget(trail.getValue()));
      List.copyOf(trails.values()).forEach(this::confirm);
      opened.complete(this::close);
    }
  }

  private boolean forget(Trail trail) {
    tell(trail, null, true);
    return trail.unconfirmed.isEmpty();
  }

  /**
   * A version that no replica has had from its writer may come from across a partition, where those
   * before it were overwritten unseen.
   */
  final void suspectGapBefore(Entry copy) {
    if (selection.includes(copy)) {
      Trail trail = trailOf(copy);
      boolean unheard =
          (trail.latest == null || copy.isNewerThan(trail.latest))
              && !trail.unconfirmed.contains(copy);
      if (unheard && (trail.copied == null || copy.isNewerThan(trail.copied))) {
        trail.copied = copy;
      }
    }
  }

  void onNews(Peer from, Entry entry) {
    if (!selection.includes(entry)) {
      return;
    }
    Trail trail = trailOf(entry);
    if (trail.latest == null || entry.isNewerThan(trail.latest)) {
      if (trail.unconfirmed.isEmpty()) {
        trail.unconfirmedSinceNanos = loop.nanoTime();
      }
      trail.unconfirmed.add(entry);
      trail.reports.merge(from.id(), entry, (one, other) -> other.isNewerThan(one) ? other : one);
      if (!starting) {
        confirm(trail);
      }
    }
  }

  private void confirm(Trail trail) {
    List<Entry> reports = trail.reports.values().stream().sorted(VERSION_ORDER.reversed()).toList();
    if (reports.size() >= quorum) {
      List.copyOf(trail.unconfirmed.headSet(reports.get(quorum - 1), true))
          .forEach(entry -> advance(trail, entry, false));
    }
    if (!trail.unconfirmed.isEmpty()) {
      inspector.within(CONFIRMATION);
    }
  }

  private void advance(Trail trail, Entry entry, boolean afterGap) {
    if (trail.latest != null && !entry.isNewerThan(trail.latest)) {
      return;
    }
    replace(trail, entry, afterGap);
  }

  /** Takes {@code entry} for the latest version of its key, with no majority behind it. */
  final void adopt(Entry entry) {
    replace(trailOf(entry), entry, opened.isDone() && (starting || replicas.size() < quorum));
  }

  final void startOverSoon() {
    restarter.within(CONFIRMATION);
  }

  private void replace(Trail trail, Entry entry, boolean afterGap) {
    trail.latest = entry;
    trail.unconfirmed.headSet(entry, true).clear();
    trail.unconfirmedSinceNanos = loop.nanoTime();
    if (trail.unconfirmed.isEmpty()) {
      trail.reports.clear();
    }
    long now = loop.wallMillis();
    if (trail.copied != null) {
      trail.gap = true;
      trail.copied = trail.copied.isNewerThan(entry) ? trail.copied : null;
    }
    tell(trail, entry.isLiveAt(now) ? entry : null, afterGap);
    if (trail.told == null || entry.expiresAt() != Entry.NEVER) {
      inspector.within(
          trail.told == null
              ? RENEWAL
              : Duration.ofMillis(Math.min(entry.expiresAt() - now, RENEWAL.toMillis())));
    }
  }

  /**
   * Writing the same value again is no change, but a gap is news even if it ends where it began.
   */
  private void tell(Trail trail, @Nullable Entry live, boolean afterGap) {
    Entry before = trail.told;
    trail.told = live;
    boolean same = before == null ? live == null : live != null && before.hasValueOf(live);
    if (!closed && (!same || (afterGap && live != null && live.expiresAt() == Entry.NEVER))) {
      boolean presentState = starting && !opened.isDone();
      listener.onChange(before, live, afterGap || trail.gap || (forked && !presentState));
      trail.gap = false;
      forked = followed != null && followed.doubt() != null;
    } else {
      trail.gap |= afterGap && live == null;
    }
  }

  /** Tells expiries, starts over if a version is stuck, and drops what is known of dead keys. */
  private void inspect() {
    long now = loop.wallMillis();
    long nextExpiry = Entry.NEVER;
    boolean stuck = false;
    for (Iterator<Trail> each = trails.values().iterator(); each.hasNext(); ) {
      Trail trail = each.next();
      if (!trail.unconfirmed.isEmpty()) {
        stuck |= loop.nanoTime() - trail.unconfirmedSinceNanos >= CONFIRMATION.toNanos();
        inspector.within(CONFIRMATION);
      } else if (trail.told != null && trail.told.isLiveAt(now)) {
        nextExpiry = Math.min(nextExpiry, trail.told.expiresAt());
      } else if (trail.told != null && (starting || restarter.isSet())) {
        inspector.within(CONFIRMATION); // Cut off, we cannot know that it was not renewed.
      } else if (trail.told != null) {
        tell(trail, null, false);
      } else if (trails.size() > 1
          && loop.nanoTime() - trail.unconfirmedSinceNanos >= RENEWAL.toNanos()) {
        each.remove();
      }
    }
    if (nextExpiry != Entry.NEVER) {
      // A pass costs as much as the set is large, so a large set is passed over less often.
      long wait = Math.max(nextExpiry - now, trails.size() / 50);
      inspector.within(Duration.ofMillis(Math.min(wait, RENEWAL.toMillis())));
    }
    if (stuck) {
      start();
    }
  }

  void onLost(Peer replica) {
    Transport.Watch link = replicas.remove(replica);
    if (link != null) {
      link.cancel();
    }
    restarter.within(replicas.size() < quorum ? Duration.ZERO : loop.jitter(RENEWAL));
  }

  private Trail trailOf(Entry entry) {
    return trails.computeIfAbsent(ByteBuffer.wrap(entry.key().bytes()), key -> new Trail());
  }

  private void unsubscribe() {
    watches.bySubscription.remove(subscription, this);
    long id = subscription;
    replicas.forEach(
        (replica, link) -> {
          link.cancel();
          loop.supervise(transport.request(replica, Subscribers.CANCEL, id));
        });
    replicas.clear();
    for (Trail trail : trails.values()) {
      trail.unconfirmed.clear();
      trail.reports.clear();
    }
  }

  private void close() {
    closed = true;
    restarter.stop();
    inspector.stop();
    unsubscribe();
  }
}
