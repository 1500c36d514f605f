package io.rondo.benchmarks.soak;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Joiner;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** What a process must not use more and more of, and the rule that judges it. */
enum Gauge {
  HEAP("heap, MiB", 4),
  DIRECT("direct, MiB", 4),
  THREADS("threads", 3),
  DESCRIPTORS("descriptors", 6);

  /** With fewer samples, a quarter's median says nothing. */
  static final int FEWEST_SAMPLES = 16;

  private static final double MIB = 1 << 20;

  final String label;
  private final double allowance;

  Gauge(String label, double allowance) {
    this.label = label;
    this.allowance = allowance;
  }

  /** The first quarter is warm-up. The last may be above the second by the allowance. */
  boolean isFlat(List<Double> samples) {
    return quarter(samples, 3) - quarter(samples, 1) <= allowance;
  }

  /** Returns the median of a quarter of the samples, from 0 to 3. */
  static double quarter(List<Double> samples, int index) {
    int size = samples.size();
    return Quantiles.median().compute(samples.subList(size * index / 4, size * (index + 1) / 4));
  }

  /** Collects garbage, logs what is left by class, and returns each gauge of this process. */
  static String readAll() throws IOException, JMException {
    String classes = diagnose("gcClassHistogram");
    classes.lines().limit(60).forEach(System.err::println);
    // The JVM's own count of direct buffers leaves out Netty's; its tracking of malloc has both.
    String tracked = diagnose("vmNativeMemory", "scale=b");
    return Joiner.on(' ')
        .join(
            number(classes, "Total +\\d+ +(\\d+)") / MIB,
            number(tracked, "Other \\(reserved=(\\d+)") / MIB,
            entries("/proc/self/task"),
            entries("/proc/self/fd"));
  }

  private static String diagnose(String command, String... arguments) throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {arguments},
                new String[] {String[].class.getName()});
  }

  private static long number(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    checkState(matcher.find(), "no %s in %s", pattern, text);
    return Long.parseLong(matcher.group(1));
  }

  private static long entries(String folder) throws IOException {
    try (Stream<Path> all = Files.list(Path.of(folder))) {
      return all.count();
    }
  }
}
