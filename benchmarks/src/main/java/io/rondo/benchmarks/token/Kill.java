package io.rondo.benchmarks.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.benchmarks.harness.Jvm;
import io.rondo.chord.Chord;
import io.rondo.core.Group;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** How long a group of three stands still when one member's process is killed. */
final class Kill {
  private Kill() {}

  /** Runs the victim, which is given a seed, and the network's secret as its input. */
  public static void main(String[] args) throws IOException {
    Secret secret = Secret.parse(new String(System.in.readAllBytes(), UTF_8));
    Node node = Node.builder(Network.withSecret(secret), Chord.routing()).join(args[0]).start();
    Group<byte[]> group = node.group(RondoCluster.GROUP);
    group.join((sender, message) -> {}).join();
    while (true) {
      group.send(new byte[100]).join();
    }
  }

  /**
   * A safe message sent after the kill can be delivered only once the victim is out of the view.
   */
  static List<Double> resumingMillis(int rounds) throws IOException, InterruptedException {
    Cluster.Sink ignore = (array, offset, length) -> {};
    List<Double> millis = new ArrayList<>();
    try (RondoCluster cluster = new RondoCluster(List.of(ignore, ignore))) {
      Group<byte[]> group = cluster.groups.get(0);
      for (int round = 0; round < rounds; round++) {
        Process victim = start(cluster);
        long killed;
        try {
          group.awaitMembers(3, RondoCluster.PATIENCE).join();
          Thread.sleep(500);
        } finally {
          killed = System.nanoTime();
          victim.destroyForcibly().waitFor();
        }
        group.sendSafe(new byte[100]).join();
        millis.add((System.nanoTime() - killed) / 1e6);
        Thread.sleep(200);
      }
    }
    return millis;
  }

  private static Process start(RondoCluster cluster) throws IOException {
    Process victim =
        new ProcessBuilder(
                Jvm.command(
                    Kill.class,
                    List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"),
                    cluster.nodes.get(0).address()))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (OutputStream in = victim.getOutputStream()) {
      in.write(cluster.secret.reveal().getBytes(UTF_8));
    }
    return victim;
  }
}
