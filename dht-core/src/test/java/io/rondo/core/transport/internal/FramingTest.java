package io.rondo.core.transport.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.NodeId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** An {@link Outbox} feeding an {@link Inbox}. */
class FramingTest {
  private static final int MAX_BODY = Frames.MAX_FRAME_BYTES - 1;

  private Buffers buffers;
  private Outbox outbox;
  private Inbox inbox;
  private Pipe pipe;
  private List<byte[]> received;

  @BeforeTry
  void connect() {
    buffers = new Buffers();
    received = new ArrayList<>();
    pipe = new Pipe(NodeId.fromBytes(new byte[NodeId.BYTES]));
    outbox = new Outbox(buffers, new Budget(Outbox.SHARED_BYTES));
    inbox =
        new Inbox(
            buffers,
            new Budget(Inbox.SHARED_BYTES),
            frame -> received.add(ByteBufUtil.getBytes(frame.skipBytes(1))),
            head -> fail("there was room"));
  }

  @AfterTry
  void everyBufferIsReleased() {
    outbox.discard();
    inbox.discard();
    assertThat(buffers.heldBytes()).isZero();
  }

  private void send(byte[] body, boolean bulk) {
    outbox.begin(Frames.REQUEST, bulk).writeBytes(body);
    outbox.end();
  }

  /** Delivers what is queued, cut at random places. */
  private void deliver(Random random) {
    outbox.drainTo(pipe);
    for (ByteBuf bytes = pipe.written.poll(); bytes != null; bytes = pipe.written.poll()) {
      while (bytes.isReadable()) {
        int size = Math.min(bytes.readableBytes(), 1 + random.nextInt(1 << random.nextInt(18)));
        inbox.add(buffers.buffer(size).writeBytes(bytes, size));
      }
      bytes.release();
    }
  }

  @Provide
  Arbitrary<List<Integer>> sizes() {
    return Arbitraries.oneOf(
            Arbitraries.integers().between(0, 300),
            Arbitraries.integers().between(0, 3 * MAX_BODY),
            Arbitraries.of(MAX_BODY - 1, MAX_BODY, MAX_BODY + 1, 2 * MAX_BODY - 1, 2 * MAX_BODY))
        .list()
        .ofMaxSize(10);
  }

  @Property(seed = "1", tries = 100)
  void messagesArriveWholeAndInTheOrderOfTheirLane(
      @ForAll("sizes") List<Integer> sizes, @ForAll long seed) {
    Random random = new Random(seed);
    List<byte[]> control = new ArrayList<>();
    List<byte[]> bulk = new ArrayList<>();
    for (int size : sizes) {
      byte[] body = new byte[size];
      random.nextBytes(body);
      boolean isBulk = random.nextBoolean();
      if (random.nextInt(4) == 0) {
        outbox.begin(Frames.REQUEST, isBulk).writeBytes(body);
        outbox.abandon();
      } else {
        send(body, isBulk);
        (isBulk || size > MAX_BODY ? bulk : control).add(body);
      }
    }
    deliver(random);
    control.addAll(bulk);
    assertThat(received.stream().map(ByteBuffer::wrap).toList())
        .isEqualTo(control.stream().map(ByteBuffer::wrap).toList());
    assertThat(inbox.isMidMessage()).isFalse();
  }

  @Property(seed = "2")
  void anyBytesAreFramesOrMalformedOrIncomplete(@ForAll byte[] noise, @ForAll byte length) {
    try {
      inbox.add(buffers.buffer().writeInt(length).writeBytes(noise));
      assertThat(!received.isEmpty() || inbox.isMidMessage()).isTrue();
    } catch (MalformedFrameException e) {
      assertThat(e).hasMessageMatching("frame length .*|an empty part");
    }
  }

  @Example
  void controlOvertakesAMessageThatIsHalfSent() {
    pipe.window = 1;
    send(new byte[3 * MAX_BODY], true);
    deliver(new Random(1));
    assertThat(inbox.isMidMessage()).isTrue();
    send(new byte[1], false);
    pipe.window = 10;
    deliver(new Random(1));
    assertThat(received).extracting(body -> body.length).containsExactly(1, 3 * MAX_BODY);
  }

  @Example
  void longestMessagePassesAndOneByteMoreIsRefused() {
    send(new byte[Frames.MAX_MESSAGE_BYTES - 1], true);
    deliver(new Random(1));
    assertThat(received).hasSize(1);
    assertThatThrownBy(() -> send(new byte[Frames.MAX_MESSAGE_BYTES], true))
        .isInstanceOf(LimitExceededException.class)
        .hasMessageContaining("16777216");
    outbox.abandon();
    assertThat(buffers.heldBytes()).isZero();
  }
}
