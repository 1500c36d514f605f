package io.rondo.examples.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Repeats one of the papers' experiments. */
@Command(
    name = "figure",
    description = "Repeats a paper's experiment, prints it, and writes NAME.csv and NAME.svg.",
    footer = {"%nExample:", "  rondo sim figure chord-failures --out figures"})
final class FigureCommand extends Subcommand {
  private static final ImmutableMap<String, Function<Experiments, Figure>> FIGURES =
      ImmutableMap.of(
          "chord-path",
          Experiments::chordPath,
          "chord-failures",
          Experiments::chordFailures,
          "chord-churn",
          Experiments::chordChurn,
          "symphony-links",
          Experiments::symphonyLinks,
          "scale",
          Experiments::scale,
          "placement",
          Experiments::placement,
          "anonymity",
          Experiments::anonymity);

  @Parameters(
      paramLabel = "NAME",
      description = {
        "chord-path: hops against the ring's size",
        "chord-failures: up to half of the nodes crash at once",
        "chord-churn: failed lookups as nodes come and go",
        "symphony-links: hops against long links",
        "scale: hops, links, upkeep and load over a hundredfold growth, up to --nodes",
        "placement: the fullest member of small rings, with chosen and random keys",
        "anonymity: how often colluding relays unmask the proxy's users"
      })
  String name = "";

  @Option(names = "--out", paramLabel = "DIR", description = "Where to write (default: here).")
  Path out = Path.of("");

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "The size of the largest ring, if not the paper's. Smaller is quicker.")
  @Nullable Integer nodes;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "The same seed gives the same figure (default ${DEFAULT-VALUE}).")
  long seed = 1;

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    Function<Experiments, Figure> experiment = FIGURES.get(name);
    if (experiment == null) {
      throw Failure.badInput(
          "there is no figure '%s'; there are %s", name, String.join(", ", FIGURES.keySet()));
    }
    if (nodes != null) {
      Rings.checkSize(nodes);
    }
    // The simulated stores are empty, so the ranges that an experiment breaks are no news.
    System.setProperty("org.slf4j.simpleLogger.log.io.rondo.core.store", "error");
    Files.createDirectories(out.toAbsolutePath());
    Figure figure = experiment.apply(new Experiments(seed, nodes, terminal));
    String csv = figure.toCsv();
    terminal.write(csv.getBytes(UTF_8));
    terminal.note(
        "Wrote %s and %s",
        Files.writeString(out.resolve(name + ".csv"), csv),
        Files.writeString(out.resolve(name + ".svg"), Plot.svg(figure)));
    return Exit.DONE;
  }
}
