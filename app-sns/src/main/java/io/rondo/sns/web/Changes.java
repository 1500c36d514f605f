package io.rondo.sns.web;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells open pages, as server-sent events, that something has changed. An event is only a count of
 * the changes so far; a page that was made at another count fetches itself again.
 */
final class Changes {
  /** Changes come in bursts, and one event serves for all of a burst. */
  private static final long GATHER_MILLIS = 40;

  private final Vertx vertx;
  private final Set<HttpServerResponse> pages = ConcurrentHashMap.newKeySet();
  private final AtomicLong count = new AtomicLong();
  private final AtomicBoolean due = new AtomicBoolean();

  Changes(Vertx vertx) {
    this.vertx = vertx;
  }

  long count() {
    return count.get();
  }

  void follow(RoutingContext context) {
    HttpServerResponse page = context.response();
    page.setChunked(true).putHeader("Content-Type", "text/event-stream");
    page.closeHandler(closed -> pages.remove(page));
    pages.add(page);
    tell(page);
  }

  void announce() {
    count.incrementAndGet();
    if (!pages.isEmpty() && !due.getAndSet(true)) {
      vertx.setTimer(
          GATHER_MILLIS,
          timer -> {
            due.set(false);
            pages.forEach(this::tell);
          });
    }
  }

  private void tell(HttpServerResponse page) {
    if (!page.closed() && !page.writeQueueFull()) {
      page.write("data: " + count.get() + "\n\n");
    }
  }
}
