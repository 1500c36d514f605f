package io.rondo.vdb.pg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyFormatTest {
  @ParameterizedTest
  @ValueSource(strings = {"null '無'", "csv null '無'"})
  void aTextThatIsSpeltLikeNullStaysText(String options) {
    CopyFormat format = new CopyFormat(options);
    String row = format.write(Arrays.asList("無", null)).strip();
    assertThat(format.read(row)).containsExactly("無", null);
  }
}
