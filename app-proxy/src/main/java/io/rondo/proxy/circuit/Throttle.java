package io.rondo.proxy.circuit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Longs;
import io.rondo.core.ByteStream;
import io.rondo.proxy.http.Reactor;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One rate in each direction for many circuits, which take turns of a twentieth of a second.
 * Netty's traffic shaper reads the system's clock, and passes a batch whole however slow the rate.
 */
public final class Throttle {
  private static final long BURST_NANOS = Duration.ofMillis(250).toNanos();

  private final Reactor reactor;
  private final long bytesASecond;
  private final int sliceBytes;
  private final Direction inward;
  private final Direction outward;

  private final class Direction {
    private long freeAt = reactor.ticker().read();

    /** Completes, on the loop, with the next slice of {@code bytes} once its turn has come. */
    CompletableFuture<byte[]> take(ByteBuffer bytes) {
      byte[] slice = new byte[Math.min(sliceBytes, bytes.remaining())];
      bytes.get(slice);
      long now = reactor.ticker().read();
      freeAt = Math.max(freeAt, now - BURST_NANOS) + slice.length * 1_000_000_000L / bytesASecond;
      CompletableFuture<byte[]> turn = new CompletableFuture<>();
      reactor.after(Duration.ofNanos(Math.max(0, freeAt - now)), () -> turn.complete(slice));
      return turn;
    }
  }

  /** One stream's reads and writes. */
  final class Paced {
    private final ByteStream stream;
    private ByteBuffer unread = ByteBuffer.allocate(0);
    private CompletableFuture<Void> lastWrite = completedFuture(null);

    Paced(ByteStream stream) {
      this.stream = stream;
    }

    CompletableFuture<Optional<byte[]>> read() {
      if (unread.hasRemaining()) {
        CompletableFuture<byte[]> slice = inward.take(unread);
        unread = unread.hasRemaining() ? unread : ByteBuffer.allocate(0);
        return slice.thenApply(Optional::of);
      }
      return reactor
          .home(stream.read())
          .thenCompose(
              bytes -> {
                if (bytes.isEmpty()) {
                  return completedFuture(bytes);
                }
                unread = ByteBuffer.wrap(bytes.get());
                return read();
              });
    }

    /** While a read is handed on, the node takes as much again. */
    int heldBytes() {
      return 2 * unread.capacity();
    }

    CompletableFuture<Void> write(byte[] bytes) {
      lastWrite = lastWrite.thenCompose(earlier -> drain(ByteBuffer.wrap(bytes)));
      return lastWrite;
    }

    private CompletableFuture<Void> drain(ByteBuffer bytes) {
      return outward
          .take(bytes)
          .thenCompose(slice -> reactor.home(stream.write(slice)))
          .thenCompose(sent -> bytes.hasRemaining() ? drain(bytes) : completedFuture(null));
    }
  }

  /** Creates a limit that no circuit is under yet. */
  public Throttle(Reactor reactor, long bytesASecond) {
    this.reactor = reactor;
    this.bytesASecond = bytesASecond;
    sliceBytes = (int) Longs.constrainToRange(bytesASecond / 20, 512, 1 << 20);
    inward = new Direction();
    outward = new Direction();
  }

  /** Puts a circuit that has arrived under the limit. */
  public void add(Terminus.Arrival circuit) {
    ((StreamChannel) circuit.channel()).pace(Paced::new, 4 * sliceBytes);
  }
}
