package io.rondo.benchmarks.search;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterators;
import com.google.common.math.Quantiles;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Jvm;
import io.rondo.benchmarks.harness.Line;
import io.rondo.benchmarks.harness.Load;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** One contender in a JVM of its own. Every answer is checked against a plain scan. */
@Command
@SuppressWarnings("NullAway.Init") // Picocli and call() set the fields.
final class Trial implements Callable<Integer> {
  static final Line BYTES = Line.cost("first 20: bytes moved a query", 0);

  private static final Line INDEXED = Line.rate("documents indexed/s");
  private static final Line DISK = Line.cost("disk a copy, times the text", 1);
  private static final Line HEAP = Line.cost("heap a document, all copies, bytes", 0);
  private static final Line MEDIAN = Line.cost("first 20: median ms, one at a time", 2);
  private static final Line P99 = Line.cost("first 20: p99 ms", 2);
  private static final int THREADS = 8;
  private static final int FEW_HITS = 1000;

  @Parameters(index = "0")
  Path results;

  @Parameters(index = "1")
  Engine.Kind contender;

  @Mixin Options options;

  private record Case(List<String> terms, BitSet matches, int count) {}

  private interface Call {
    void make(Case query) throws IOException;
  }

  /** Goes round its queries, so that rounds between them see them all. */
  private record Row(Line line, Iterator<Case> queries, Call call) {
    Row(String label, List<Case> queries, Call call) {
      this(new Line(label, 1, true), Iterators.cycle(queries), call);
    }

    CompletableFuture<Boolean> next() {
      try {
        call.make(take());
        return completedFuture(true);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private synchronized Case take() {
      return queries.next();
    }
  }

  private final Figures figures = new Figures();
  private Workload workload;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Trial()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    workload = options.workload();
    List<Case> cases = workload.queries().parallelStream().map(this::caseOf).toList();
    Path folder = Files.createTempDirectory("index");
    try (Engine engine = contender.start(folder)) {
      load(engine, folder);
      Row first =
          new Row(
              "first 20: queries/s",
              cases,
              query -> check(query, engine.first(query.terms()), Engine.FIRST_PAGE));
      Call all = query -> check(query, engine.all(query.terms()), query.count());
      Call count =
          query ->
              checkState(
                  engine.count(query.terms()) == query.count(), "miscounted %s", query.terms());
      List<Case> narrow = cases.stream().filter(query -> query.count() <= FEW_HITS).toList();
      List<Row> rows =
          List.of(
              first,
              new Row("count: queries/s", cases, count),
              new Row(
                  "every hit, of up to 1,000: queries/s", narrow.isEmpty() ? cases : narrow, all),
              new Row("every hit, of any number: queries/s", cases, all));
      for (Row row : rows) {
        var unused = rate(row, options.pace.warmup().dividedBy(rows.size()));
      }
      options.pace.profile(contender + "-search", () -> measure(rows, first));
    }
    figures.save(results);
    return 0;
  }

  private Case caseOf(List<String> terms) {
    BitSet matches = workload.scan(terms);
    return new Case(terms, matches, matches.cardinality());
  }

  /** The JVM is still cold here, as a user's is. */
  private void load(Engine engine, Path folder) throws Exception {
    int documents = workload.texts().size();
    long heap = Jvm.liveHeap();
    long began = System.nanoTime();
    options.pace.profile(contender + "-load", () -> engine.load(workload.texts()));
    add(INDEXED, documents * 1e9 / (System.nanoTime() - began));
    if (engine.copiesOnDisk() > 0) {
      try (Stream<Path> files = Files.walk(folder)) {
        double bytes = files.mapToLong(file -> file.toFile().length()).sum();
        add(DISK, bytes / engine.copiesOnDisk() / workload.bytes());
      }
    }
    if (contender != Engine.Kind.lucene) {
      add(HEAP, (double) (Jvm.liveHeap() - heap) / documents);
    }
  }

  private void measure(List<Row> rows, Row first) throws Exception {
    for (int round = 0; round < options.pace.rounds(); round++) {
      for (Row row : rows) {
        add(row.line(), rate(row, options.pace.round()));
      }
      long before = Jvm.loopbackBytes();
      double[] micros = Load.latenciesMicros(callerOf(first::next), options.pace.round());
      add(MEDIAN, Quantiles.median().compute(micros) / 1e3);
      add(P99, Quantiles.percentiles().index(99).compute(micros) / 1e3);
      if (contender != Engine.Kind.lucene && before > 0) {
        add(BYTES, (double) (Jvm.loopbackBytes() - before) / micros.length);
      }
    }
  }

  /** The peers' queries block, so all are put by threads that do nothing else. */
  private static double rate(Row row, Duration length)
      throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      long began = System.nanoTime();
      Callable<Integer> lane = () -> Load.latenciesMicros(callerOf(row::next), length).length;
      long calls = 0;
      for (Future<Integer> ended : threads.invokeAll(Collections.nCopies(THREADS, lane))) {
        calls += ended.get();
      }
      return calls * 1e9 / (System.nanoTime() - began);
    } finally {
      threads.shutdown();
    }
  }

  private static Load.Caller callerOf(Supplier<CompletableFuture<?>> call) {
    return new Load.Caller() {
      @Override
      public CompletableFuture<?> begin() {
        return call.get();
      }

      @Override
      public void check(@Nullable Object result) {} // Each call checks its own.
    };
  }

  private void check(Case query, List<Engine.Found> found, int most) {
    BitSet seen = new BitSet();
    for (Engine.Found hit : found) {
      checkState(
          query.matches().get(hit.number())
              && !seen.get(hit.number())
              && hit.text().equals(workload.texts().get(hit.number())),
          "a wrong or repeated hit for %s",
          query.terms());
      seen.set(hit.number());
    }
    checkState(found.size() == Math.min(most, query.count()), "missed hits of %s", query.terms());
  }

  private void add(Line line, double value) {
    figures.add(contender.name(), line, value);
  }
}
