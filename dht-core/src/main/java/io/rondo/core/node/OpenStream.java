package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.ByteStream;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.overlay.Pipe;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A stream, as the user's threads see it. */
final class OpenStream implements ByteStream {
  private final Calls calls;
  private final Pipe pipe;
  private final InputStream input = new Input();
  private final OutputStream output = new Output();
  private CompletableFuture<Optional<byte[]>> lastRead = completedFuture(Optional.empty());

  OpenStream(Calls calls, Pipe pipe) {
    this.calls = calls;
    this.pipe = pipe;
  }

  @Override
  public NodeId remote() {
    return pipe.remote();
  }

  @Override
  public boolean isRelayed() {
    return pipe.isRelayed();
  }

  @Override
  public synchronized CompletableFuture<Optional<byte[]>> read() {
    checkState(lastRead.isDone(), "the last read has not completed");
    if (lastRead.handle((bytes, failure) -> isAbandonment(failure)).getNow(false)) {
      reset("a read was abandoned");
    }
    lastRead = calls.run(pipe::read, bytes -> Optional.of(bytes).filter(any -> any.length > 0));
    return lastRead;
  }

  private static boolean isAbandonment(@Nullable Throwable failure) {
    return failure != null && !(Futures.cause(failure) instanceof RondoException);
  }

  @Override
  public CompletableFuture<Void> write(byte[] bytes) {
    return send(bytes.clone());
  }

  private CompletableFuture<Void> send(byte[] unshared) {
    return calls.perform(() -> pipe.write(unshared));
  }

  @Override
  public CompletableFuture<Void> finish() {
    return calls.perform(() -> calls.lingerFor(pipe.finish()));
  }

  @Override
  public void reset(String reason) {
    requireNonNull(reason, "reason");
    calls.post(() -> pipe.reset(reason));
  }

  @Override
  public InputStream input() {
    return input;
  }

  @Override
  public OutputStream output() {
    return output;
  }

  @Override
  public void close() {
    calls.post(
        () -> {
          calls.lingerFor(pipe.finish());
          pipe.stopReading();
        });
  }

  @Override
  public String toString() {
    return "ByteStream[" + remote().abbreviated() + "]";
  }

  @CanIgnoreReturnValue
  private <T> T await(CompletableFuture<T> step) throws IOException {
    try {
      return step.get();
    } catch (ExecutionException e) {
      throw new IOException(Futures.cause(requireNonNull(e.getCause())).getMessage(), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      reset("a thread was interrupted");
      throw new InterruptedIOException("interrupted; the stream is reset");
    }
  }

  private final class Input extends InputStream {
    private ByteArrayInputStream arrived = new ByteArrayInputStream(new byte[0]);

    private InputStream filled() throws IOException {
      if (arrived.available() == 0) {
        await(OpenStream.this.read()).ifPresent(bytes -> arrived = new ByteArrayInputStream(bytes));
      }
      return arrived;
    }

    @Override
    public int read() throws IOException {
      return filled().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return length == 0 ? 0 : filled().read(into, offset, length);
    }

    @Override
    public int available() {
      return arrived.available();
    }

    @Override
    public void close() {
      calls.post(pipe::stopReading);
    }
  }

  /** It waits for the loop only once it is well ahead, so a failure shows on a later call. */
  private final class Output extends OutputStream {
    private static final int LEAD_BYTES = 256 << 10;
    private static final int COST_OF_A_WRITE = 128;

    private final Deque<CompletableFuture<Void>> marks = new ArrayDeque<>();
    private CompletableFuture<?> last = completedFuture(true);
    private long sinceMark;

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, bytes.length);
      for (int done = 0, size; done < length; done += size) {
        size = Math.min(length - done, LEAD_BYTES);
        if (last.isCompletedExceptionally()) {
          flush();
        }
        CompletableFuture<Void> sent =
            send(Arrays.copyOfRange(bytes, offset + done, offset + done + size));
        last = sent;
        sinceMark += size + COST_OF_A_WRITE;
        if (sinceMark >= LEAD_BYTES) {
          sinceMark = 0;
          marks.add(sent);
          if (marks.size() > 1) {
            await(marks.remove());
          }
        }
      }
    }

    @Override
    public void flush() throws IOException {
      await(last);
    }

    @Override
    public void close() throws IOException {
      flush();
      await(finish());
    }
  }
}
