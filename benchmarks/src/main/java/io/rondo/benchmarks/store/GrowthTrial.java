package io.rondo.benchmarks.store;

import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Jvm;
import io.rondo.benchmarks.harness.Line;
import io.rondo.benchmarks.harness.Load;
import io.rondo.benchmarks.harness.Pace;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Loads each number of keys into a new ring of three. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class GrowthTrial implements Callable<Integer> {
  private static final int USUAL_KEYS = 100_000;

  @Parameters(index = "0")
  Path results;

  @Parameters(index = "1")
  Contender contender;

  @Mixin Pace pace;

  public static void main(String[] args) {
    System.exit(new CommandLine(new GrowthTrial()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    for (long end = System.nanoTime() + pace.warmup().toNanos(); System.nanoTime() - end < 0; ) {
      load(USUAL_KEYS, new Figures());
    }
    Figures figures = new Figures();
    for (int round = 0; round < pace.rounds(); round++) {
      load(USUAL_KEYS, figures);
      load(10 * USUAL_KEYS, figures);
    }
    figures.save(results);
    return 0;
  }

  private void load(int keys, Figures figures) throws Exception {
    try (Cluster<?> cluster = contender.newCluster()) {
      for (int node = 0; node < Cluster.COPIES; node++) {
        cluster.addNode();
      }
      cluster.settle();
      long heapBefore = Jvm.liveHeap();
      AtomicInteger next = new AtomicInteger();
      byte[] value = new byte[100];
      ThreadLocalRandom.current().nextBytes(value);
      long began = System.nanoTime();
      Load.make(
          keys,
          Driver.IN_FLIGHT,
          lane ->
              new Load.Caller() {
                @Override
                public CompletableFuture<?> begin() {
                  return cluster.put(
                      lane % Cluster.COPIES, "key-" + (1_000_000 + next.getAndIncrement()), value);
                }

                @Override
                public void check(@Nullable Object result) {}
              });
      String column = String.format(Locale.ROOT, "%,d", keys);
      figures.add(column, Line.cost(contender + ", ms", 0), (System.nanoTime() - began) / 1e6);
      figures.add(
          column, Line.cost(contender + ", MB of heap", 1), (Jvm.liveHeap() - heapBefore) / 1e6);
    }
  }
}
