package io.rondo.core.overlay;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.error.OverloadedException;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Offload;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Publish and subscribe, through the member that owns each topic's position on the main ring. */
public final class Topics {
  /** The largest message, in bytes once encoded. */
  public static final int MAX_MESSAGE_BYTES = 1 << 20;

  private static final long MAX_UNSENT_BYTES = 64 << 20;
  private static final int MAX_IDLE_PUBLISHERS = 1024;

  /** Takes the messages of one subscription, off the loop and one at a time. */
  public interface Listener {
    /** Takes one; {@code afterGap} says that some before it may have been missed. */
    void onPost(Post post, boolean afterGap);
  }

  final Loop loop;
  final Owners ring;
  final Offload offload;
  final Duration timeout;
  private final Links links;
  private final Broker broker;

  /** The least recently used come first. */
  private final Map<String, Publisher> publishers = new LinkedHashMap<>(16, 0.75f, true);

  private long unsentBytes;
  private boolean stopped;

  /** Creates the topics of a member or a client. */
  public Topics(Links links, Owners ring, Offload offload, Duration timeout) {
    this.links = links;
    this.loop = links.direct.loop();
    this.ring = ring;
    this.offload = offload;
    this.timeout = timeout;
    broker = new Broker(links, ring);
  }

  /** Completes once the topic's owner has the message. */
  public CompletableFuture<Boolean> publish(String topic, byte[] body) {
    if (unsentBytes >= MAX_UNSENT_BYTES) {
      return failedFuture(
          new OverloadedException("unsent messages have reached 64 MiB; wait for some to go"));
    }
    Iterator<Publisher> eldest = publishers.values().iterator();
    while (publishers.size() > MAX_IDLE_PUBLISHERS && eldest.next().isIdle()) {
      eldest.remove();
    }
    int cost = Post.costOf(body);
    unsentBytes += cost;
    return publishers
        .computeIfAbsent(topic, name -> new Publisher(this, name))
        .publish(body)
        .whenComplete((accepted, failure) -> unsentBytes -= cost);
  }

  /** Completes, with what ends the subscription, once the topic's owner has given it a place. */
  public CompletableFuture<Runnable> subscribe(String topic, Listener listener) {
    Retries<Runnable> retries = new Retries<>(loop, timeout, "a subscription to '" + topic + "'");
    new Subscription(this, topic, listener).open(retries);
    return retries.result;
  }

  CompletableFuture<Link> reach(long position) {
    return ring.reach(position, links);
  }

  boolean isStopped() {
    return stopped;
  }

  /** Ends every subscription. */
  public void stop() {
    stopped = true;
    broker.stop();
  }
}
