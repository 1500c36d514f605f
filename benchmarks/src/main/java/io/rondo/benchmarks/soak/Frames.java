package io.rondo.benchmarks.soak;

import io.rondo.core.Node;
import io.rondo.core.transport.Peer;
import io.rondo.vpn.FramePort;
import io.rondo.vpn.Mac;
import io.rondo.vpn.Vpn;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Sends a frame to each member over the VPN, and each sends it back. A frame may be lost, but never
 * altered or delivered twice.
 */
final class Frames extends Workload {
  private static final short EXPERIMENTAL_TYPE = (short) 0x88b5;
  private static final int MAC_BYTES = 6;
  private static final int HEADER_BYTES = 14;

  private final FramePort port = new FramePort();
  private final Mac own;
  private final List<Mac> members;
  private final BitSet echoed = new BitSet();
  private int sent;

  Frames(Node node, List<Peer> peers, SplittableRandom random) {
    super("vpn", Duration.ofMillis(200), random);
    own = Vpn.on(node).join().join(Plan.lan(), port).join().mac();
    members = peers.stream().map(peer -> Mac.of(peer.id())).toList();
  }

  /** Does a member's part, for good. */
  static void echo(FramePort port, Mac own) {
    try {
      while (true) {
        port.poll(Duration.ofMinutes(1))
            .ifPresent(
                frame -> {
                  System.arraycopy(frame, MAC_BYTES, frame, 0, MAC_BYTES);
                  System.arraycopy(own.toBytes(), 0, frame, MAC_BYTES, MAC_BYTES);
                  port.send(frame);
                });
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static byte[] frame(Mac to, Mac from, int number) {
    byte[] payload = Plan.content(number, 50 + number % 1300);
    return ByteBuffer.allocate(HEADER_BYTES + Integer.BYTES + payload.length)
        .put(to.toBytes())
        .put(from.toBytes())
        .putShort(EXPERIMENTAL_TYPE)
        .putInt(number)
        .put(payload)
        .array();
  }

  private Mac memberOf(int number) {
    return members.get(number % members.size());
  }

  @Override
  void step() throws Exception {
    int first = sent;
    for (; sent < first + members.size(); sent++) {
      port.send(frame(memberOf(sent), own, sent));
    }
    while (echoed.nextClearBit(first) < sent) {
      Optional<byte[]> echo = port.poll(Duration.ofSeconds(1));
      awaiting(echo.isPresent(), "an echo from " + memberOf(echoed.nextClearBit(first)));
      byte[] frame = echo.orElseThrow();
      int number = ByteBuffer.wrap(frame).getInt(HEADER_BYTES);
      demand(
          Arrays.equals(frame, frame(own, memberOf(number), number)),
          "frame %s was altered",
          number);
      demand(!echoed.get(number), "frame %s came twice", number);
      echoed.set(number);
    }
  }
}
