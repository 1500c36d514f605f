package io.rondo.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A process's end of its line to the suite. An order is a number and a word, and its answer starts
 * with that number in brackets. A broken guarantee is told at any time.
 */
final class Orders {
  static final String BROKEN = "BROKEN ";
  private static final int MOST_TOLD = 200;
  private static final AtomicInteger TOLD = new AtomicInteger();

  private Orders() {}

  static void tellBroken(String what) {
    if (TOLD.incrementAndGet() <= MOST_TOLD) {
      System.out.println(BROKEN + what.replace('\n', ' '));
      log(BROKEN + what);
    }
  }

  static void log(String line) {
    System.err.printf("%tT.%<tL %s%n", System.currentTimeMillis(), line);
  }

  /** Runs {@code setUp} and then its orders, and ends the process with the suite's. */
  static void serve(Callable<Map<String, Callable<?>>> setUp) {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          tellBroken(thread.getName() + " died of " + failure);
        });
    try {
      Map<String, Callable<?>> orders = new HashMap<>(setUp.call());
      orders.put("hello", () -> "");
      orders.put("sample", Gauge::readAll);
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        List<String> words = Splitter.on(' ').splitToList(line);
        Object answer = requireNonNull(orders.get(words.get(1))).call();
        System.out.println("[" + words.get(0) + "] " + answer + ";");
      }
    } catch (Exception e) {
      log(Throwables.getStackTraceAsString(e));
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Waits for {@code condition}, and tells the suite if it takes longer than a recovery may. */
  static void expect(Supplier<String> otherwise, BooleanSupplier condition)
      throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    while (!condition.getAsBoolean()) {
      if (waited.elapsed().compareTo(Plan.RECOVERY) > 0) {
        tellBroken("no recovery: " + otherwise.get());
        return;
      }
      Thread.sleep(200);
    }
  }
}
