package io.rondo.core.agreement;

import io.rondo.core.error.HandlerException;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A way to one group, which stays with it as its voters move, and never turns to another of the
 * same name. Any thread may use it.
 *
 * <p>A call goes straight to the leader, in a batch with others that are made at about the same
 * time. Calls that overlap take effect in any order. An array must not change during its call.
 */
public interface AgreementGroup {
  /** The most that a command, a query or a result may have. */
  int MAX_BYTES = 4 << 20;

  /** Returns the group's id. */
  GroupId id();

  /**
   * Has the state machine apply {@code command}, and returns its result once a majority has the
   * command on disk. It is sent again as leaders change, and applied at most once.
   *
   * <p>After an {@link OutcomeUnknownException} it may have been applied, or may yet be. After a
   * {@link HandlerException} the machine has refused it or its result was too large. After any
   * other failure it has not been applied and never will be.
   */
  CompletableFuture<byte[]> submit(byte[] command);

  /** As {@link #submit(byte[])}, with a timeout other than the node's. */
  CompletableFuture<byte[]> submit(byte[] command, Duration timeout);

  /** Has the leader answer from a state that includes every command finished before this call. */
  CompletableFuture<byte[]> query(byte[] query);

  /** As {@link #query(byte[])}, for a slow one: it travels alone, and so holds up no other. */
  CompletableFuture<byte[]> query(byte[] query, Duration timeout);

  /**
   * As {@link #query(byte[])}, and as fresh, but if this node has a replica then that one answers.
   * It asks the leader only what is committed, which takes one round trip. Use it for queries that
   * need nothing which a machine keeps at the leader alone.
   */
  CompletableFuture<byte[]> queryNearby(byte[] query);

  /** As {@link #queryNearby(byte[])}, for a slow one: it travels alone. */
  CompletableFuture<byte[]> queryNearby(byte[] query, Duration timeout);

  /** Asks the leader how the group stands. */
  CompletableFuture<GroupStatus> status();

  /**
   * Moves the voters to {@code members}, as {@link GroupSpec#on} describes, while the group serves.
   * If that takes longer than the node's timeout the call fails, but the move goes on.
   */
  CompletableFuture<Void> moveTo(List<Peer> members);

  /**
   * Deletes the group and frees its name. It needs no majority. A voter that cannot be reached
   * drops its copy when it is back.
   */
  CompletableFuture<Void> delete();
}
