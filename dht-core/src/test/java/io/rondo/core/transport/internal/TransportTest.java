package io.rondo.core.transport.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two transports, on a loop and a connection that the test turns by hand. */
class TransportTest {
  private static final Codec<byte[]> BYTES =
      new Codec<>() {
        @Override
        public void write(byte[] message, ByteBuf out) {
          out.writeBytes(message);
        }

        @Override
        public byte[] read(ByteBuf in) {
          return ByteBufUtil.getBytes(in);
        }
      };
  private static final Rpc<byte[], byte[]> BULK = Rpc.bulk("bulk", BYTES, BYTES);
  private static final Rpc<byte[], byte[]> CONTROL =
      Rpc.control("control", byte[].class, byte[].class);
  private static final byte[] SMALL = {1};

  private final ManualLoop loop = new ManualLoop();
  private final Buffers buffers = new Buffers();
  private final End caller = new End(1, 2);
  private final End server = new End(2, 1);
  private final List<Object> outcomes = new ArrayList<>();

  private static NodeId id(int number) {
    return NodeId.fromBytes(ByteBuffer.allocate(NodeId.BYTES).putInt(number).array());
  }

  private final class End implements Sockets {
    final Pipe pipe;
    final Transport transport;

    End(int self, int other) {
      pipe = new Pipe(id(other));
      transport = new Transport(new Peer(id(self), Address.OF_CLIENT, 0), loop, this);
    }

    @Override
    public void accept(Consumer<Socket> acceptor) {
      acceptor.accept(pipe);
    }

    @Override
    public CompletableFuture<Socket> connect(Address address) {
      throw new AssertionError("a client is never dialled");
    }

    @Override
    public CompletableFuture<List<Address>> resolve(Address name) {
      throw new AssertionError("no name is used");
    }

    @Override
    public ByteBufAllocator allocator() {
      return buffers;
    }
  }

  private static final class ManualLoop implements Loop {
    final Queue<Runnable> tasks = new ArrayDeque<>();
    final List<Runnable> timers = new ArrayList<>();
    final List<Throwable> bugs = new ArrayList<>();

    @Override
    public void execute(Runnable task) {
      tasks.add(task);
    }

    /** The only timers are the pools' tickers. */
    @Override
    public Timer schedule(Duration delay, Runnable task) {
      timers.add(task);
      return () -> timers.remove(task);
    }

    @Override
    public long nanoTime() {
      return 0;
    }

    @Override
    public long wallMillis() {
      return 0;
    }

    @Override
    public RandomGenerator random() {
      return new SplittableRandom(1);
    }

    @Override
    public void report(Throwable bug) {
      bugs.add(bug);
    }
  }

  @BeforeEach
  void connect() {
    caller.transport.start();
    server.transport.start();
    settle();
  }

  @AfterEach
  void everyBufferIsReleased() {
    caller.transport.close();
    server.transport.close();
    settle();
    assertThat(buffers.heldBytes()).isZero();
  }

  private void settle() {
    while (true) {
      if (!loop.tasks.isEmpty()) {
        loop.tasks.remove().run();
      } else if (!caller.pipe.written.isEmpty()) {
        server.pipe.receiver.onBytes(caller.pipe.written.remove());
      } else if (!server.pipe.written.isEmpty()) {
        caller.pipe.receiver.onBytes(server.pipe.written.remove());
      } else {
        return;
      }
    }
  }

  private void pass(int seconds) {
    for (int tick = 0; tick < seconds * 1000L / Pool.TICK_MILLIS; tick++) {
      loop.tasks.addAll(loop.timers);
      loop.timers.clear();
      settle();
    }
  }

  private void call(End from, Rpc<byte[], byte[]> rpc, byte[] request, Runnable afterwards) {
    from.transport.call(
        server.transport.self(),
        rpc,
        request,
        new Reply<>() {
          @Override
          public void succeed(byte[] answer) {
            outcomes.add(answer.length);
            afterwards.run();
          }

          @Override
          public void fail(RondoException failure) {
            outcomes.add(failure.getClass());
            afterwards.run();
          }
        });
    settle();
  }

  private void call(Rpc<byte[], byte[]> rpc, byte[] request) {
    call(caller, rpc, request, () -> {});
  }

  private void echo(Rpc<byte[], byte[]> rpc) {
    server.transport.handle(rpc, (from, request, reply) -> reply.succeed(request));
  }

