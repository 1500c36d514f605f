package io.rondo.core.agreement;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;

/**
 * One replica's state. Its methods are called one at a time, off the node's event loop unless
 * {@link #isQuick} allows it, and may block, though not on a call to their own group.
 *
 * <p>From the same state and command, every replica must reach the same state and result. An {@link
 * IllegalArgumentException} from {@link #apply} refuses the command, and must leave the state as it
 * was. Any other exception, except from a query, stops this replica; the rest then replace it.
 */
public interface StateMachine {
  /** Applies a committed command, and returns its result. */
  byte[] apply(Command command);

  /** Answers a query and changes nothing. It runs at the leader, unless it was asked nearby. */
  byte[] query(byte[] query);

  /**
   * Starts a query. Override it to let commands go on during heavy work: take a view of the state,
   * or of any later one, and finish on {@link ReplicaContext#executor}.
   */
  default CompletableFuture<byte[]> startQuery(byte[] query) {
    return completedFuture(query(query));
  }

  /**
   * Says whether a command or query is sure to take only microseconds, and never to block. It may
   * then run on the event loop, which saves two changes of thread. So may this method itself.
   */
  default boolean isQuick(byte[] request) {
    return false;
  }

  /**
   * Captures the state as it is now. It is written on another thread, while commands go on. A
   * member without a data directory asks for one only when another replica needs it.
   */
  Snapshot snapshot();

  /** Replaces the whole state by what a snapshot wrote. */
  void restore(InputStream snapshot) throws IOException;

  /**
   * Tells that this replica now leads, and has applied all that earlier leaders committed. Another
   * may take over at any time; a command that counts on this leader should check its {@link
   * Command#term}.
   */
  default void onLeading(long term) {}

  /** Tells that this replica no longer leads. */
  default void onFollowing() {}

  /** Frees what the machine holds. Only {@link DurableStateMachine#destroy} may follow. */
  default void close() {}
}
