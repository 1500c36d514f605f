package io.rondo.core;

import io.rondo.core.coordination.Coordination;
import io.rondo.core.identity.NodeId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Members that see the same views and the same messages in the same order. Any thread may use it.
 *
 * <pre>{@code
 * Group<String> chat = node.group("chat", String.class);
 * chat.join((sender, text) -> System.out.println(text)).join();
 * chat.send("hello").join();
 * }</pre>
 *
 * <p>Members that pass through the same two views deliver the same messages between them. In a
 * partition each side goes on in a view of its own. Nothing is stored on disk.
 *
 * @param <M> the type of the messages
 */
public interface Group<M> extends AutoCloseable {
  /** The most members that a group has. */
  int MAX_MEMBERS = 64;

  /** The largest message, in bytes once encoded. */
  int MAX_MESSAGE_BYTES = 16 << 20;

  /** The largest {@linkplain Replica#snapshot snapshot}, in bytes. */
  int MAX_STATE_BYTES = 256 << 20;

  /** The time in which the token should go round, unless {@link #join} is given another. */
  Duration TARGET_ROTATION = Duration.ofMillis(100);

  /**
   * Who is in the group.
   *
   * @param epoch grows from each of a member's views to its next
   * @param members in the order in which the token visits them
   */
  record View(long epoch, List<NodeId> members) {}

  /**
   * What one member has measured.
   *
   * @param rotation how long the token last took to come back, less the time that it was parked
   * @param targetRotation how long it should take at most
   * @param holding how long this member last held it
   * @param visits how often it has come in this view
   * @param retransmissions how many packets this member has sent again in this view
   * @param hasToken whether the token is with this member now
   */
  record Figures(
      Duration rotation,
      Duration targetRotation,
      Duration holding,
      long visits,
      long retransmissions,
      boolean hasToken) {}

  /**
   * One member's part in a group, as {@link Node#groupsOf} tells it.
   *
   * @param name the group's
   * @param view the member's present view
   * @param figures what the member has measured
   */
  record Summary(String name, View view, Figures figures) {}

  /**
   * Hears a group, one call at a time. It may block; if it falls far behind, all senders wait.
   *
   * @param <M> the type of the messages
   */
  @FunctionalInterface
  interface Listener<M> {
    /** Takes the next message, this member's own included. */
    void onMessage(NodeId sender, M message);

    /** Takes a new view. */
    default void onView(View view) {}

    /**
     * Learns that the view is ending. The messages from here to the next view are known to reach
     * only {@code survivors}, who go there together.
     */
    default void onTransition(List<NodeId> survivors) {}

    /** Learns that the group has put this member out, and why. Nothing follows. */
    default void onFailure(RuntimeException cause) {}
  }

  /**
   * A listener whose state follows from the messages alone, and is handed to members that lack it.
   *
   * @param <M> the type of the messages
   */
  interface Replica<M> extends Listener<M> {
    /** Returns the state after every message so far. */
    byte[] snapshot();

    /** Replaces the state: on joining, and when this member's side of a partition gives way. */
    void restore(byte[] snapshot);
  }

  /** Returns the group's name. */
  String name();

  /**
   * Joins the group, or founds it, and completes with the first view. If that fails, the group is
   * closed.
   *
   * @throws IllegalStateException if this node is a client, or is in the group already
   */
  default CompletableFuture<View> join(Listener<M> listener) {
    return join(listener, TARGET_ROTATION);
  }

  /**
   * As {@link #join(Listener)}, with a target rotation time from 1 ms to 1 s. It should be well
   * above the sum of the delays round the ring. A view takes the target of its first member.
   */
  CompletableFuture<View> join(Listener<M> listener, Duration targetRotation);

  /** Completes with the present or the next view that has at least {@code members}. */
  CompletableFuture<View> awaitMembers(int members, Duration patience);

  /**
   * Multicasts with agreed delivery, and completes once the message has its place in the order. One
   * that misses its deadline may still be delivered.
   *
   * @throws IllegalStateException before {@link #join} is called
   */
  CompletableFuture<Void> send(M message);

  /**
   * As {@link #send}, but no member delivers the message before all have it: all of the view, or
   * after {@link Listener#onTransition} all survivors.
   */
  CompletableFuture<Void> sendSafe(M message);

  /**
   * Returns the group's mutexes, locks, leader, causal multicast and detection of termination.
   * Listeners and workers that are set up before {@link #join} miss nothing.
   */
  Coordination coordination();

  /** Returns what this member has measured of the token. */
  CompletableFuture<Figures> figures();

  /** Waits, within the node's timeout, until all have what this member sent, and leaves. */
  @Override
  void close();
}
