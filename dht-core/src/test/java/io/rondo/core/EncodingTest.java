package io.rondo.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EncodingTest {
  record Town(String name, @Nullable Instant founded, int people, Optional<String> motto) {
    Town {
      if (people < 0) {
        throw new IllegalArgumentException("too few people");
      }
    }
  }

  record Region(List<Town> towns, Map<String, List<String>> roads) {}

  private static <T> Optional<T> reread(Object value, Class<T> type) {
    return Encoding.decode(Encoding.encode(value), type);
  }

  @Test
  void aValueComesBackAsItWas() {
    Region region =
        new Region(
            List.of(
                new Town("Tomo", Instant.EPOCH, 3, Optional.of("Onward")),
                new Town("Omiya", null, 0, Optional.empty())),
            Map.of("Tomo", List.of("Omiya")));
    assertThat(reread(region, Region.class)).contains(region);
  }

  @Test
  void optionalFieldsMayBeMissingAndUnknownOnesAreSkipped() {
    assertThat(reread(Map.of("name", "Tomo", "mayor", "Sato"), Town.class))
        .contains(new Town("Tomo", null, 0, Optional.empty()));
  }

  @Test
  void aNullIsRefusedWhereTheTypeHasNone() {
    Map<String, List<String>> noRoad = new HashMap<>();
    noRoad.put("Tomo", null);
    assertThat(reread(Map.of("people", 3), Town.class)).isEmpty();
    assertThat(
            List.of(
                new Region(null, Map.of()),
                new Region(Collections.singletonList(null), Map.of()),
                new Region(List.of(new Town(null, null, 0, Optional.empty())), Map.of()),
                new Region(List.of(), noRoad),
                new Region(List.of(), Map.of("Tomo", Collections.singletonList(null)))))
        .allSatisfy(region -> assertThat(reread(region, Region.class)).isEmpty());
    assertThat(reread(new String[] {null}, String[].class)).isEmpty();
    assertThat(reread(Optional.empty(), Town.class)).isEmpty();
  }

  @Test
  void whatIsNotOneValueOfTheTypeIsRefused() {
    byte[] town = Encoding.encode(Map.of("name", "Tomo"));
    for (int length : List.of(0, town.length - 1, town.length + 1)) {
      assertThat(Encoding.decode(Arrays.copyOf(town, length), Town.class)).isEmpty();
    }
    assertThat(reread(Map.of("name", "Tomo", "people", -1), Town.class)).isEmpty();
    assertThat(reread(Long.MAX_VALUE, Instant.class)).isEmpty();
  }
}
