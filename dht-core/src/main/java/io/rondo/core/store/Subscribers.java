package io.rondo.core.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Replies;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * A replica's side of watches: it sends each version that it stores to whoever subscribed to it.
 */
final class Subscribers {
  static final Rpc<Subscribe, Boolean> SUBSCRIBE =
      Rpc.control("store/subscribe/1", Subscribe.class, Boolean.class);
  static final Rpc<Long, Boolean> CANCEL =
      Rpc.control("store/unsubscribe/1", Long.class, Boolean.class);
  static final Rpc<Long, Boolean> ENDED =
      Rpc.control("store/subscription-ended/1", Long.class, Boolean.class);

  /** The request has the subscription's id where a write has its view's. */
  static final Rpc<Access.Put, Access.Answer> NEWS =
      Rpc.bulk("store/news/1", Access.PUT.request(), Access.PUT.reply());

  /** As {@link #NEWS}, for a version that came from another replica and not from its writer. */
  static final Rpc<Access.Put, Access.Answer> COPIED =
      Rpc.bulk("store/copied/1", Access.PUT.request(), Access.PUT.reply());

  private static final int MAX_SUBSCRIPTIONS = 1 << 20;
  private static final Duration RESEND = Duration.ofSeconds(1);

  /** The selection is one key or one set. */
  record Subscribe(long id, long viewId, Selection selection) {}

  private record Name(NodeId subscriber, long id) {}

  private record Subscription(Peer subscriber, Subscribe terms, Transport.Watch link) {
    Name name() {
      return new Name(subscriber.id(), terms.id());
    }

    long block() {
      return Key.blockOf(terms.selection().span().upTo());
    }
  }

  private final Transport transport;
  private final Holdings holdings;
  private final Map<Name, Subscription> byName = new LinkedHashMap<>();
  private final NavigableMap<Long, Set<Name>> byBlock = new TreeMap<>();
  private final Alarm reviewer;

  /** The id of the view that this node was a member of at the last review. */
  private final SpanMap<OptionalLong> reviewed = new SpanMap<>(OptionalLong.empty());

  private boolean reviewDue = true;
  private boolean closed;

  Subscribers(Transport transport, Holdings holdings) {
    this.transport = transport;
    this.holdings = holdings;
    reviewer = new Alarm(transport.loop(), this::review);
    transport.handle(SUBSCRIBE, this::onSubscribe);
    transport.handle(CANCEL, (from, id, reply) -> reply.succeed(remove(new Name(from.id(), id))));
    holdings.onChange(
        () -> {
          reviewDue = true;
          if (!byName.isEmpty()) {
            reviewer.within(Duration.ZERO);
          }
        });
  }

  private void onSubscribe(Peer from, Subscribe terms, Reply<Boolean> reply) {
    if (byName.size() >= MAX_SUBSCRIPTIONS) {
      throw new OverloadedException(
          transport.self() + " is at its limit of " + MAX_SUBSCRIPTIONS + " watches");
    }
    review(); // Or a view that came and went since the last would pass unseen.
    Name name = new Name(from.id(), terms.id());
    remove(name);
    // One that is still catching up is as good: what it pulls is sent on too.
    boolean accepted = !closed && isInForce(terms);
    if (accepted) {
      Subscription subscription =
          new Subscription(from, terms, watch(transport, from, () -> remove(name)));
      byName.put(name, subscription);
      byBlock.computeIfAbsent(subscription.block(), block -> new LinkedHashSet<>(2)).add(name);
    }
    reply.succeed(accepted);
  }

  static Transport.Watch watch(Transport transport, Peer peer, Runnable onBreak) {
    return peer.id().equals(transport.self().id()) ? () -> {} : transport.watch(peer, onBreak);
  }

  private boolean isInForce(Subscribe terms) {
    return holdings.allMatch(
        terms.selection().span(),
        holding -> viewServed(holding).equals(OptionalLong.of(terms.viewId())));
  }

  private OptionalLong viewServed(Holding holding) {
    View view = holding.view();
    return view != null && view.includes(transport.self())
        ? OptionalLong.of(view.id())
        : OptionalLong.empty();
  }

  /** Takes a version that has just been made durable here. */
  void publish(Entry entry) {
    publish(entry, NEWS);
  }

  void publishCopy(Entry entry) {
    publish(entry, COPIED);
  }

  private void publish(Entry entry, Rpc<Access.Put, Access.Answer> kind) {
    if (byName.isEmpty()) {
      return;
    }
    for (Name name : List.copyOf(byBlock.getOrDefault(Key.blockOf(entry.position()), Set.of()))) {
      Subscription subscription = byName.get(name);
      if (subscription != null && subscription.terms().selection().includes(entry)) {
        send(subscription, entry, kind);
      }
    }
  }

  private void send(Subscription subscription, Entry entry, Rpc<Access.Put, Access.Answer> kind) {
    transport.call(
        subscription.subscriber(),
        kind,
        new Access.Put(subscription.terms().id(), entry),
        new Reply<>() {
          @Override
          public void succeed(Access.Answer answer) {
            if (answer.verdict() != Access.Verdict.AGREED) {
              remove(subscription.name());
            }
          }

          @Override
          public void fail(RondoException failure) {
            end(subscription);
          }
        });
  }

  /** Looks only where the view has changed, as most changes are votes or concern other ranges. */
  private void review() {
    if (!reviewDue) {
      return;
    }
    reviewDue = false;
    for (SpanMap.Piece<Holding> piece : holdings.pieces(Span.ALL)) {
      if (reviewed.update(piece.span(), before -> viewServed(piece.value()))) {
        review(piece.span());
      }
    }
  }

  private void review(Span span) {
    // A set is filed under its block, which may begin before the span or end after it.
    byBlock
        .subMap(Key.blockOf(span.first()), true, Key.blockOf(span.upTo()), true)
        .values()
        .stream()
        .flatMap(Set::stream)
        .map(name -> requireNonNull(byName.get(name)))
        .filter(subscription -> !isInForce(subscription.terms()))
        .toList()
        .forEach(this::end);
  }

  /** Ends every subscription, and takes no more. */
  void close() {
    closed = true;
    List.copyOf(byName.values()).forEach(this::end);
  }

  private void end(Subscription subscription) {
    if (remove(subscription.name())) {
      announceEnd(subscription);
    }
  }

  /** A broken connection tells the subscriber as much, so only a full one needs another try. */
  private void announceEnd(Subscription subscription) {
    // In this very turn, which may be the last of an overlay's transport.
    transport.call(
        subscription.subscriber(),
        ENDED,
        subscription.terms().id(),
        Replies.of(
            told -> {},
            failure -> {
              if (failure instanceof OverloadedException) {
                transport.loop().schedule(RESEND, () -> announceEnd(subscription));
              }
            }));
  }

  @CanIgnoreReturnValue
  private boolean remove(Name name) {
    Subscription subscription = byName.remove(name);
    if (subscription != null) {
      subscription.link().cancel();
      byBlock.computeIfPresent(
          subscription.block(),
          (block, names) -> names.remove(name) && names.isEmpty() ? null : names);
    }
    return subscription != null;
  }
}
