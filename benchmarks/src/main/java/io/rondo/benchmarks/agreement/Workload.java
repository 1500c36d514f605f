package io.rondo.benchmarks.agreement;

import io.rondo.benchmarks.harness.Line;
import java.util.List;
import picocli.CommandLine.Option;

/** What both contenders do: each caller writes keys of its own, and then reads them back. */
final class Workload {
  static final int IN_FLIGHT = 256;
  static final int KEYS_A_CALLER = 40;
  static final int VALUE_BYTES = 100;
  static final Line WRITES = Line.rate("writes a second");
  static final Line READS = Line.rate("linearizable reads a second");
  static final Line LONE_WRITES = Line.rate("writes a second, 1 in flight");
  static final Line LONE_READS = Line.rate("reads a second, 1 in flight");

  /** Spelt as on the command line. */
  enum Part {
    rondo,
    etcd,
    failover,
    idle
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = List.of(Part.values());

  boolean includes(Part part) {
    return parts.contains(part);
  }
}
