package io.rondo.core.node.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.BatchedStorage;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeValuesTest {
  private static final int SEGMENT = 256 << 10;
  private static final int KEYS = 60;

  @TempDir Path folder;
  private final Random random = new Random(1);
  private final Map<Integer, Entry> expected = new HashMap<>();

  @Test
  void valuesOutliveOverwritesRemovalsAndRestartsInBoundedSpace() throws IOException {
    Path store = folder.resolve("store");
    for (int run = 0; run < 3; run++) {
      try (RocksEngine engine = new RocksEngine(store, SEGMENT)) {
        assertHolds(engine, expected);
        for (int batch = 0; batch < 60; batch++) {
          for (int i = 0; i < 5; i++) {
            // Most writes go to a few keys, which leaves the others scattered among dead values.
            change(engine, random.nextInt(random.nextInt(5) == 0 ? KEYS : 3));
          }
          engine.commit();
        }
        long live = expected.values().stream().mapToLong(entry -> entry.bytes().length).sum();
        assertThat(segments(store).stream().mapToLong(file -> file.toFile().length()).sum())
            .isLessThan(2 * live + 4 * SEGMENT);
        assertHolds(engine, expected);
        put(engine, 0, 40_000); // It is never committed, as in a crash.
      }
    }
  }

  @Test
  void aCrowdOfReadsIsAnsweredInOrderAFewAtATime() {
    Queue<Runnable> turns = new ArrayDeque<>();
    Loop loop =
        Reflection.newProxy(
            Loop.class,
            (self, method, arguments) ->
                arguments == null ? (Object) 0L : turns.add((Runnable) arguments[0]));
    try (RocksEngine engine = new RocksEngine(folder)) {
      put(engine, 0, 4 << 20);
      engine.commit();
      Storage storage = new BatchedStorage(loop, turns::add, engine);
      List<Integer> read = new ArrayList<>();
      List<Integer> answered = new ArrayList<>();
      for (int i = 0; i < 30; i++) {
        int number = i;
        var unused =
            storage
                .submit(held -> read.add(number) && held.get(keyOf(0)) != null)
                .thenRun(() -> answered.add(number));
      }
      while (!turns.isEmpty()) {
        turns.remove().run();
        assertThat(read.size() - answered.size()).as("values in memory").isLessThanOrEqualTo(5);
      }
      assertThat(answered).isEqualTo(IntStream.range(0, 30).boxed().toList());
    }
  }

  @Test
  void aBackupKeepsItsValuesWhileTheStoreGoesOn() {
    Map<Integer, Entry> then;
    try (RocksEngine engine = new RocksEngine(folder.resolve("store"), SEGMENT)) {
      IntStream.range(0, KEYS).forEach(key -> change(engine, key));
      engine.copyTo(folder.resolve("backup"));
      then = Map.copyOf(expected);
      IntStream.range(0, KEYS).forEach(key -> change(engine, key));
      engine.commit();
    }
    try (RocksEngine backup = new RocksEngine(folder.resolve("backup"), SEGMENT)) {
      assertHolds(backup, then);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flipped", "cut", "deleted"})
  void aDamagedSegmentIsNoticedOnOpening(String how) throws IOException {
    try (RocksEngine engine = new RocksEngine(folder, SEGMENT)) {
      put(engine, 0, 40_000);
      engine.commit();
    }
    Path segment = segments(folder).get(0);
    byte[] bytes = Files.readAllBytes(segment);
    bytes[20_000] ^= 1;
    switch (how) {
      case "flipped" -> Files.write(segment, bytes);
      case "cut" -> Files.write(segment, Arrays.copyOf(bytes, 20_000));
      default -> Files.delete(segment);
    }
    assertThatThrownBy(() -> new RocksEngine(folder, SEGMENT))
        .isInstanceOf(DamagedException.class)
        .hasMessageContaining(segment + " is damaged");
  }

  @Test
  void damagedHeadersCostOnlySpace() throws IOException {
    try (RocksEngine engine = new RocksEngine(folder, SEGMENT)) {
      IntStream.range(0, KEYS).forEach(key -> expected.put(key, put(engine, key, 40_000)));
      engine.commit();
    }
    for (Path segment : segments(folder)) {
      byte[] bytes = Files.readAllBytes(segment);
      bytes[0] ^= 1;
      Files.write(segment, bytes);
    }
    try (RocksEngine engine = new RocksEngine(folder, SEGMENT)) {
      IntStream.range(0, KEYS)
          .filter(key -> key % 5 > 0)
          .forEach(key -> engine.remove(expected.remove(key)));
      engine.commit();
      assertHolds(engine, expected);
    }
  }

  private void change(RocksEngine engine, int key) {
    if (random.nextInt(8) == 0 && expected.containsKey(key)) {
      engine.remove(expected.remove(key));
    } else {
      expected.put(key, put(engine, key, random.nextInt(20_000, 80_000)));
    }
  }

  @CanIgnoreReturnValue
  private Entry put(RocksEngine engine, int key, int length) {
    byte[] value = new byte[length];
    random.nextBytes(value);
    Entry entry = Entry.ofContent(keyOf(key), value);
    engine.put(entry, engine.rivalOf(entry));
    return entry;
  }

  private static void assertHolds(RocksEngine engine, Map<Integer, Entry> entries) {
    for (int key = 0; key < KEYS; key++) {
      assertThat(Arrays.equals(bytesOf(engine.get(keyOf(key))), bytesOf(entries.get(key))))
          .as("key %d", key)
          .isTrue();
    }
  }

  private static byte[] bytesOf(Entry entry) {
    return entry == null ? null : entry.bytes();
  }

  private static Key keyOf(int key) {
    return Key.of(Key.prefixOf(Key.Kind.PLAIN, "large"), "key " + key);
  }

  private static List<Path> segments(Path store) throws IOException {
    try (Stream<Path> files = Files.list(store)) {
      return files.filter(file -> file.toString().endsWith(".values")).toList();
    }
  }
}
