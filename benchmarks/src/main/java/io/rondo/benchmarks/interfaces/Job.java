package io.rondo.benchmarks.interfaces;

import static com.google.common.base.Verify.verify;

import com.google.common.base.Ascii;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Line;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One piece of work, and how it is done through each interface that offers it.
 *
 * <p>Every way gets a name of its own for buckets, tables and the like, which is {@code $NAME} in a
 * shell line. It stays the same from job to job, so a job can read what an earlier one wrote.
 */
final class Job {
  static final List<String> INTERFACES = List.of("Java", "command", "HTTP", "psql");

  /** Matches the id of a node or a blob. */
  static final String ID = "\\p{XDigit}{64}";

  /** Does the work under {@code name}, and returns what shows that it was done. */
  interface Way {
    Object run(String name) throws Exception;
  }

  private final String label;
  private final String expected;
  private final Map<String, Way> ways = new LinkedHashMap<>();
  private final Shell shell;

  /** Starts a job whose every result must match the regular expression {@code expected}. */
  Job(Shell shell, String label, Object expected) {
    this.shell = shell;
    this.label = label;
    this.expected = expected.toString();
  }

  Job java(Way way) {
    return add("Java", way);
  }

  Job command(String line) {
    return add("command", name -> shell.run(line, name));
  }

  /** Adds a command that goes on until it is stopped. Its work is done at the expected line. */
  Job service(String line) {
    return add("command", name -> shell.runUntil(expected, line, name));
  }

  Job http(String line) {
    return add("HTTP", name -> shell.run(line, name));
  }

  Job httpStream(String line) {
    return add("HTTP", name -> shell.runUntil(expected, line, name));
  }

  Job psql(String line) {
    return add("psql", name -> shell.run(line, name));
  }

  private Job add(String by, Way way) {
    ways.put(by, way);
    return this;
  }

  Line line() {
    return Line.cost(label, 1);
  }

  /** Does the work in each way, and adds its milliseconds and the command's memory to figures. */
  void measure(String round, Figures figures) throws Exception {
    for (Map.Entry<String, Way> way : ways.entrySet()) {
      String by = way.getKey();
      long began = System.nanoTime();
      Object result = way.getValue().run(Ascii.toLowerCase(by) + round);
      double millis = (System.nanoTime() - began) / 1e6;
      if (result instanceof Shell.Outcome outcome) {
        millis = outcome.millis();
        result = outcome.output();
        figures.add(by + " MB", line(), outcome.peakMegabytes());
      }
      verify(
          result.toString().matches(expected),
          "%s by %s gave '%s', and not '%s'",
          label,
          by,
          result,
          expected);
      figures.add(by, line(), millis);
    }
  }
}
