package io.rondo.core.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandshakesTest {
  private static final InetAddress HONEST = InetAddresses.forString("2001:db8:0:1::1");

  private final Handshakes handshakes = new Handshakes();

  private static InetAddress flooder(int number) {
    return InetAddresses.forString("2001:db8::" + Integer.toHexString(number));
  }

  private long allowedOfAFlood(Duration at) {
    return IntStream.range(0, 2 * Handshakes.BURST)
        .filter(i -> handshakes.allows(flooder(i), at.toNanos()))
        .count();
  }

  @Test
  void floodIsHeldToItsRateAndCostsOthersNothing() {
    assertThat(allowedOfAFlood(Duration.ZERO)).isEqualTo(Handshakes.BURST);
    assertThat(handshakes.allows(HONEST, 0)).isTrue();
    assertThat(allowedOfAFlood(Duration.ofSeconds(1))).isEqualTo(Handshakes.A_SECOND);
    assertThat(allowedOfAFlood(Duration.ofHours(1))).isEqualTo(Handshakes.BURST);
  }

  @Test
  void thoseWhoStallDisplaceOnlyTheirOwn() {
    List<Object> aborted = new ArrayList<>();
    Runnable finished = () -> aborted.add("finished");
    handshakes.begin(flooder(0), finished);
    handshakes.end(flooder(0), finished);
    handshakes.begin(HONEST, () -> aborted.add(HONEST));
    IntStream.rangeClosed(0, Handshakes.MAX_IN_PROGRESS)
        .forEach(i -> handshakes.begin(flooder(i), () -> aborted.add(i)));

    assertThat(aborted).containsExactly(0, 1);
  }
}
