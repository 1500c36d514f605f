package io.rondo.benchmarks.sns;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Line;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Member;
import io.rondo.sns.PostId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The social network against the times that it promises. It has no peer that runs here. */
@Command(name = "sns", description = "Times the timeline, a post's delivery, and replacing a key.")
public final class SnsSuite implements Callable<Integer> {
  private static final int PAGES = 200;
  private static final int WARM_UP_PAGES = 300;

  /** How much slower a timeline may seem, through noise, before it counts as slowed by history. */
  private static final double NOISE = 1.5;

  @Option(names = "--friends", description = "The reader's friends (default 200; 0 to skip).")
  private int friends = 200;

  @Option(names = "--posts", description = "Each one's posts at first (default 100).")
  private int posts = 100;

  @Option(names = "--growth", description = "How many times as many they then have (default 10).")
  private int growth = 10;

  @Option(names = "--readers", description = "The readers of the key (default 2000; 0 to skip).")
  private int readers = 2000;

  @Option(names = "--rounds", description = "Rounds of all but the warm timeline (default 5).")
  private int rounds = 5;

  private final List<List<String>> rows = new ArrayList<>();
  private boolean kept = true;

  @Override
  public Integer call() throws IOException {
    rows.add(List.of("milliseconds", "median", "most", "promised"));
    if (friends > 0) {
      try (Stage stage = new Stage()) {
        timeline(new Timeline(stage, friends));
      }
    }
    if (readers > 0) {
      try (Stage stage = new Stage()) {
        replaceKey(stage);
      }
    }
    System.out.print(Figures.align(rows));
    return kept ? 0 : 1;
  }

  private void timeline(Timeline timeline) {
    timeline.openFriends();
    timeline.growTo(posts);
    String size = "%d friends of %d posts".formatted(friends, posts);
    double first = warm(timeline, size, 50);
    measure(
        "A post reaches all %d friends".formatted(friends), rounds, 500, i -> timeline.delivery());
    timeline.closeFriends();
    measure("New device, " + size, rounds, 2000, i -> timeline.onNewDevice());
    measure("The same in a new JVM", rounds, 2000, i -> timeline.inNewProcess());
    if (growth > 1) {
      timeline.openFriends();
      timeline.growTo(posts * growth);
      timeline.closeFriends();
      size = "%d friends of %d posts".formatted(friends, posts * growth);
      warm(timeline, size, first * NOISE);
      measure("New device, " + size, rounds, 2000, i -> timeline.onNewDevice());
    }
  }

  @CanIgnoreReturnValue
  private double warm(Timeline timeline, String size, double promised) {
    timeline.awaitNews();
    IntStream.range(0, WARM_UP_PAGES).forEach(i -> timeline.warm());
    return measure("Timeline, " + size, PAGES, promised, i -> timeline.warm());
  }

  /** Each round ends a friendship and then posts, and checks who can read the post. */
  private void replaceKey(Stage stage) {
    Member author = stage.founder();
    List<AccountId> all = stage.addFriends(readers + rounds);
    author.posts().publish(Draft.of(Audience.friends(), "first")).join();
    List<PostId> written = new ArrayList<>();
    measure(
        "Unfriend, replace the key of %,d, post".formatted(readers),
        rounds,
        2000,
        round -> {
          Stopwatch watch = Stopwatch.createStarted();
          author.people().unfriend(all.get(round)).join();
          written.add(author.posts().publish(Draft.of(Audience.friends(), "next")).join().id());
          return millis(watch);
        });
    try (Member stayed = stage.person(all.size() - 1).open().join()) {
      for (int round = 0; round < rounds; round++) {
        try (Member gone = stage.person(round).open().join()) {
          checkState(
              stayed.posts().get(written.get(round)).join().isPresent(), "a friend cannot read");
          checkState(
              gone.posts().get(written.get(round)).join().isEmpty(), "a former friend can read");
        }
      }
    }
  }

  @CanIgnoreReturnValue
  private double measure(String label, int count, double promised, IntToDoubleFunction round) {
    List<Double> millis = IntStream.range(0, count).mapToDouble(round).boxed().toList();
    double median = Quantiles.median().compute(millis);
    Line line = new Line(label, 1, false);
    kept &= median <= promised;
    rows.add(
        List.of(
            label,
            Figures.cell(line, millis),
            Figures.cell(line, List.of(Collections.max(millis))),
            Figures.cell(line, List.of(promised))));
    System.err.printf("%tT %s: %.1f ms%n", System.currentTimeMillis(), label, median);
    return median;
  }

  static double millis(Stopwatch watch) {
    return watch.elapsed().toNanos() / 1e6;
  }
}
