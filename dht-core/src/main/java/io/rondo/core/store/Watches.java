package io.rondo.core.store;

import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The watches that one node has open. It lives on the loop. */
public final class Watches {

  /**
   * Takes the changes of one watch, on the loop. Both entries are live or null, and they differ.
   */
  public interface Listener {
    /** Takes one change; {@code afterGap} says that some before it may have been missed. */
    void onChange(@Nullable Entry before, @Nullable Entry after, boolean afterGap);
  }

  final Operations operations;
  final Map<Long, Watch> bySubscription = new HashMap<>();

  /** Creates the watches of a member or a client. */
  public Watches(Operations operations) {
    this.operations = operations;
    Transport transport = operations.transport;
    transport.handle(Subscribers.NEWS, (from, news, reply) -> reply.succeed(onNews(from, news)));
    transport.handle(
        Subscribers.COPIED,
        (from, news, reply) -> {
          Watch watch = bySubscription.get(news.viewId());
          if (watch != null) {
            watch.suspectGapBefore(news.entry());
          }
          reply.succeed(onNews(from, news));
        });
    transport.handle(
        Subscribers.ENDED,
        (from, id, reply) -> {
          Watch watch = bySubscription.get(id);
          if (watch != null) {
            watch.onLost(from);
          }
          reply.succeed(true);
        });
  }

  private Access.Answer onNews(Peer from, Access.Put news) {
    Watch watch = bySubscription.get(news.viewId());
    if (watch != null) {
      watch.onNews(from, news.entry());
    }
    return Access.Answer.of(watch != null ? Access.Verdict.AGREED : Access.Verdict.ABSENT);
  }

  /**
   * Watches one key or one set. It completes, with what ends the watch, once the present state is
   * told.
   */
  public CompletableFuture<Runnable> open(Selection selection, Listener listener) {
    return new Watch(this, selection, listener).open();
  }

  /** Watches one key of a checked kind. */
  public CompletableFuture<Runnable> open(Key key, Referee referee, Listener listener) {
    return new CheckedWatch(this, key, referee, listener).open();
  }
}
