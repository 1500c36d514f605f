package io.rondo.core.datagram;

import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.Secret;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A node's own thread, clock and random source, for code that handles each packet and cannot afford
 * a change of thread. What runs here must be quick, and must never block. It is the same in the
 * simulator, so such code needs no other version for tests.
 */
public interface Reactor extends Executor {

  /** Runs {@code task} on the node's thread, unless the node has ended. Any thread may call it. */
  @Override
  void execute(Runnable task);

  /** Runs {@code task} on the node's thread, and completes off it. Any thread may call it. */
  <T> CompletableFuture<T> call(Supplier<T> task);

  /** Runs {@code task} on the node's thread after {@code delay}. Any thread may call it. */
  void schedule(Duration delay, Runnable task);

  /** Reads the monotonic clock. */
  long nanoTime();

  /** Draws a secret. Only in the simulator does it follow from a seed. */
  Secret newSecret();

  /**
   * Takes over a non-blocking Linux file descriptor that reads and writes whole packets, as a TAP
   * device's does.
   *
   * @param reader is given each packet, in a buffer that is used again once it returns
   * @throws UnavailableException without epoll, and in the simulator
   */
  Device attach(int descriptor, Consumer<ByteBuffer> reader);

  /** A file descriptor that the node's thread serves, and that only it may use. */
  interface Device {
    /** Writes one packet, or drops it if the device will not take it. */
    void write(ByteBuffer packet);

    /** Completes, on the node's thread, once the descriptor is closed or has failed. */
    CompletableFuture<Boolean> ended();

    /** Closes the descriptor. */
    void close();
  }
}
