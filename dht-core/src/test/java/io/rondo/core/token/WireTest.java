package io.rondo.core.token;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.netty.buffer.Unpooled;
import org.junit.jupiter.api.Test;

class WireTest {
  @Test
  void nameThatWouldGrowOnItsWayRoundIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Wire.readName(Unpooled.wrappedBuffer(new byte[] {1, -1})));
  }
}
