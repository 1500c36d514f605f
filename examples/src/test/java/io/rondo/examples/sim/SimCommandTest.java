package io.rondo.examples.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import io.rondo.examples.Rondo;
import io.rondo.examples.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

class SimCommandTest {
  private record Outcome(int status, String out, String err) {}

  @Test
  void lookupsPrintsOneJsonObjectThatTheSeedRepeats() throws IOException {
    String command = "lookups --routing chord --nodes 64 --paper --json --seed ";
    Outcome outcome = sim(command + 5);
    JsonNode json = new ObjectMapper().readTree(outcome.out());
    assertThat(outcome.status()).isZero();
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly("meanHops", "p99Hops", "failed", "meanLinks");
    assertThat(json.get("meanHops").asDouble()).isCloseTo(4, withinPercentage(10));
    assertThat(json.get("failed").asInt()).isZero();
    assertThat(sim(command + 5)).isEqualTo(outcome);
    assertThat(sim(command + 6)).isNotEqualTo(outcome);
  }

  @Test
  void lookupsPrintsTextForPeople() {
    assertThat(sim("lookups --routing symphony --nodes 2 --grow").out())
        .contains("by symphony among 2 nodes, grown", "failed      0");
  }

  @ParameterizedTest
  @CsvSource({
    "lookups --nodes 1, --nodes must be between 2 and 100000",
    "lookups --nodes 1000000, --nodes must be between 2 and 100000",
    "lookups --nodes many, 'many'",
    "lookups --nodes 5000 --grow, grown to at most 4096",
    "lookups --routing pastry, chord or symphony",
    "lookups --routing chord --links 4, --links is for symphony",
    "lookups --routing symphony --links 0, between 1 and 64",
    "figure nonesuch, chord-failures",
    "figure chord-path --nodes 0, --nodes must be between"
  })
  void nonsenseIsRefusedWithItsCause(String command, String cause) {
    Outcome outcome = sim(command);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains(cause);
  }

  @ParameterizedTest
  @CsvSource({"chord-path, 2, 6", "chord-failures, 6, 6", "symphony-links, 5, 5"})
  void aFigureIsWrittenAsCsvAndSvg(String name, int rows, int marks, @TempDir Path dir)
      throws Exception {
    Outcome outcome = sim("figure " + name + " --nodes 4 --out", dir.toString());
    assertThat(outcome.status()).isZero();
    assertThat(dir.resolve(name + ".csv")).hasContent(outcome.out());
    assertThat(outcome.out().lines().skip(1)).hasSize(rows).allMatch(row -> row.endsWith(",0"));
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(dir.resolve(name + ".svg").toFile());
    assertThat(svg.getElementsByTagName("circle").getLength()).isGreaterThanOrEqualTo(marks);
  }

  @Test
  void scaleGivesTheCostsOfEachSize(@TempDir Path dir) {
    List<String> rows = sim("figure scale --nodes 20 --out", dir.toString()).out().lines().toList();
    assertThat(rows).hasSize(4);
    assertThat(cell(rows, "nodes")).isEqualTo(20);
    assertThat(cell(rows, "chord_failed")).isZero();
    assertThat(cell(rows, "symphony_hops")).isBetween(0.5, 2.0);
    assertThat(cell(rows, "chord_packets_a_second")).isBetween(1.0, 20.0);
    assertThat(cell(rows, "fullest_load")).isGreaterThan(1);
  }

  /** Reads a column of a CSV's last row. */
  private static double cell(List<String> rows, String column) {
    Splitter commas = Splitter.on(',');
    int index = commas.splitToList(rows.get(0)).indexOf(column);
    return Double.parseDouble(commas.splitToList(rows.get(rows.size() - 1)).get(index));
  }

  @Test
  void churnChangesTheRingWhileAlmostEveryLookupSucceeds() {
    Simulation sim = Simulation.laidOut(1, Chord.paper(20), 64);
    List<Node> founders = sim.nodes();
    Tally tally = Churn.run(sim, 0.4);
    assertThat(tally.count()).isEqualTo(LookupFigures.LOOKUPS);
    assertThat(tally.failed()).isLessThan(100);
    assertThat(sim.nodes()).anyMatch(node -> !founders.contains(node));
    assertThat(founders).anyMatch(node -> !sim.nodes().contains(node));
  }

  @Test
  void anAnswerThatIsNotTheTrueOwnerCountsAsFailed() {
    Simulation sim = Simulation.laidOut(1, Chord.routing(), 32);
    Tally tally = new Tally(new Roster(sim.nodes().subList(0, 16)), sim.random());
    for (int i = 0; i < 100; i++) {
      tally.lookUp().join();
    }
    assertThat(tally.failed()).isBetween(20, 80);
  }

  private static Outcome sim(String words, String... more) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Rondo.run(
            new Terminal(InputStream.nullInputStream(), out, err, Map.of()),
            ObjectArrays.concat(("sim " + words).split(" "), more, String.class));
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
