package io.rondo.examples.node;

import io.rondo.core.Node;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.NodeFolders;
import io.rondo.examples.home.Pass;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Keeps some of the ring's members in the home, so that a client outlives its first seed, and a
 * node with no data directory yet finds the ring instead of founding a second one.
 */
final class SeedKeeper {
  private static final int MAX_MEMBERS = 8;

  /** A walk costs more on a larger ring, where one member more or less matters less. */
  private static final Duration PAUSE_A_MEMBER = Duration.ofMillis(500);

  private final Home home;
  private final Pass pass;
  private final List<Address> named;
  private List<Address> kept = List.of();

  SeedKeeper(Home home, Pass pass, List<Address> named) {
    this.home = home;
    this.pass = pass;
    this.named = named;
  }

  /** Returns the seeds to start with: those named, and every other member that is remembered. */
  List<Address> seedsFor(Endpoint endpoint) throws IOException {
    return seedsFor(endpoint, NodeFolders.anyHasRun(home));
  }

  /** As {@link #seedsFor(Endpoint)}, for a node that knows whether its home has held data. */
  List<Address> seedsFor(Endpoint endpoint, boolean hasRun) throws IOException {
    List<Address> remembered = new ArrayList<>();
    for (Address seed : home.seeds()) {
      if (!endpoint.isAt(seed)) {
        remembered.add(seed);
      }
    }
    // A node on every interface advertises the one that faces its first seed.
    remembered.sort(Comparator.comparing(NetworkOptions::isLoopback));
    List<Address> seeds = new ArrayList<>(named);
    seeds.addAll(remembered);
    if (named.isEmpty() && !remembered.isEmpty() && hasRun) {
      // A home that was only ever a guest has no business founding the ring anew.
      // Among its own seeds, it founds a ring only if none of the others is on one.
      seeds.add(endpoint.own());
    }
    return seeds;
  }

  /** Binds the home to the network that {@code node} has got into. */
  void start(Node node) throws IOException {
    home.remember(pass, Stream.concat(Stream.of(node.self().address()), named.stream()).toList());
  }

  /** Follows the ring until {@code stop} comes, or throws once the node is put out of it. */
  void follow(Node node, Stop stop, Terminal terminal) {
    Standing standing = new Standing(pass);
    int size;
    do {
      standing.check(node, terminal);
      CompletableFuture<List<Peer>> walk = node.members().exceptionally(failure -> List.of());
      if (stop.comesBefore(walk)) {
        return;
      }
      size = walk.join().size();
      keep(walk.join().stream().map(Peer::address).limit(MAX_MEMBERS).toList(), terminal);
    } while (!stop.comesWithin(PAUSE_A_MEMBER.multipliedBy(Math.max(1, size))));
  }

  /** Trouble with the home is no reason for a running member to stop. */
  private void keep(List<Address> members, Terminal terminal) {
    if (members.isEmpty() || members.equals(kept)) {
      return;
    }
    kept = members;
    try {
      home.remember(pass, Stream.concat(named.stream(), members.stream()).toList());
    } catch (IOException | Failure e) {
      terminal.note("Cannot remember the members in %s: %s", home.seedsFile(), e.getMessage());
    }
  }
}
