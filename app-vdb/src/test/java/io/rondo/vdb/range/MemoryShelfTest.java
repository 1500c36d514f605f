package io.rondo.vdb.range;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.Shorts;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class MemoryShelfTest {
  @Test
  void agreesWithATreeMapAsItGrowsAndEmpties() {
    Random random = new Random(1);
    Supplier<byte[]> keys = () -> Shorts.toByteArray((short) random.nextInt(1500));
    MemoryShelf shelf = new MemoryShelf();
    NavigableMap<byte[], byte[]> expected = new TreeMap<>(Span.ORDER);
    for (int step = 0; step < 60_000; step++) {
      int near = step / 8 % 1500 + random.nextInt(6);
      byte[] key = step / 100 % 2 == 0 ? keys.get() : Shorts.toByteArray((short) near);
      assertThat(shelf.get(key)).isSameAs(expected.get(key));
      byte[] value = step / 5000 % 3 == 0 && random.nextInt(4) > 0 ? new byte[0] : null;
      shelf.put(key, value);
      expected.compute(key, (same, old) -> value);
      if (step % 100 == 0) {
        Span span = new Span(keys.get(), keys.get());
        assertThat(Lists.transform(ImmutableList.copyOf(shelf.scan(span)), Map.Entry::getValue))
            .isEqualTo(List.copyOf(span.within(expected).values()));
      }
    }
  }
}
