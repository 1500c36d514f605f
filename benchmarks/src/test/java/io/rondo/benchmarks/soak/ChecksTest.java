package io.rondo.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The checks that {@code --roll-back} does not reach can fail too. */
class ChecksTest {
  private static List<String> judge(String heardByA, String heardByB) {
    return Transcript.judge(
        List.of(
            new Transcript("a", Splitter.on(',').splitToList(heardByA)),
            new Transcript("b", Splitter.on(',').splitToList(heardByB))));
  }

  @Test
  void sidesOfAPartitionMayHearDifferentMessages() {
    assertThat(
            judge(
                "view 1,a 1,b 1,transition,a 2,view 2 a,a 3,view 3,b 3",
                "view 1,a 1,b 1,transition,view 2 b,b 2,view 3,b 3"))
        .isEmpty();
  }

  @Test
  void eachBrokenGuaranteeOfAGroupIsNamed() {
    assertThat(judge("view 1,a 1,b 1", "view 1,b 1,a 1"))
        .contains("a and b heard different orders");
    assertThat(judge("view 1,b 1,b 1", "view 1,b 1")).contains("a heard b 1 after number 1");
    assertThat(judge("view 1,a 1,a 3", "view 1")).contains("a heard a 3 after number 1");
    assertThat(judge("view 1,a 1,view 2", "view 1,view 2"))
        .contains("a and b heard different messages in view 1");
    assertThat(judge("view 1,a 1,a 2,view 2 a", "view 1,a 1,view 2 b"))
        .containsExactly("b missed a safe message that a heard in view 1");
  }

  @Test
  void aDescriptorLostAtEveryOtherFaultIsGrowthButWarmUpAndSpikesAreNot() {
    assertThat(Gauge.DESCRIPTORS.isFlat(samples(i -> 100 + i / 2))).isFalse();
    assertThat(Gauge.DESCRIPTORS.isFlat(samples(i -> Math.min(i, 10) * 10))).isTrue();
    assertThat(Gauge.DESCRIPTORS.isFlat(samples(i -> i == 39 ? 500 : 100))).isTrue();
  }

  private static List<Double> samples(IntToDoubleFunction value) {
    return IntStream.range(0, 40).mapToDouble(value).boxed().toList();
  }
}
