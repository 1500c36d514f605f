package io.rondo.benchmarks.vpn;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Lab;
import io.rondo.benchmarks.harness.Line;
import io.rondo.benchmarks.harness.Pace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run vpn}: iperf3 and ping through Rondo, SoftEther and tinc, in turn. */
@Command(
    name = "vpn",
    description = {
      "iperf3 and ping between two namespaces, beside SoftEther and tinc (about 5 minutes).",
      "It needs root, and Debian's " + VpnSuite.PACKAGES + "."
    },
    footer = "%nExample: sudo benchmarks/run vpn --rounds 3")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class VpnSuite implements Callable<Integer> {
  static final String PACKAGES =
      "iproute2 nftables ethtool iputils-ping iperf3 tinc softether-vpnserver softether-vpnclient softether-vpncmd";

  private static final String RONDO = "rondo";
  private static final String SOFTETHER = "softether";
  private static final String TINC = "tinc";
  private static final int SMALL_BYTES = 64;
  private static final Pattern RECEIVED = Pattern.compile("([\\d.]+) Kbits/sec.*receiver");
  private static final Pattern INTERVAL =
      Pattern.compile("([\\d.]+)-([\\d.]+) +sec.* ([\\d.]+) Kbits/sec *\\n");
  private static final Pattern ROUND_TRIP = Pattern.compile("time=([\\d.]+) ms");

  @Spec CommandSpec spec;
  @Mixin Pace pace;

  @Option(names = "--alone", description = "Leave out SoftEther and tinc.")
  boolean alone;

  private final Figures figures = new Figures();
  private int servers;
  private Lab lab;
  private RondoLan rondo;

  private interface Measure {
    double of(String far) throws Exception;
  }

  VpnSuite() {}

  @Override
  public Integer call() throws Exception {
    pace.check(spec);
    String tools =
        "ip nft ethtool ping iperf3" + (alone ? "" : " tincd vpnserver vpnclient vpncmd");
    String check =
        "[ -w /run ] && for t in " + tools + "; do command -v $t >/dev/null || exit; done";
    if (new ProcessBuilder("sh", "-c", check).start().waitFor() != 0) {
      System.err.println("This suite needs root, and: apt-get install " + PACKAGES);
      System.err.println(
          "Keep apt from starting SoftEther's service, which dials out; docs/vpn.md says how.");
      return 1;
    }
    Path scratch = Path.of(System.getProperty("rondo.scratch", "target")).toAbsolutePath();
    try (Lab made = new Lab(scratch)) {
      lab = made;

      setUp();
      measureAll();
    }
    System.out.printf(
        "%s%n%n%s%n",
        pace, figures.table("iperf3, one stream, " + seconds() + " s a round", RONDO));
    System.out.println(
        "A cell is the median of its rounds, and +- half their range. A ratio above 1 favours Rondo.");
    return 0;
  }

  private void setUp() throws Exception {
    Hosts.addTo(lab);
    rondo = new RondoLan(lab);
    rondo.start(pace.jvmFlags());
    if (!alone) {
      Rivals rivals = new Rivals(lab);
      rivals.startTinc();
      rivals.startSoftEther();
      for (String far : List.of(Rivals.TINC, Rivals.SOFTETHER, Rivals.SOFTETHER_BY_HUB)) {
        Lab.await(far, () -> lab.on(Hosts.LEFT, "ping -c1 -W1 " + far).succeeds());
      }
    }
  }

  private void measureAll() throws Exception {
    Map<String, String> all =
        ImmutableMap.of(RONDO, RondoLan.FAR, SOFTETHER, Rivals.SOFTETHER, TINC, Rivals.TINC);
    warmUp();
    row(Line.rate("Direct, Mbit/s"), all, "direct", this::megabits);
    row(Line.cost("Round trip, us", 0), all, "direct", this::roundTripMicros);
    row(Line.rate("UDP of 64 bytes, packets/s"), all, "direct", this::smallPackets);

    onBothHosts("offload", "off");
    row(Line.rate("Offload off, Mbit/s"), all, "direct", this::megabits);
    // With offload off, each packet of a real wire is dropped on its own.
    onBothHosts("drop", "numgen random mod 100 == 0");
    row(Line.rate("Offload off, 1% loss each way, Mbit/s"), all, "direct", this::megabits);
    onBothHosts("offload", "on");

    onBothHosts("drop", "meta l4proto udp");
    lab.on(Hosts.LEFT, "ping -c1 -w30 " + RondoLan.FAR).finish();
    rondo.awaitPath("relayed");
    warmUp();
    Map<String, String> relayed =
        ImmutableMap.of(RONDO, RondoLan.FAR, SOFTETHER, Rivals.SOFTETHER_BY_HUB);
    row(Line.rate("Through a hub, Mbit/s"), relayed, "relayed", this::megabits);
    row(Line.cost("Round trip through a hub, us", 0), relayed, "relayed", this::roundTripMicros);
    for (int i = 1; i < Hosts.HUBS; i++) {
      figures.add(RONDO, Line.cost("Stall when that hub is killed, ms", 0), stallMillis());
    }
  }

  private void onBothHosts(String verb, String what) throws IOException, InterruptedException {
    lab.arrange(verb, Hosts.LEFT, what);
    lab.arrange(verb, Hosts.RIGHT, what);
  }

  /** The warm-up is shared between the direct path and the relayed one. */
  private void warmUp() throws Exception {
    iperf(RondoLan.FAR, "-t " + Math.max(1, pace.warmup().toSeconds() / 2)).finish();
  }

  private void row(Line line, Map<String, String> contenders, String path, Measure measure)
      throws Exception {
    for (int round = 0; round < pace.rounds(); round++) {
      for (Map.Entry<String, String> contender : contenders.entrySet()) {
        boolean ours = contender.getKey().equals(RONDO);
        if (ours || !alone) {
          figures.add(contender.getKey(), line, measure.of(contender.getValue()));
          checkState(!ours || rondo.isOn(path), "Rondo's path was not %s", path);
        }
      }
    }
    System.err.printf("%s: %s%n", line.label(), Figures.cell(line, figures.values(RONDO, line)));
  }

  private long seconds() {
    return (pace.round().toMillis() + 999) / 1000;
  }

  private Lab.Job iperf(String far, String options) throws Exception {
    int port = 5201 + servers++;
    lab.on(Hosts.RIGHT, "exec iperf3 -s -1 --forceflush -p " + port).awaitOutput("listening");
    return lab.on(
        Hosts.LEFT, "exec iperf3 -f k --forceflush -c %s -p %d %s".formatted(far, port, options));
  }

  private double kilobits(String far, String options) throws Exception {
    String report = iperf(far, options).finish();
    Matcher received = RECEIVED.matcher(report);
    checkState(received.find(), "iperf3 gave no figure: %s", report);
    return Double.parseDouble(received.group(1));
  }

  private double megabits(String far) throws Exception {
    return kilobits(far, "-t " + seconds()) / 1000;
  }

  private double smallPackets(String far) throws Exception {
    return kilobits(far, "-t 1 -u -b 0 -l " + SMALL_BYTES) * 1000 / (SMALL_BYTES * Byte.SIZE);
  }

  private double roundTripMicros(String far) throws Exception {
    String report = lab.on(Hosts.LEFT, "ping -c 100 -i 0.002 " + far).finish();
    return Quantiles.median()
        .compute(
            ROUND_TRIP
                .matcher(report)
                .results()
                .map(time -> 1000 * Double.parseDouble(time.group(1)))
                .toList());
  }

  /** The longest that the receiver of a transfer gets nothing, in steps of a tenth of a second. */
  private double stallMillis() throws Exception {
    Lab.Job transfer = iperf(RondoLan.FAR, "-R -t 5 -i 0.1");
    Lab.await("the transfer", () -> INTERVAL.matcher(transfer.output()).results().count() > 5);
    rondo.killHubInUse();
    double longest = 0;
    double stall = 0;
    for (MatchResult interval : INTERVAL.matcher(transfer.finish()).results().toList()) {
      double length = Double.parseDouble(interval.group(2)) - Double.parseDouble(interval.group(1));
      stall = Double.parseDouble(interval.group(3)) == 0 ? stall + length : 0;
      longest = Math.max(longest, stall);
    }
    checkState(stall == 0, "the transfer did not resume");
    return 1000 * longest;
  }
}
