package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import io.rondo.core.Group;
import io.rondo.core.coordination.Coordination;
import io.rondo.core.token.Channel.Delivery;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A token group, as the user's threads see it. */
final class OpenGroup<M> implements Group<M> {
  private static final Range<Duration> TARGETS =
      Range.closed(Duration.ofMillis(1), Duration.ofSeconds(1));
  private static final Duration LONGEST_PATIENCE = Duration.ofDays(36_500);

  final GroupOutbox outbox;
  final Audience<Runnable> audience;
  final RunningCoordination coordination;
  private final Participant node;
  private final Groups groups;
  private final String name;
  private final Class<M> type;
  private volatile boolean joined;

  /** Set on the loop, before any call that follows {@link #join} gets there. */
  private @Nullable RunningGroup running;

  OpenGroup(Participant node, Groups groups, String name, Class<M> type) {
    this.node = node;
    this.groups = groups;
    this.name = name;
    this.type = requireNonNull(type, "type");
    outbox = new GroupOutbox(node.host, node.timeout, name);
    audience = new Audience<>(node.calls, Runnable::run);
    coordination = new RunningCoordination(node);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public synchronized CompletableFuture<View> join(Listener<M> listener, Duration targetRotation) {
    requireNonNull(listener, "listener");
    checkArgument(
        TARGETS.contains(targetRotation),
        "a target rotation time is from 1 ms to 1 s, got %s",
        targetRotation);
    checkState(!joined, "this handle has joined the group '%s' before; get a new one", name);
    groups.claim(name);
    CompletableFuture<View> first =
        node.calls.run(
            () -> {
              RunningGroup started =
                  new RunningGroup(node, this, groups.admittedTo(name), listener, targetRotation);
              running = started;
              groups.add(name, started);
              return started.join();
            });
    joined = true;
    return first;
  }

  @Override
  public CompletableFuture<View> awaitMembers(int members, Duration patience) {
    checkArgument(
        members >= 1 && members <= MAX_MEMBERS,
        "a group has 1 to %s members, got %s",
        MAX_MEMBERS,
        members);
    checkArgument(!patience.isNegative(), "patience cannot be negative, got %s", patience);
    return call(group -> group.awaitMembers(members, Comparators.min(patience, LONGEST_PATIENCE)));
  }

  @Override
  public CompletableFuture<Void> send(M message) {
    return send(message, Delivery.AGREED);
  }

  @Override
  public CompletableFuture<Void> sendSafe(M message) {
    return send(message, Delivery.SAFE);
  }

  private CompletableFuture<Void> send(M message, Delivery delivery) {
    checkJoined();
    return node.calls.compose(
        () -> outbox.send(Payloads.encode(type, message, "message", MAX_MESSAGE_BYTES), delivery));
  }

  /** The array is the caller's own, so raw bytes need no copy. */
  M decode(byte[] bytes) {
    return type.equals(byte[].class) ? type.cast(bytes) : Payloads.decode(type, bytes, "it");
  }

  @Override
  public Coordination coordination() {
    return coordination;
  }

  @Override
  public CompletableFuture<Figures> figures() {
    return call(RunningGroup::figures);
  }

  /** Runs {@code work} on the loop. */
  <T> CompletableFuture<T> call(Function<RunningGroup, CompletableFuture<T>> work) {
    checkJoined();
    return node.calls.run(() -> work.apply(requireNonNull(running)));
  }

  private void checkJoined() {
    checkState(joined, "join the group '%s' first", name);
  }

  /** Keeps the listener from hearing any more. */
  void silence() {
    audience.until(() -> {}).close();
  }

  @Override
  public void close() {
    if (joined) {
      // It can only fail because the node has stopped, and the group with it.
      node.host.await(call(RunningGroup::leave).exceptionally(stopped -> true));
      silence();
    }
  }

  @Override
  public String toString() {
    return "Group[" + name + "]";
  }
}