  private static void bug() {
    throw new IndexOutOfBoundsException("a bug, though it looks like a short frame");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void handlerThatThrowsAfterAnsweringGivesOneOutcome(boolean toSelf) {
    server.transport.handle(
        BULK,
        (from, request, reply) -> {
          reply.succeed(request);
          bug();
        });
    call(toSelf ? server : caller, BULK, SMALL, () -> {});
    assertThat(outcomes).containsExactly(1);
    assertThat(loop.bugs).hasSize(1);
    pass(301);
    assertThat(server.pipe.closed).as("no request is left in hand, so it goes idle").isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void handlerThatAnswersAfterThrowingGivesOneOutcome(boolean toSelf) {
    server.transport.handle(
        BULK,
        (from, request, reply) -> {
          loop.execute(() -> reply.succeed(request));
          bug();
        });
    call(toSelf ? server : caller, BULK, SMALL, () -> {});
    assertThat(outcomes).containsExactly(UnavailableException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void callerThatThrowsGetsOneOutcomeAndKeepsTheConnection(boolean toSelf) {
    echo(BULK);
    call(toSelf ? server : caller, BULK, SMALL, TransportTest::bug);
    call(BULK, new byte[0]);
    assertThat(outcomes).containsExactly(1, 0);
    assertThat(loop.bugs).hasSize(1);
  }

  @Test
  void callersThatThrowAllLearnOfATimeoutOrABreak() {
    server.transport.handle(BULK, (from, request, reply) -> {});
    call(caller, BULK, SMALL, TransportTest::bug);
    call(caller, BULK, SMALL, TransportTest::bug);
    pass(31);
    call(caller, BULK, SMALL, TransportTest::bug);
    call(caller, BULK, SMALL, TransportTest::bug);
    caller.pipe.receiver.onClosed();
    assertThat(outcomes)
        .containsExactly(
            DeadlineExceededException.class,
            DeadlineExceededException.class,
            UnreachableException.class,
            UnreachableException.class);
  }

  record Note(String text, List<String> lines, @Nullable String remark) {}

  @Test
  void messageThatLacksAFieldIsUnreadable() {
    Cbor<Note> notes = new Cbor<>(Note.class);
    Note whole = new Note("text", List.of("line"), null);
    assertThat(notes.fromBytes(notes.toBytes(whole))).isEqualTo(whole);
    for (Note holed :
        List.of(new Note(null, List.of(), ""), new Note("", Arrays.asList("", null), ""))) {
      assertThatThrownBy(() -> notes.fromBytes(notes.toBytes(holed)))
          .isInstanceOf(UncheckedIOException.class);
    }
  }

  @Test
  void unreadableAnswerFailsItsCall() {
    server.transport.handle(
        Rpc.bulk(CONTROL.name(), BYTES, BYTES),
        (from, request, reply) -> reply.succeed(new byte[0]));
    call(CONTROL, SMALL);
    assertThat(outcomes).containsExactly(UnreachableException.class);
    assertThat(caller.pipe.closed).isTrue();
  }

  @Test
  void fullBulkLaneRefusesLongMessagesAndLetsControlPass() {
    echo(BULK);
    echo(CONTROL);
    caller.pipe.window = 0;
    byte[] large = new byte[1 << 20];
    for (int i = 0; i < 65; i++) {
      call(BULK, large);
    }
    call(CONTROL, large);
    call(CONTROL, SMALL);
    assertThat(outcomes).containsExactly(OverloadedException.class, OverloadedException.class);
    assertThat(buffers.heldBytes()).isLessThan(Outbox.MAX_BULK_BYTES + (2 << 20));

    caller.pipe.window = 1;
    caller.pipe.receiver.onWritable();
    settle();
    assertThat(outcomes).hasSize(3).endsWith(1);
  }

  @Test
  void helloOfAnotherVersionEndsTheConnectionWhateverItsLength() {
    End newer = new End(3, 2);
    newer.transport.start();
    newer.pipe.written.remove().release();
    newer.pipe.receiver.onBytes(buffers.buffer().writeInt(3).writeByte(Frames.HELLO).writeShort(2));
    assertThat(newer.pipe.closed).isTrue();
  }

  @Test
  void fullControlLaneRefuses() {
    caller.pipe.window = 0;
    for (int i = 0; i < 257; i++) {
      call(CONTROL, new byte[64 << 10]);
    }
    assertThat(outcomes).containsExactly(OverloadedException.class);
  }

  @Test
  void answersThatAreNeverReadAreBoundedAndThenDropped() {
    server.transport.handle(BULK, (from, request, reply) -> reply.succeed(new byte[1 << 20]));
    server.pipe.window = 0;
    for (int i = 0; i < 100; i++) {
      call(BULK, SMALL);
    }
    assertThat(buffers.heldBytes()).isLessThan(Outbox.MAX_BULK_BYTES + (2 << 20));
    pass(29);
    assertThat(server.pipe.closed).isFalse();
    pass(2);
    assertThat(server.pipe.closed).isTrue();
    assertThat(buffers.heldBytes()).isZero();
  }
}
