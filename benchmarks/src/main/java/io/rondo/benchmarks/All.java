package io.rondo.benchmarks;

import io.rondo.benchmarks.soak.SoakSuite;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code benchmarks/run all}. */
@Command(name = "all", description = "Every suite but the soak, in over an hour.")
final class All implements Callable<Integer> {
  /** Both sides of the proxy's and SQL's comparisons go on getting faster after 30 seconds. */
  private static final Map<String, String> LONGER =
      Map.of("proxy", "proxy --warmup 48", "sql", "sql --warmup 60");

  private static final List<String> HEADLINES =
      List.of(
          "store --contenders rondo,hazelcast,hazelcast-backup-reads --rows put,get --rounds 3",
          "token --members 3 --bytes 100 --no-kill --rounds 3",
          "locks --warmup 15 --rounds 3 --round 1",
          "agreement --warmup 15 --rounds 3 --only rondo,etcd,failover",
          "pki --warmup 16 --round 0.3",
          "search --contenders rondo,hazelcast --queries 500 --warmup 28 --rounds 3 --round 1.3",
          "vpn --rounds 3",
          "proxy --warmup 48 --rounds 3",
          "sql --only rondo,ignite --no-extras --warmup 60 --round 0.8");

  @Option(
      names = "--headlines",
      description = "Only each module's comparison with its peers, in about 20 minutes.")
  boolean headlines;

  @Override
  public Integer call() {
    return (headlines ? HEADLINES : whole()).stream().mapToInt(All::run).max().orElseThrow();
  }

  private static List<String> whole() {
    return new CommandLine(new Benchmarks())
        .getSubcommands().entrySet().stream()
            .filter(
                suite -> {
                  Object command = suite.getValue().getCommand();
                  return !(command instanceof All || command instanceof SoakSuite);
                })
            .map(suite -> LONGER.getOrDefault(suite.getKey(), suite.getKey()))
            .toList();
  }

  private static int run(String arguments) {
    System.out.printf("%nbenchmarks/run %s%n", arguments);
    return new CommandLine(new Benchmarks()).execute(arguments.split(" "));
  }
}
