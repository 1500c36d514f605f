package io.rondo.proxy.circuit;

import static com.google.common.base.Preconditions.checkArgument;

import io.netty.channel.Channel;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.http.Reactor;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A relay that sends a requester its lists, and what it has said last. */
final class Source {
  private static final int MAX_BYTES = 8 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Runnable onNews;
  private @Nullable Channel channel;
  private Set<NodeId> relays = Set.of();
  private Set<NodeId> gateways = Set.of();
  private Map<NodeId, String> offers = Map.of();
  private boolean heard;
  private boolean over;

  /** Creates a source that runs {@code onNews} after each letter, and when it breaks. */
  Source(Runnable onNews) {
    this.onNews = onNews;
  }

  void open(Node node, Reactor reactor, NodeId relay) {
    reactor.when(
        Door.open(node, reactor, relay, Role.LISTS),
        stream -> listen(reactor, StreamChannel.on(reactor, stream)),
        failure -> onBreak());
    reactor.after(
        PATIENCE,
        () -> {
          if (!heard) {
            onBreak();
          }
        });
  }

  private void listen(Reactor reactor, Channel opened) {
    channel = opened;
    if (over) {
      close();
      return;
    }
    opened.closeFuture().addListener(closed -> onBreak());
    reactor.when(
        Door.pass(opened),
        passed -> Letters.follow(opened, Letters.Lists.class, MAX_BYTES, this::read),
        refusal -> onBreak());
  }

  private void read(Letters.Lists lists) {
    Map<NodeId, String> words = new HashMap<>();
    for (Letters.Listed gateway : lists.offers()) {
      String word = gateway.offer();
      words.put(gateway.id(), word.isEmpty() ? offers.getOrDefault(gateway.id(), "") : word);
    }
    checkArgument(
        words.values().stream().mapToLong(String::length).sum() <= MAX_BYTES, "too many offers");
    offers = words;
    relays = new HashSet<>(lists.relays());
    gateways = new HashSet<>(lists.gateways());
    heard = true;
    onNews.run();
  }

  private void onBreak() {
    if (!over) {
      close();
      onNews.run();
    }
  }

  void close() {
    over = true;
    if (channel != null) {
      var unused = channel.close();
    }
  }

  boolean hasSpoken() {
    return heard;
  }

  boolean isOver() {
    return over;
  }

  Set<NodeId> relays() {
    return relays;
  }

  Set<NodeId> gateways() {
    return gateways;
  }

  /** Returns the signed offers, unchecked. */
  Map<NodeId, String> offers() {
    return offers;
  }
}
