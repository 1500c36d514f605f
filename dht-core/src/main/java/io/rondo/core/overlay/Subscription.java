package io.rondo.core.overlay;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Follows one topic from owner to owner. It asks for more only when its listener has taken the
 * last, and drops what a publisher sent again after a failover.
 */
final class Subscription {
  private static final int MAX_SERIES = 4096;

  private record Series(NodeId publisher, long series) {}

  private final Topics topics;
  private final Loop loop;
  private final String topic;
  private final long position;
  private final Topics.Listener listener;
  private final Backoff backoff = new Backoff(Duration.ofMillis(2), Duration.ofMillis(500));

  /** The last number of each series, the least recently heard first. */
  private final Map<Series, Long> heard = new LinkedHashMap<>(16, 0.75f, true);

  private long startNanos;
  private long log;
  private long next;
  private boolean gap;
  private boolean closed;

  Subscription(Topics topics, String topic, Topics.Listener listener) {
    this.topics = topics;
    this.loop = topics.loop;
    this.topic = topic;
    this.position = Owners.positionOf(topic);
    this.listener = listener;
  }

  /** Takes a place at the end of the owner's log. */
  void open(Retries<Runnable> retries) {
    retries.over(
        () -> topics.reach(position),
        link -> {
          startNanos = loop.nanoTime();
          link.call(
              Broker.FETCH,
              new Broker.Fetch(topic, 0, 0, 0),
              batch -> {
                log = batch.log();
                next = batch.first();
                if (retries.succeed(() -> closed = true)) {
                  fetch();
                }
              },
              failure -> {
                topics.ring.forget(position);
                retries.retry(failure, () -> open(retries));
              });
        });
  }

  private void fetch() {
    if (closed || topics.isStopped()) {
      return;
    }
    loop.supervise(
        Futures.recover(
            topics
                .reach(position)
                .thenCompose(
                    link ->
                        link.transport()
                            .request(
                                link.peer(),
                                Broker.FETCH,
                                new Broker.Fetch(topic, log, next, loop.nanoTime() - startNanos)))
                .thenCompose(this::onBatch)
                .thenApply(
                    told -> {
                      backoff.reset();
                      fetch();
                      return true;
                    }),
            failure -> {
              topics.ring.forget(position);
              loop.schedule(loop.jitter(backoff.next()), this::fetch);
              return completedFuture(false);
            }));
  }

  private CompletableFuture<Boolean> onBatch(Broker.Batch batch) {
    gap |= batch.log() != log || batch.first() != next;
    log = batch.log();
    next = batch.first() + batch.posts().size();
    List<Runnable> deliveries = new ArrayList<>();
    for (Post post : batch.posts()) {
      Series series = new Series(post.publisher(), post.series());
      Long last = heard.get(series);
      if (last == null || post.number() > last) {
        heard.put(series, post.number());
        boolean afterGap = gap || (last != null && post.number() != last + 1);
        gap = false;
        deliveries.add(() -> listener.onPost(post, afterGap));
      }
      if (heard.size() > MAX_SERIES) {
        heard.remove(heard.keySet().iterator().next());
      }
    }
    return deliveries.isEmpty() || closed
        ? completedFuture(true)
        : topics.offload.run(
            () -> {
              deliveries.forEach(Runnable::run);
              return true;
            });
  }
}
