package io.rondo.core.overlay;

import io.rondo.core.runtime.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One node's messages to one topic. A single batch is on its way at a time, which keeps their order
 * through retries; whatever is published meanwhile makes up the next.
 */
final class Publisher {
  private static final int MAX_BATCH_BYTES = 256 << 10;

  /** A message gives up at most one part in this many of its timeout for the sake of its batch. */
  private static final int TIMEOUT_PARTS = 16;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Pending(byte[] body, long deadlineNanos, CompletableFuture<Boolean> accepted) {}

  private final Topics topics;
  private final Loop loop;
  private final String topic;
  private final long position;
  private final long series;
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private long next;
  private boolean sending;

  Publisher(Topics topics, String topic) {
    this.topics = topics;
    this.loop = topics.loop;
    this.topic = topic;
    position = Owners.positionOf(topic);
    series = loop.random().nextLong();
  }

  boolean isIdle() {
    return !sending;
  }

  CompletableFuture<Boolean> publish(byte[] body) {
    Pending pending =
        new Pending(body, loop.nanoTime() + topics.timeout.toNanos(), new CompletableFuture<>());
    waiting.add(pending);
    if (!sending) {
      sendNext();
    }
    return pending.accepted();
  }

  /** A batch has the deadline of its oldest message. */
  private void sendNext() {
    sending = !waiting.isEmpty();
    if (!sending) {
      return;
    }
    long deadlineNanos = waiting.element().deadlineNanos();
    long slackNanos = topics.timeout.toNanos() / TIMEOUT_PARTS;
    Duration left = Duration.ofNanos(Math.max(0, deadlineNanos - loop.nanoTime()));
    List<Pending> batch = new ArrayList<>();
    for (int size = 0;
        size < MAX_BATCH_BYTES
            && !waiting.isEmpty()
            && waiting.element().deadlineNanos() - deadlineNanos <= slackNanos; ) {
      size += Post.costOf(waiting.element().body());
      batch.add(waiting.remove());
    }
    Retries<Boolean> retries = new Retries<>(loop, left, "a message to '" + topic + "'");
    send(
        retries,
        new Broker.Publish(topic, series, next, batch.stream().map(Pending::body).toList()));
    next += batch.size();
    loop.supervise(
        retries.result.whenCompleteAsync(
            (accepted, failure) -> {
              for (Pending pending : batch) {
                if (failure == null) {
                  pending.accepted().complete(true);
                } else {
                  pending.accepted().completeExceptionally(failure);
                }
              }
              sendNext();
            },
            loop));
  }

  private void send(Retries<Boolean> retries, Broker.Publish batch) {
    retries.over(
        () -> topics.reach(position),
        link ->
            link.call(
                Broker.PUBLISH,
                batch,
                retries::succeed,
                failure -> {
                  topics.ring.forget(position);
                  retries.retry(failure, () -> send(retries, batch));
                }));
  }
}
