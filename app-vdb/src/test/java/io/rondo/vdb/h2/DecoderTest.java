package io.rondo.vdb.h2;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueDouble;
import org.h2.value.ValueInteger;
import org.h2.value.ValueNull;
import org.h2.value.ValueVarchar;
import org.junit.jupiter.api.Test;

/** What H2 writes comes back the same, so an upgrade cannot change its format unseen. */
class DecoderTest {
  @Test
  void valuesAtEveryBoundaryOfTheFormatComeBackInAnyOrder() {
    List<Value> values = new ArrayList<>(List.of(ValueNull.INSTANCE, ValueDouble.get(1.5)));
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long number : new long[] {(1L << bit) - 1, 1L << bit, -(1L << bit)}) {
        values.addAll(List.of(ValueBigint.get(number), ValueInteger.get((int) number)));
      }
    }
    for (int length : new int[] {0, 1, 30, 31, 32, 127, 128, 20_000}) {
      for (String end : List.of("", "\0", "\177", "\200", "\u57fc", "\ud83d")) {
        values.add(ValueVarchar.get("x".repeat(length) + end));
      }
    }
    Collections.shuffle(values, new Random(1));
    Codec codec = new Codec(null);
    byte[] row = codec.encode(values.toArray(Value[]::new));

    assertThat(codec.decode(row)).containsExactlyElementsOf(values);
    LazyRow lazy = new LazyRow(row, codec, new TypeInfo[0]);
    for (int column = values.size() - 1; column >= 0; column--) {
      assertThat(lazy.getValue(column)).isEqualTo(values.get(column));
    }
  }
}
