package io.rondo.benchmarks.soak;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run soak}: every application at once, on processes that keep failing. */
@Command(
    name = "soak",
    description = "Every application under kills, pauses and partitions (20 minutes; needs root).",
    footer = "%nExample: benchmarks/run soak --minutes 5 --seed 7")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class SoakSuite implements Callable<Integer> {
  private static final Duration CALM = Duration.ofSeconds(3);

  @Spec CommandSpec spec;

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "How long. Default: ${DEFAULT-VALUE}.")
  int minutes = 20;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Picks the faults. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Option(
      names = "--roll-back",
      description = "Lose the last writes of every disk instead, to see the checks fail.")
  boolean rollBack;

  private final List<String> broken = new ArrayList<>();
  private final Multiset<Fault.Kind> struck = EnumMultiset.create(Fault.Kind.class);
  private final Stopwatch clock = Stopwatch.createUnstarted();
  private Duration slowestRecovery = Duration.ZERO;

  SoakSuite() {}

  @Override
  public Integer call() throws Exception {
    if (minutes < 1) {
      throw new ParameterException(spec.commandLine(), "--minutes must be at least 1");
    }
    Path scratch = Path.of(System.getProperty("rondo.scratch", ".")).toAbsolutePath();
    Path logs = Files.createTempDirectory(scratch, "soak");
    System.out.printf("Seed %d. Logs and samples go to %s%n", seed, logs);
    try (Lab lab = new Lab(scratch)) {
      Fleet fleet = new Fleet(lab, logs);
      Usage usage = new Usage(logs.resolve("samples.txt"));
      fleet.start(seed);
      clock.start();
      recover(fleet);
      Random random = new Random(seed);
      Deque<Fault> faults = new ArrayDeque<>();
      do {
        if (faults.isEmpty()) {
          faults.addAll(Fault.deal(random));
        }
        strike(
            rollBack
                ? new Fault(Fault.Kind.ROLL_BACK, Plan.MEMBERS, Duration.ofSeconds(15))
                : faults.remove(),
            fleet);
        Thread.sleep(CALM.toMillis());
        usage.sample(fleet, clock.elapsed().toSeconds());
      } while (!rollBack && clock.elapsed().toMinutes() < minutes);
      report(fleet, usage);
    }
    return broken.isEmpty() ? 0 : 1;
  }

  private void strike(Fault fault, Fleet fleet) throws Exception {
    say(fault.toString());
    fault.strike(fleet);
    struck.add(fault.kind());
    recover(fleet);
  }

  private void recover(Fleet fleet) throws Exception {
    Stopwatch healed = Stopwatch.createStarted();
    fleet.ask(Plan.CLIENT, "health");
    long healthy = healed.elapsed().toSeconds();
    String last = Iterables.getLast(fleet.askAll(Fleet.hosts(), "audit"));
    slowestRecovery = Comparators.max(slowestRecovery, healed.elapsed());
    say(
        "  healthy in %d s, and audited in %d; %s came last"
            .formatted(healthy, healed.elapsed().toSeconds(), last));
    collect(fleet);
  }

  private void collect(Fleet fleet) throws IOException {
    for (String line : fleet.newlyBroken()) {
      say("  " + Orders.BROKEN + line);
      broken.add(line);
    }
  }

  private void say(String text) {
    System.out.printf("%tT %s%n", LocalTime.now(ZoneId.systemDefault()), text);
  }

  private void report(Fleet fleet, Usage usage) throws Exception {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("workload", "steps", "failed tries")));
    for (String tally : Splitter.on(' ').split(fleet.ask(Plan.CLIENT, "tally"))) {
      rows.add(Splitter.on(',').splitToList(tally));
    }
    collect(fleet);
    fleet.kill(Fleet.hosts());
    List<Transcript> transcripts = fleet.transcripts();
    rows.add(List.of("group", Long.toString(Transcript.distinctMessages(transcripts)), "-"));
    broken.addAll(Transcript.judge(transcripts));
    System.out.printf(
        "%n%d s with faults %s; the slowest recovery took %d s.%n%n%s%n%s%n",
        clock.elapsed().toSeconds(),
        Ascii.toLowerCase(struck.toString()),
        slowestRecovery.toSeconds(),
        Figures.align(rows),
        usage.judge(broken));
    broken.forEach(line -> System.out.println(Orders.BROKEN + line));
    System.out.println(broken.isEmpty() ? "Passed." : "FAILED.");
  }
}
