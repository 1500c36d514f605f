package io.rondo.proxy.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FieldsTest {
  @Test
  void overlongDateIsOneThatCannotBeRead() {
    assertThat(Fields.time(Fields.empty().add("Expires", "x".repeat(65)), "Expires", 7))
        .isEqualTo(7);
  }
}
