package io.rondo.core.transport.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.error.OverloadedException;
import io.rondo.core.identity.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Many connections of one node, each within its own limits. */
class CrowdTest {
  private static final byte[] LONG = new byte[4 << 20];
  private static final byte[] PART = new byte[Frames.MAX_FRAME_BYTES - 1];

  private final Buffers buffers = new Buffers();

  @AfterEach
  void everyBufferIsReleased() {
    assertThat(buffers.heldBytes()).isZero();
  }

  private static boolean offer(Outbox outbox, byte[] body) {
    if (outbox.isFull(true)) {
      return false;
    }
    try {
      outbox.begin(Frames.REPLY, true).writeBytes(body);
      outbox.end();
      return true;
    } catch (OverloadedException e) {
      outbox.abandon();
      return false;
    }
  }

  @Test
  void stalledReadersShareOneBoundAndLeaveRoomForOthers() {
    Budget shared = new Budget(Outbox.SHARED_BYTES);
    List<Outbox> outboxes =
        IntStream.range(0, 60).mapToObj(i -> new Outbox(buffers, shared)).toList();
    for (Outbox stalled : outboxes.subList(0, 3)) {
      while (offer(stalled, LONG)) {}
    }
    assertThat(offer(outboxes.get(3), LONG)).as("beside three that are full").isTrue();

    outboxes.forEach(outbox -> offer(outbox, LONG));
    assertThat(buffers.heldBytes()).isLessThan(Outbox.SHARED_BYTES + 2L * LONG.length);
    Outbox last = outboxes.get(59);
    assertThat(offer(last, LONG)).isFalse();
    assertThat(offer(last, new byte[100])).as("a short message").isTrue();

    Pipe pipe = new Pipe(NodeId.fromBytes(new byte[NodeId.BYTES]));
    outboxes.get(0).drainTo(pipe);
    pipe.written.forEach(bytes -> bytes.release());
    assertThat(offer(last, LONG)).as("once one has read").isTrue();
    outboxes.forEach(Outbox::discard);
    assertThat(shared.free()).isEqualTo(Outbox.SHARED_BYTES);
  }

  @Test
  void longMessagesThatComeAtOnceAreTakenWholeOrNamedAsSkipped() {
    Budget shared = new Budget(Inbox.SHARED_BYTES);
    List<Integer> lengths = new ArrayList<>();
    List<Integer> skipped = new ArrayList<>();
    List<Inbox> inboxes =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    new Inbox(
                        buffers,
                        shared,
                        whole -> lengths.add(whole.readableBytes()),
                        head -> skipped.add(head.getInt(1))))
            .toList();
    int parts = 32;
    for (int part = 1; part <= parts; part++) {
      for (int call = 0; call < inboxes.size(); call++) {
        addPart(inboxes.get(call), call, part == parts);
      }
      assertThat(shared.free()).isGreaterThan(-2L * PART.length);
    }
    assertThat(lengths).hasSizeBetween(15, 17).containsOnly(parts * PART.length);
    assertThat(skipped).hasSize(40 - lengths.size()).doesNotHaveDuplicates();

    lengths.clear();
    addPart(inboxes.get(skipped.get(0)), 0, false);
    addPart(inboxes.get(skipped.get(0)), 0, true);
    assertThat(lengths).as("the next message there").containsExactly(2 * PART.length);
    inboxes.forEach(Inbox::discard);
    assertThat(shared.free()).isEqualTo(Inbox.SHARED_BYTES);
  }

  private void addPart(Inbox inbox, int call, boolean last) {
    inbox.add(
        buffers
            .buffer(Integer.BYTES + Frames.MAX_FRAME_BYTES)
            .writeInt(Frames.MAX_FRAME_BYTES)
            .writeByte(last ? Frames.LAST_PART : Frames.PART)
            .writeByte(Frames.REQUEST)
            .writeInt(call)
            .writeBytes(PART, 0, PART.length - 5));
  }
}
