package io.rondo.examples.http;

import io.rondo.examples.cli.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One client's stream of server-sent events, written only as fast as its socket takes them. A
 * client that falls far behind skips to the newest, and is told of the gap.
 */
final class Feed {
  private static final int MAX_WAITING_BYTES = 4 << 20;
  private static final int WRITE_BYTES = 64 << 10;

  private record Step(Event event, boolean afterGap) {}

  private final RoutingContext context;
  private final HttpServerResponse response;
  private final Duration heartbeat;
  private final Deque<Step> waiting = new ArrayDeque<>();
  private long waitingBytes;

  /** The value that the stream is to begin with, until the watch has got that far. */
  private @Nullable Event first;

  private @Nullable Event current;
  private Iterator<byte[]> restOfCurrent = Collections.emptyIterator();
  private @Nullable String lastWords;
  private boolean started;
  private boolean writing;
  private long timer = -1;

  Feed(RoutingContext context, Duration heartbeat) {
    this.context = context;
    this.heartbeat = heartbeat;
    response = context.response();
  }

  void add(Event event, boolean afterGap) {
    boolean skipping = !waiting.isEmpty() && waitingBytes + event.weight() > MAX_WAITING_BYTES;
    if (skipping) {
      dropWaiting();
    }
    event.hold();
    waiting.add(new Step(event, afterGap || skipping));
    waitingBytes += event.weight();
    proceed();
  }

  /**
   * Takes over {@code present}, which was read after the first event was added. A watch that others
   * opened may lag behind a write that this client has seen acknowledged, so what it tells before
   * that value is passed over.
   */
  void beginAt(Event present) {
    first = present;
    proceed();
  }

  /** Says whether the watch has yet to tell the value that {@link #beginAt} was given. */
  boolean isSeeking() {
    return first != null;
  }

  void stopSeeking() {
    if (first != null) {
      first.letGo();
      first = null;
    }
  }

  /** Ends the stream after the events that are waiting, or fails the request if it has none. */
  void fail(RuntimeException cause) {
    if (started) {
      end(String.valueOf(cause.getMessage()));
    } else {
      close();
      context.fail(cause);
    }
  }

  /** Lets go of everything, once the response is over. */
  void close() {
    context.vertx().cancelTimer(timer);
    dropWaiting();
    dropCurrent();
    stopSeeking();
  }

  private void proceed() {
    while (first != null && !waiting.isEmpty()) {
      Step next = waiting.element();
      boolean reached = next.event().hasValueOf(first);
      if (reached || next.afterGap()) {
        if (reached && !next.event().isFound()) {
          take().event().letGo();
        }
        stopSeeking();
        start();
      } else {
        take().event().letGo();
      }
    }
    if (started && !writing) {
      write();
    }
  }

  /** The response begins only now, so its status says that no later write can be missed. */
  private void start() {
    started = true;
    response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream");
    response.putHeader("X-Accel-Buffering", "no").write(": ready\n\n");
    response.drainHandler(drained -> proceed());
    timer =
        context
            .vertx()
            .setPeriodic(
                heartbeat.toMillis(),
                tick -> {
                  if (current == null && takesMore()) {
                    response.write(":\n\n");
                  }
                });
    context.request().connection().shutdownHandler(leaving -> end("the node is stopping"));
  }

  private void end(String reason) {
    lastWords = reason;
    proceed();
  }

  /** Pauses within a large event, or a fast client would keep the loop from all the others. */
  private void write() {
    writing = true;
    while (takesMore() && (current != null || !waiting.isEmpty())) {
      if (current == null) {
        Step step = take();
        current = step.event();
        restOfCurrent = step.event().spell(step.afterGap());
      }
      Buffer part = Buffer.buffer();
      while (restOfCurrent.hasNext() && part.length() < WRITE_BYTES) {
        part.appendBytes(restOfCurrent.next());
      }
      if (!restOfCurrent.hasNext()) {
        dropCurrent();
      }
      response.write(part);
      if (current != null) {
        context.vertx().runOnContext(later -> write());
        return;
      }
    }
    writing = false;
    if (lastWords != null && takesMore()) {
      response.end("event: error\ndata: " + Json.of(Map.of("error", lastWords)) + "\n\n");
    }
  }

  private boolean takesMore() {
    return !response.ended() && !response.closed() && !response.writeQueueFull();
  }

  private Step take() {
    Step step = waiting.remove();
    waitingBytes -= step.event().weight();
    return step;
  }

  private void dropWaiting() {
    while (!waiting.isEmpty()) {
      take().event().letGo();
    }
  }

  private void dropCurrent() {
    if (current != null) {
      current.letGo();
      current = null;
      restOfCurrent = Collections.emptyIterator();
    }
  }
}
