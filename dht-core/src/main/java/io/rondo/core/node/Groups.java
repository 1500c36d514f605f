package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Utf8;
import io.rondo.core.Admissions;
import io.rondo.core.Group;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The token groups that one node is in. */
final class Groups {
  private static final int MAX_OPEN = 256;

  /** The name of its overlay must have room for it. */
  private static final int MAX_NAME_BYTES = 200;

  private final Participant node;
  private final Admissions admissions;

  /** Any thread claims a name here, so that a second claim is refused on the spot. */
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();

  private final Map<String, RunningGroup> running = new LinkedHashMap<>();

  Groups(Participant node, Admissions admissions) {
    this.node = node;
    this.admissions = admissions;
  }

  /** Returns who may be in a group. */
  Predicate<NodeId> admittedTo(String name) {
    return admissions.ruleFor(name).map(GroupRule::members).orElse(id -> true);
  }

  <M> Group<M> open(String name, Class<M> type) {
    int length = Utf8.encodedLength(name);
    checkArgument(
        length >= 1 && length <= MAX_NAME_BYTES,
        "the name of a group has 1 to %s bytes, got %s",
        MAX_NAME_BYTES,
        length);
    return new OpenGroup<>(node, this, name, type);
  }

  void claim(String name) {
    checkState(node.member != null, "a client cannot be a member of a group");
    checkState(
        admittedTo(name).test(node.transport.self().id()),
        "the rule for the group '%s' does not admit this node",
        name);
    checkState(claimed.size() < MAX_OPEN, "a node can be in %s groups", MAX_OPEN);
    checkState(claimed.add(name), "this node is in the group '%s' already", name);
  }

  void add(String name, RunningGroup group) {
    running.put(name, group);
    node.loop.supervise(
        group.stopped.thenRun(
            () -> {
              running.remove(name);
              claimed.remove(name);
            }));
  }

  List<Group.Summary> summaries() {
    return running.values().stream().flatMap(group -> group.summary().stream()).toList();
  }

  /** Leaves every group, and completes once all have stopped. */
  CompletableFuture<?> leave() {
    return Futures.allOf(List.copyOf(running.values()).stream().map(RunningGroup::leave).toList());
  }

  void stop() {
    List.copyOf(running.values()).forEach(RunningGroup::stop);
  }
}
