package io.rondo.pki.network;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.primitives.Ints;
import org.junit.jupiter.api.Test;

class RulingTest {
  @Test
  void negativeLengthIsRefusedBeforeAnythingIsAllocated() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Ruling.fromBytes(Ints.toByteArray(-2_000_000_000)))
        .withMessageContaining("damaged");
  }
}
