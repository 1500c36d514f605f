package io.rondo.benchmarks.sql;

import io.rondo.benchmarks.harness.Pace;
import io.rondo.benchmarks.harness.Trials;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run sql}: point queries, inserts and a grouping. */
@Command(
    name = "sql",
    description =
        "The SQL database beside Apache Ignite, on three members with three copies; then on disk,"
            + " and under pgbench if that is installed (about 5 minutes).",
    footer = "%nExample: benchmarks/run sql --only rondo,ignite")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class SqlSuite implements Callable<Integer> {
  private static final List<String> CONTENDERS = List.of("rondo", "ignite", "rondo-disk");

  /** Ignite does not start without these. */
  private static final List<String> OPENED =
      List.of(
          "java.io",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.math",
          "java.net",
          "java.nio",
          "java.text",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.concurrent.locks",
          "jdk.internal.access",
          "jdk.internal.misc",
          "sun.util.calendar");

  /** The options that the suite hands on to each trial. */
  static final class Options {
    @Mixin Pace pace;

    @Option(
        names = "--only",
        split = ",",
        paramLabel = "rondo|ignite|rondo-disk",
        description = "Whom to run.")
    List<String> only = CONTENDERS;

    @Option(
        names = "--no-extras",
        description = "Leave out pgbench, and the store's gets one by one.")
    boolean noExtras;

    @Option(
        names = "--rows",
        paramLabel = "REGEX",
        description = "Only the rows whose label has this.")
    Pattern rows = Pattern.compile("");
  }

  @Spec CommandSpec spec;
  @Mixin Options options;

  SqlSuite() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!CONTENDERS.containsAll(options.only)) {
      throw new ParameterException(spec.commandLine(), "--only takes " + CONTENDERS);
    }
    String[] flags =
        Stream.concat(
                OPENED.stream().map(each -> "java.base/" + each), Stream.of("java.sql/java.sql"))
            .map(each -> "--add-opens=" + each + "=ALL-UNNAMED")
            .toArray(String[]::new);
    Trials trials = new Trials(spec, options.pace, flags);
    for (String contender : options.only) {
      trials.run(SqlTrial.class, contender);
    }
    return trials.finish(trials.figures().table("3 members, 3 copies, 200,000 rows", "rondo"));
  }
}
