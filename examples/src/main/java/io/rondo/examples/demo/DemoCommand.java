package io.rondo.examples.demo;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rondo.core.Bucket;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.identity.Secret;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.JsonOption;
import io.rondo.examples.cli.RoutingName;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.sns.SnsDemoCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rondo demo}. */
@Command(
    name = "demo",
    description = "Starts real nodes on loopback, crashes some, and tours every module.",
    footer = {"%nExample:", "  rondo demo --routing symphony"},
    subcommands = SnsDemoCommand.class)
public final class DemoCommand extends Subcommand {
  private static final int MEMBERS = 7;
  private static final int COPIES = 3;

  /** As many as there are copies, so that without repair a key could be lost. */
  private static final int CRASHES = COPIES;

  private static final int KEYS = 1000;
  private static final Duration REPAIR_LIMIT = Duration.ofMinutes(1);
  private static final Duration REPAIR_POLL = Duration.ofMillis(20);

  @Mixin private JsonOption json = new JsonOption();

  @Option(
      names = "--routing",
      paramLabel = "chord|symphony",
      description = "The routing (default chord).")
  private RoutingName routing = RoutingName.CHORD;

  private final List<Node> members = new ArrayList<>();

  record Summary(String routing, int started, int crashed, int stored, int readBack) {}

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    Terminal story =
        json.isSet()
            ? new Terminal(terminal.in(), terminal.err(), terminal.err(), terminal.environment())
            : terminal;
    Network network = Network.withSecret(Secret.generate());
    try {
      String[] seeds = startRing(network);
      story.print(
          "Started %d nodes on loopback, with %s routing and TLS.", members.size(), routing);
      int readBack;
      try (Node client = client(network, seeds)) {
        readBack = storeAndCrash(client.bucket("squares", String.class), story);
      }
      story.print("Nothing was lost. The same ring carries all the rest:");
      Tour.take(members, () -> client(network, members.get(0).address()), story);
      story.print("To run a ring of your own: rondo node");
      if (json.isSet()) {
        terminal.printJson(
            new Summary(routing.toString(), MEMBERS, MEMBERS - members.size(), KEYS, readBack));
      }
      return Exit.DONE;
    } finally {
      members.forEach(Node::halt);
    }
  }

  private Node client(Network network, String... seeds) {
    return Node.builder(network, routing.routing()).client().join(seeds).start();
  }

  private String[] startRing(Network network) {
    while (members.size() < MEMBERS) {
      Node.Builder builder =
          Tour.prepare(Node.builder(network, routing.routing())).replicas(COPIES);
      Node member = (members.isEmpty() ? builder : builder.join(members.get(0).address())).start();
      members.add(member);
      member.ready().join();
    }
    awaitCopies(0);
    return members.stream().map(Node::address).toArray(String[]::new);
  }

  private int storeAndCrash(Bucket<String> bucket, Terminal story) {
    Map<String, String> squares = new LinkedHashMap<>();
    for (int i = 0; i < KEYS; i++) {
      squares.put("square of " + i, Integer.toString(i * i));
    }
    bucket.putAll(squares).join();
    story.print("Stored %d keys: %d copies in all.", squares.size(), awaitCopies(KEYS * COPIES));

    for (int crash = 0; crash < CRASHES; crash++) {
      Node victim = members.remove(0);
      long held = victim.status().join().entries();
      victim.halt();
      story.print("Crashed %s, which held %d copies.", victim.address(), held);
      Stopwatch sinceCrash = Stopwatch.createStarted();
      story.print("  All %d keys still read correctly.", verify(bucket, squares));
      long copies = awaitCopies(KEYS * COPIES);
      story.print(
          "  %d ms after the crash, %d nodes hold %d copies again.",
          sinceCrash.elapsed().toMillis(), members.size(), copies);
    }
    return verify(bucket, squares);
  }

  private static int verify(Bucket<String> bucket, Map<String, String> stored) {
    Map<String, String> read = bucket.getAll(stored.keySet()).join();
    if (!read.equals(stored)) {
      throw new Failure(Exit.NO, "the demo failed: what was read back is not what was stored");
    }
    return read.size();
  }

  /** Waits until every member is healthy, and they hold {@code wanted} copies between them. */
  private long awaitCopies(long wanted) {
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      List<Status> all = members.stream().map(member -> member.status().join()).toList();
      long copies = all.stream().mapToLong(Status::entries).sum();
      if (copies == wanted && all.stream().allMatch(Status::isHealthy)) {
        return copies;
      }
      if (waited.elapsed().compareTo(REPAIR_LIMIT) > 0) {
        throw new Failure(
            Exit.NO,
            "the demo failed: the ring did not settle, with %d copies of %d",
            copies,
            wanted);
      }
      Uninterruptibles.sleepUninterruptibly(REPAIR_POLL);
    }
  }
}
