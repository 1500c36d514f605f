package io.rondo.benchmarks.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** Runs each contender of a suite in a JVM of its own, in turn and with the same flags. */
public final class Trials {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final List<String> JVM_FLAGS =
      List.of(
          "-Xms2g",
          "-Xmx2g",
          "-XX:+AlwaysPreTouch",
          "-XX:+ExitOnOutOfMemoryError",
          // Profiles then name the right line of inlined code.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
          // It warns of every ephemeral port and every stop.
          "-Dorg.slf4j.simpleLogger.log.com.hazelcast.instance.impl.Node=error",
          // With a pool of one, as on two cores, Hazelcast starts a thread for each callback.
          "-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + Math.max(2, CORES - 1),
          // Hazelcast asks for these to run at its best.
          "--add-modules=java.se",
          "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
          "--add-opens=java.management/sun.management=ALL-UNNAMED",
          "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED");

  private final CommandSpec suite;
  private final Pace pace;
  private final List<String> flags;
  private final Figures figures = new Figures();
  private boolean passed = true;

  /** Starts a run of {@code suite}, whose JVMs get {@code flags} after the usual ones. */
  public Trials(CommandSpec suite, Pace pace, String... flags) {
    this.flags = List.of(flags);
    pace.check(suite);
    this.suite = suite;
    this.pace = pace;
  }

  /**
   * Runs {@code main}, and keeps its figures if it exits with 0. Its arguments are the file to
   * {@linkplain Figures#save save} them to, then {@code arguments}, then the suite's own. Its
   * temporary folder is on the project's disk, and is deleted afterwards.
   */
  public void run(Class<?> main, String... arguments) throws IOException, InterruptedException {
    System.err.println(suite.name() + " " + String.join(" ", arguments));
    // Not the system's temporary folder, which may be in memory and make an fsync free.
    Path scratch =
        Files.createTempDirectory(Path.of(System.getProperty("rondo.scratch", ".")), "trial");
    try {
      Path results = scratch.resolve("results.txt");
      List<String> all = new ArrayList<>(JVM_FLAGS);
      all.add("-Djava.io.tmpdir=" + scratch.toAbsolutePath());
      all.addAll(flags);
      all.addAll(pace.jvmFlags);
      List<String> command = Jvm.command(main, all, results.toString());
      command.addAll(List.of(arguments));
      List<String> own = suite.root().commandLine().getParseResult().expandedArgs();
      command.addAll(own.subList(1, own.size()));

      Process trial = new ProcessBuilder(command).inheritIO().start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> kill(trial)));
      if (trial.waitFor() == 0) {
        figures.load(results);
      } else {
        passed = false;
      }
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void kill(Process trial) {
    trial.descendants().forEach(ProcessHandle::destroyForcibly);
    trial.destroyForcibly();
  }

  /** Returns the figures of the trials that have passed. */
  public Figures figures() {
    return figures;
  }

  /** Prints {@code report} under the method, and returns the suite's exit status. */
  public int finish(String report) {
    System.out.printf("%s%n%n%s%n", pace, report);
    System.out.println(
        "A cell is the median of its rounds, and +- half their range. A ratio above 1 favours Rondo.");
    if (!passed) {
      System.out.println("FAILED: a contender did not finish, and its figures are left out.");
    }
    return passed ? 0 : 1;
  }
}
