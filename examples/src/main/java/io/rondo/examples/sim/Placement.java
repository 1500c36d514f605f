package io.rondo.examples.sim;

import static io.rondo.examples.sim.Figure.Style.CSV_ONLY;
import static io.rondo.examples.sim.Figure.Style.MEASURED;

import io.rondo.chord.Chord;
import io.rondo.core.sim.Simulation;
import io.rondo.examples.sim.Figure.Axis;
import io.rondo.examples.sim.Figure.Column;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fullest member of many rings as they grow one by one, with chosen keys and with random. */
final class Placement {
  private static final int RINGS = 100;
  private static final int STEP = 2;

  private Placement() {}

  static Figure figure(long seed, int largest) {
    List<Integer> sizes =
        IntStream.iterate(STEP, size -> size <= largest, size -> size + STEP).boxed().toList();
    List<DoubleSummaryStatistics> chosen = fullest(seed, sizes, true);
    List<DoubleSummaryStatistics> random = fullest(seed, sizes, false);
    return new Figure(
        "The fullest member of a ring, over %d rings".formatted(RINGS),
        new Axis("members", "members", sizes.stream().map(Double::valueOf).toList()),
        "its share, as a multiple of the mean",
        Stream.concat(columns("chosen", chosen), columns("random", random)).toList());
  }

  private static List<DoubleSummaryStatistics> fullest(
      long seed, List<Integer> sizes, boolean chosen) {
    List<DoubleSummaryStatistics> bySize =
        Stream.generate(DoubleSummaryStatistics::new).limit(sizes.size()).toList();
    for (long each : new SplittableRandom(seed).longs(RINGS).toArray()) {
      Simulation sim = Simulation.of(each, Chord.routing(), 0);
      sim.chooseKeys(chosen);
      for (int i = 0; i < sizes.size(); i++) {
        while (sim.nodes().size() < sizes.get(i)) {
          sim.add().ready().join();
        }
        bySize.get(i).accept(Load.of(sim).fullest());
      }
    }
    return bySize;
  }

  private static Stream<Column> columns(String keys, List<DoubleSummaryStatistics> bySize) {
    return Stream.of(
        new Column(
            keys + "_mean",
            keys + " keys",
            MEASURED,
            bySize.stream().map(DoubleSummaryStatistics::getAverage).toList()),
        new Column(
            keys + "_worst",
            "",
            CSV_ONLY,
            bySize.stream().map(DoubleSummaryStatistics::getMax).toList()));
  }
}
