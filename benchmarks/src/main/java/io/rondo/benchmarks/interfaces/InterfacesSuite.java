package io.rondo.benchmarks.interfaces;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code benchmarks/run interfaces}: what each way into Rondo adds to the same work. */
@Command(
    name = "interfaces",
    description = {
      "The same jobs through Java, the command, HTTP and psql, at two sizes (about 8 minutes).",
      "It needs bash, curl, psql and GNU time."
    },
    footer = "%nExample: benchmarks/run interfaces --rounds 1 --scales 1,30")
public final class InterfacesSuite implements Callable<Integer> {
  private final Path scratch = Path.of(System.getProperty("rondo.scratch", "benchmarks/target"));

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int rounds = 3;

  @Option(
      names = "--scales",
      paramLabel = "N",
      split = ",",
      description = "Sizes of input, in units of 10,000 rows or 10 MB. Default: 1,10.")
  List<Integer> scales = List.of(1, 10);

  @Option(
      names = "--launcher",
      paramLabel = "FILE",
      description = "The launcher to time, a file named rondo. Default: this checkout's.")
  Path launcher = scratch.resolve("../../rondo");

  private final Figures figures = new Figures();
  private final Set<Line> lines = new LinkedHashSet<>();
  private int names;
  private boolean passed = true;

  InterfacesSuite() {}

  @Override
  public Integer call() throws Exception {
    if (!launcher.endsWith("rondo") || !Files.isExecutable(launcher)) {
      // The shell would find any other rondo on the PATH, and time that.
      System.err.println("--launcher must be a program named rondo, got " + launcher);
      return 2;
    }
    // Not the system's temporary folder, which may be in memory and make an fsync free.
    Path folder = Files.createTempDirectory(scratch, "interfaces").toAbsolutePath();
    try (Shell shell = new Shell(launcher, folder);
        Stage stage = new Stage(shell, folder)) {
      Runtime.getRuntime().addShutdownHook(new Thread(shell::close));
      run(BulkJobs.on(stage, 1), 1, new Figures());
      lines.clear();
      run(SmallJobs.on(stage), rounds, figures);
      for (int scale : scales) {
        run(BulkJobs.on(stage, scale), rounds, figures);
        run(backups(stage), rounds, figures);
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    System.out.printf(
        "%d rounds after one to warm up; %d cores, JDK %s%n%n%s%n",
        rounds, Runtime.getRuntime().availableProcessors(), Runtime.version(), table());
    System.out.println(
        "A cell is the median of its rounds, and +- half their range. Java is a client that is"
            + " already running;\nevery other time includes starting the program.");
    if (!passed) {
      System.out.println("FAILED: a job went wrong, and its figures are left out.");
    }
    return passed ? 0 : 1;
  }

  /** Copies all that one node has been given so far. */
  private static List<Job> backups(Stage stage) throws IOException, InterruptedException {
    int megabytes =
        Integer.parseInt(
            stage
                .shell
                .run("rondo backup b --port $PORT >&2 && du -sm b | cut -f1 && rm -r b", "")
                .output());
    return List.of(
        stage
            .job("backup, %,d MB".formatted(megabytes), "(?s)Backed up .*")
            .command("rondo backup backup-$NAME --port $PORT"),
        stage
            .job("restore, %,d MB".formatted(megabytes), "(?s)Restored .*")
            .command("rondo restore backup-$NAME --home new-$NAME && rm -r {backup,new}-$NAME"));
  }

  private void run(List<Job> jobs, int times, Figures into) throws Exception {
    for (int time = 0; time < times; time++) {
      String round = Integer.toString(names++);
      for (Job job : jobs) {
        System.err.println("interfaces: " + job.line().label());
        lines.add(job.line());
        try {
          job.measure(round, into);
        } catch (IOException | RuntimeException e) {
          System.err.println("FAILED: " + e);
          passed = false;
        }
      }
    }
  }

  private String table() {
    List<String> columns = new ArrayList<>(Job.INTERFACES);
    columns.add("command MB");
    List<List<String>> rows = new ArrayList<>();
    rows.add(Stream.concat(Stream.of("Milliseconds"), columns.stream()).toList());
    for (Line line : lines) {
      List<String> cells = new ArrayList<>(List.of(line.label()));
      for (String column : columns) {
        Line shown = column.equals("Java") ? line : Line.cost(column, 0);
        cells.add(Figures.cell(shown, figures.values(column, line)));
      }
      rows.add(cells);
    }
    return Figures.align(rows);
  }
}
