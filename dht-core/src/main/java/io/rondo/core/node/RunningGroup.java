package io.rondo.core.node;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.Group;
import io.rondo.core.async.Futures;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Loop;
import io.rondo.core.token.Timing;
import io.rondo.core.token.TokenGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's part in one token group, assembled. It lives on the loop. */
final class RunningGroup {
  private record Waiter(int members, CompletableFuture<Group.View> view) {}

  final TokenGroup token;
  final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final Participant node;
  private final Loop loop;
  private final String name;
  private final GroupRing ring;
  private final GroupFeed<?> feed;
  private final GroupOutbox outbox;
  private final List<Waiter> waiters = new ArrayList<>();
  private Group.@Nullable View view;
  private @Nullable RondoException end;

  <M> RunningGroup(
      Participant node,
      OpenGroup<M> group,
      Predicate<NodeId> admitted,
      Group.Listener<M> listener,
      Duration targetRotation) {
    this.node = node;
    loop = node.loop;
    name = group.name();
    outbox = group.outbox;
    ring = new GroupRing(node, name, admitted);
    token = new TokenGroup(ring.transport, ring.ring, name, targetRotation, this::fail);
    feed = new GroupFeed<>(node, group, listener, token, this::onView, this::fail);
    group.coordination.attach(token);
  }

  /** Completes with the first view, or fails once the group has stopped again. */
  CompletableFuture<Group.View> join() {
    ring.join();
    return Futures.recover(
        awaitMembers(1, node.timeout),
        failure -> {
          RondoException cause = requireNonNullElse(ring.problem(), failure);
          quit(cause);
          return stopped.thenCompose(done -> failedFuture(cause));
        });
  }

  CompletableFuture<Group.View> awaitMembers(int members, Duration patience) {
    if (end != null) {
      return failedFuture(end);
    }
    if (view != null && view.members().size() >= members) {
      return completedFuture(view);
    }
    Waiter waiter = new Waiter(members, new CompletableFuture<>());
    waiters.add(waiter);
    Loop.Timer limit =
        loop.schedule(
            patience,
            () ->
                waiter.view.completeExceptionally(
                    new DeadlineExceededException(
                        "the group '%s' had no view of %d within %d ms"
                            .formatted(name, members, patience.toMillis()))));
    return waiter.view.whenComplete(
        (found, failure) -> {
          limit.cancel();
          waiters.remove(waiter);
        });
  }

  private void onView(Group.View next) {
    view = next;
    List.copyOf(waiters).stream()
        .filter(waiter -> next.members().size() >= waiter.members)
        .forEach(waiter -> waiter.view.complete(next));
  }

  CompletableFuture<Group.Figures> figures() {
    return awaitMembers(1, node.timeout).thenApply(present -> measure());
  }

  /** It is empty before the first view, and after the end. */
  Optional<Group.Summary> summary() {
    return view == null || end != null
        ? Optional.empty()
        : Optional.of(new Group.Summary(name, view, measure()));
  }

  private Group.Figures measure() {
    Timing timing = token.timing();
    return new Group.Figures(
        timing.rotation(),
        timing.target(),
        timing.holding(),
        timing.visits(),
        token.retransmissions(),
        timing.isHere());
  }

  /** Waits until the others have what was sent, and leaves. */
  CompletableFuture<Boolean> leave() {
    if (end != null) {
      return stopped;
    }
    RondoException closed = closed();
    Loop.Timer limit = loop.schedule(node.timeout, () -> quit(closed));
    loop.supervise(stopped.thenRun(limit::cancel));
    // Both steps complete in the middle of a delivery.
    loop.supervise(
        outbox
            .drain(closed)
            .thenComposeAsync(drained -> token.flush(), loop)
            .thenRunAsync(() -> quit(closed), loop));
    return stopped;
  }

  private void fail(RondoException cause) {
    if (end == null) {
      feed.tellFailure(cause);
      quit(cause);
    }
  }

  private void quit(RondoException cause) {
    if (end == null) {
      endCalls(cause);
      loop.supervise(ring.leave().whenComplete((told, failure) -> stop()));
    }
  }

  /** Stops at once, and tells nobody. */
  void stop() {
    if (end == null) {
      endCalls(closed());
    }
    ring.stop();
    stopped.complete(true);
  }

  private void endCalls(RondoException cause) {
    end = cause;
    token.stop();
    outbox.close(cause);
    List.copyOf(waiters).forEach(waiter -> waiter.view.completeExceptionally(cause));
  }

  private RondoException closed() {
    return new NodeClosedException("the group '" + name + "' is closed");
  }
}
