package io.rondo.benchmarks.soak;

import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.rondo.benchmarks.harness.Figures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The {@link Gauge gauges} of the processes that are never killed, over the run. */
final class Usage {
  private record Series(int host, Gauge gauge) {}

  private final ListMultimap<Series, Double> samples =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Path file;
  private int rounds;

  /** Appends every sample of every process to {@code file} too. */
  Usage(Path file) {
    this.file = file;
  }

  void sample(Fleet fleet, long second) throws Exception {
    rounds++;
    Iterator<String> answers = fleet.askAll(Fleet.hosts(), "sample").iterator();
    for (int host : Fleet.hosts()) {
      String answer = answers.next();
      String row = "%d %s %s%n".formatted(second, Plan.name(host), answer);
      Files.writeString(file, row, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      Iterator<String> values = Splitter.on(' ').split(answer).iterator();
      if (!Plan.MORTAL.contains(host)) {
        for (Gauge gauge : Gauge.values()) {
          samples.put(new Series(host, gauge), Double.valueOf(values.next()));
        }
      }
    }
  }

  /** Returns the table of medians, and adds what has grown to {@code broken}. */
  String judge(List<String> broken) {
    if (rounds < Gauge.FEWEST_SAMPLES) {
      return "Growth is not judged: that takes %d samples, and the run gave %d.%n"
          .formatted(Gauge.FEWEST_SAMPLES, rounds);
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("median of each quarter", "first", "second", "third", "last"));
    for (Series series : samples.keySet()) {
      List<Double> values = samples.get(series);
      String label = Plan.name(series.host()) + " " + series.gauge().label;
      List<String> row = new ArrayList<>(List.of(label));
      for (int quarter = 0; quarter < 4; quarter++) {
        row.add(String.format(Locale.ROOT, "%.1f", Gauge.quarter(values, quarter)));
      }
      rows.add(row);
      if (!series.gauge().isFlat(values)) {
        broken.add("not flat: " + label);
      }
    }
    return Figures.align(rows);
  }
}
