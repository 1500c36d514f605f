package io.rondo.core.node;

import io.rondo.core.identity.Identity;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Offload;
import io.rondo.core.store.Storage;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import io.rondo.core.transport.internal.Udp;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Everything that a node is handed: a real machine's threads and sockets, or the simulator's. */
public interface Host {

  /** Returns the node as others will know it. */
  Peer self();

  /** Returns the node's keys. */
  Identity identity();

  /** Returns the node's loop. */
  Loop loop();

  /** Returns the node's sockets, already listening if it is a member. */
  Sockets sockets();

  /** Returns the node's UDP socket, which is not bound until it is opened. */
  Udp udp();

  /** Returns what secures a relayed connection from end to end. */
  Securer securer();

  /** Returns where a member keeps its entries. */
  Storage storage();

  /**
   * Returns a storage task that copies the data directory, and gives its failure instead of
   * throwing.
   */
  default Supplier<Optional<UncheckedIOException>> backupTo(Path folder) {
    throw new IllegalStateException("only a node with a real data directory can be backed up");
  }

  /** Returns a future to give to the user. */
  <T> Promise<T> newPromise();

  /** Returns the way to run a user's code among the callbacks, and come back to the loop. */
  default Offload offload() {
    return new Offload() {
      @Override
      public <T> CompletableFuture<T> run(Supplier<T> work) {
        Promise<T> promise = newPromise();
        CompletableFuture<T> result =
            promise.whenCompleteAsync((value, failure) -> {}, loop()::post);
        promise.settle(work);
        return result;
      }
    };
  }

  /** Runs a user's task that is expected to block for long, apart from all callbacks. */
  void spawn(Runnable task);

  /** Learns of the node that runs here, once it is assembled. */
  default void adopt(RunningNode node) {}

  /** Waits for {@code future} on the user's thread. */
  void await(CompletableFuture<?> future);

  /** Frees everything, once the node has stopped. */
  void close();
}
