package io.rondo.core.datagram;

import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Address;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;

/**
 * Messages to and from one peer, which nobody else can read, forge or replay. Each arrives whole or
 * not at all, and in any order. Only the {@linkplain Reactor node's thread} may use it.
 */
public interface Channel {
  /** The longest message, which passes on any path. */
  int MAX_MESSAGE_BYTES = 65 << 10;

  /** Returns the other end, which has proved this id. */
  NodeId peer();

  /**
   * Sends what remains of {@code message}, and leaves the buffer as it was. It is dropped if the
   * path cannot keep up.
   *
   * @throws LimitExceededException if it is over {@link #MAX_MESSAGE_BYTES}
   */
  void send(ByteBuffer message);

  /**
   * Returns the longest message that is worth sending now. Long ones are cheapest, but are lost
   * with any of their datagrams, so on a path that loses packets this is what fits in one.
   */
  int advisedBytes();

  /** Says whether the peer answered when it was last asked. */
  boolean isAnswering();

  /** Describes the channel as it is now. */
  Status status();

  /**
   * A channel at one moment.
   *
   * @param direct whether messages go straight to the peer, by UDP
   * @param via the peer's address if so, or else the relay's
   * @param why the reason for this path, in words
   * @param roundTrip the last that was measured on this path
   * @param bytesSent in messages, without their seals
   * @param bytesReceived likewise
   * @param rejected how many packets for this channel were altered, forged or replayed
   * @param keys how many keys the channel has had
   */
  record Status(
      boolean direct,
      Optional<Address> via,
      String why,
      Optional<Duration> roundTrip,
      long bytesSent,
      long bytesReceived,
      long rejected,
      int keys) {}
}
