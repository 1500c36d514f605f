package io.rondo.examples.http;

import io.rondo.core.Change;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.error.OverloadedException;
import io.rondo.examples.cli.Json;
import io.rondo.examples.store.Printable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Streams a key's changes as server-sent events.
 *
 * <p>A client that reads slowly holds up its own listener, so the node's bounded queue for that
 * watch decides what it misses, and tells it so.
 */
final class WatchRoute {
  /** How far events may run ahead of a client's socket before its listener waits. */
  private static final int MAX_UNSENT_BYTES = 64 << 10;

  private static final int HEARTBEATS_IN_PATIENCE = 4;
  private static final int COPIES_IN_AN_EVENT = 4;

  private record Event(
      boolean found, @Nullable String value, @Nullable String base64, boolean afterGap) {
    static Event of(Change<byte[]> change) {
      Printable value = Printable.of(change.value().orElse(null));
      return new Event(change.value().isPresent(), value.text(), value.base64(), change.afterGap());
    }
  }

  private final Node node;
  private final Budget budget;
  private final Limits limits;
  private int count;

  WatchRoute(Node node, Budget budget, Limits limits) {
    this.node = node;
    this.budget = budget;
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
    Feed feed = new Feed(context);
    CompletableFuture<Registration> watch = target.bucket().watch(target.key(), feed::tell);
    count++;
    context.addEndHandler(
        ended -> {
          count--;
          feed.stop();
          var unused = watch.thenAccept(Registration::close);
        });
    Answers.when(watch, context, inPlace -> feed.start());
  }

  private final class Feed {
    private final RoutingContext context;
    private final HttpServerResponse response;
    private final Context loop;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final AtomicInteger unsent = new AtomicInteger();
    private long heartbeat = -1;

    Feed(RoutingContext context) {
      this.context = context;
      response = context.response();
      loop = context.vertx().getOrCreateContext();
    }

    /** The response begins only now, so its status says that no later write can be missed. */
    void start() {
      response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream");
      response.putHeader("X-Accel-Buffering", "no").write(": ready\n\n");
      long period = limits.patience().dividedBy(HEARTBEATS_IN_PATIENCE).toMillis();
      heartbeat = context.vertx().setPeriodic(period, timer -> response.write(":\n\n"));
      context.request().connection().shutdownHandler(leaving -> end("the node is stopping"));
      started.complete(true);
    }

    void stop() {
      context.vertx().cancelTimer(heartbeat);
      stopped.complete(true);
      started.complete(false);
    }

    /** Runs on one of the node's callback threads, which may block. */
    void tell(Change<byte[]> change) {
      if (!started.join() || stopped.isDone()) {
        return;
      }
      Buffer event;
      try {
        event = encode(change);
      } catch (OverloadedException e) {
        stopped.complete(true);
        loop.runOnContext(now -> end(String.valueOf(e.getMessage())));
        return;
      }
      int length = event.length();
      boolean behind = unsent.addAndGet(length) > MAX_UNSENT_BYTES;
      CompletableFuture<Boolean> gone = new CompletableFuture<>();
      loop.runOnContext(
          now ->
              write(event)
                  .onComplete(
                      written -> {
                        unsent.addAndGet(-length);
                        budget.giveBack(length);
                        gone.complete(true);
                      }));
      if (behind) {
        CompletableFuture.anyOf(gone, stopped).join();
      }
    }

    /**
     * Returns an event that the budget has room for. Every watcher of a key may be here at once,
     * each with several copies of the value, so the making of it takes room too.
     */
    private Buffer encode(Change<byte[]> change) {
      int scratch = COPIES_IN_AN_EVENT * change.value().map(value -> value.length).orElse(0);
      budget.take(scratch);
      Buffer event = Buffer.buffer("data: " + Json.of(Event.of(change)) + "\n\n");
      budget.giveBack(scratch);
      budget.take(event.length());
      return event;
    }

    private Future<?> write(Buffer event) {
      return isOpen() ? response.write(event) : Future.succeededFuture();
    }

    private void end(String reason) {
      if (isOpen()) {
        response.end("event: error\ndata: " + Json.of(Map.of("error", reason)) + "\n\n");
      }
    }

    private boolean isOpen() {
      return !response.ended() && !response.closed();
    }
  }
}
