package io.rondo.examples.http;

import io.rondo.core.Change;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.error.OverloadedException;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Streams a key's changes as server-sent events. All clients of a key share one watch of the store,
 * and so one copy of each value.
 */
final class WatchRoute {
  private static final int HEARTBEATS_IN_PATIENCE = 4;
  private static final Duration LONGEST_SEEK = Duration.ofSeconds(1);

  private record Name(String bucket, String key) {}

  private final Node node;
  private final Budget budget;
  private final Reads reads;
  private final Limits limits;
  private final Map<Name, SharedWatch> watches = new HashMap<>();
  private int count;

  WatchRoute(Node node, Budget budget, Reads reads, Limits limits) {
    this.node = node;
    this.budget = budget;
    this.reads = reads;
    this.limits = limits;
  }

  int count() {
    return count;
  }

  void open(RoutingContext context) {
    Target target = Target.of(context.request(), node);
    if (count >= limits.watches()) {
      throw new OverloadedException(
          "this node serves at most " + limits.watches() + " watches over HTTP");
    }
    SharedWatch watch =
        watches.computeIfAbsent(
            new Name(target.bucket().name(), target.key()),
            name -> new SharedWatch(name, target, context.vertx().getOrCreateContext()));
    Feed feed = new Feed(context, limits.patience().dividedBy(HEARTBEATS_IN_PATIENCE));
    count++;
    context.addEndHandler(
        ended -> {
          count--;
          watch.remove(feed);
          feed.close();
        });
    watch.add(feed);
    begin(feed, watch, context);
  }

  /** The store's watch may never tell what was read, if an expiry came close by. */
  private void begin(Feed feed, SharedWatch watch, RoutingContext context) {
    Handler<Long> again =
        timer -> {
          if (feed.isSeeking()) {
            feed.stopSeeking();
            watch.add(feed);
            begin(feed, watch, context);
          }
        };
    reads.when(
        watch::readPresent,
        context,
        present -> {
          feed.beginAt(new Event(present, budget));
          if (feed.isSeeking()) {
            context.vertx().setTimer(LONGEST_SEEK.toMillis(), again);
          }
        });
  }

  private final class SharedWatch {
    private final Name name;
    private final Target target;
    private final Context loop;
    private final Set<Feed> feeds = new LinkedHashSet<>();
    private Event latest = new Event(Optional.empty(), budget);
    private @Nullable CompletableFuture<Registration> registration;
    private boolean closed;

    /** Only the store's listener uses it: after a value that found no room, none may follow. */
    private boolean refused;

    SharedWatch(Name name, Target target, Context loop) {
      this.name = name;
      this.target = target;
      this.loop = loop;
    }

    void add(Feed feed) {
      feeds.add(feed);
      feed.add(latest, false);
    }

    void remove(Feed feed) {
      if (feeds.remove(feed) && feeds.isEmpty()) {
        close();
      }
    }

    /** The store's watch reads the value too, so it is opened in the first client's turn. */
    CompletableFuture<Optional<byte[]>> readPresent() {
      if (registration == null || registration.isCompletedExceptionally()) {
        registration = target.bucket().watch(target.key(), this::onChange);
      }
      return registration.thenCompose(inPlace -> target.bucket().get(target.key()));
    }

    /** Runs on one of the node's callback threads, and never makes the node's queue wait. */
    private void onChange(Change<byte[]> change) {
      if (refused) {
        return;
      }
      try {
        Event event = new Event(change.value(), budget);
        boolean afterGap = change.afterGap();
        loop.runOnContext(now -> tell(event, afterGap));
      } catch (OverloadedException e) {
        refused = true;
        loop.runOnContext(now -> fail(e));
      }
    }

    private void tell(Event event, boolean afterGap) {
      if (closed) {
        event.letGo();
        return;
      }
      latest.letGo();
      latest = event;
      event.hold(); // The last client may leave while it is told.
      for (Feed feed : List.copyOf(feeds)) {
        if (feeds.contains(feed)) {
          feed.add(event, afterGap);
        }
      }
      event.letGo();
    }

    private void fail(OverloadedException cause) {
      if (!closed) {
        List<Feed> left = List.copyOf(feeds);
        feeds.clear();
        close();
        left.forEach(feed -> feed.fail(cause));
      }
    }

    private void close() {
      closed = true;
      watches.remove(name);
      latest.letGo();
      if (registration != null) {
        var unused = registration.thenAccept(Registration::close);
      }
    }
  }
}
