package io.rondo.examples.home;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.async.Futures;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.pki.network.Machine;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;

/** A command that talks to a ring as a client: it holds nothing, and has a new key each run. */
public abstract class ClientCommand extends Subcommand {
  /** Enough to ride out a stumble, and too short to keep a script waiting for a dead seed. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private static final Duration RENEWAL_PATIENCE = Duration.ofSeconds(2);

  @Mixin private NetworkOptions network = new NetworkOptions();

  /** Returns a client that has reached the ring. The caller closes it. */
  protected final Node connect(Terminal terminal) throws IOException {
    return connect(pass(terminal), terminal);
  }

  /** Returns the home that the options name, without making it. */
  protected final Home home(Terminal terminal) {
    return network.home(terminal);
  }

  /** Returns the network that the user named, or else the home's. */
  protected final Pass pass(Terminal terminal) throws IOException {
    return network.pass(terminal).orElseThrow(() -> Advice.noNetwork(network.home(terminal)));
  }

  /** As {@link #connect(Terminal)}, with a pass that is at hand. */
  protected final Node connect(Pass pass, Terminal terminal) throws IOException {
    Node client = connect(pass, terminal, builder -> {});
    pass.machine().ifPresent(machine -> renew(machine, client, terminal));
    return client;
  }

  /** As {@link #connect(Pass, Terminal)}, with more settings for the client. */
  protected final Node connect(Pass pass, Terminal terminal, Consumer<Node.Builder> settings)
      throws IOException {
    Home home = network.home(terminal);
    List<Address> named = network.namedSeeds(terminal);
    List<Address> known = named.isEmpty() ? home.seeds() : named;
    List<Address> seeds = known.isEmpty() ? List.of(NetworkOptions.DEFAULT_ADDRESS) : known;
    Node client = reachInTurn(pass, turnsOf(seeds, home), home, settings);
    try {
      remember(home, pass, seeds, terminal);
      return client;
    } catch (RuntimeException e) {
      client.halt();
      throw e;
    }
  }

  /** Returns the seeds in groups, each of which is tried only if those before it have failed. */
  protected List<List<Address>> turnsOf(List<Address> seeds, Home home) {
    return List.of(seeds);
  }

  private static Node reachInTurn(
      Pass pass, List<List<Address>> turns, Home home, Consumer<Node.Builder> settings) {
    for (int i = 0; ; i++) {
      try {
        return reach(pass, turns.get(i), home, settings);
      } catch (Failure e) {
        if (i == turns.size() - 1) {
          throw e;
        }
      }
    }
  }

  static Node reach(Pass pass, List<Address> seeds, Home home, Consumer<Node.Builder> settings) {
    // Members route for a client, so it gets into a ring of any routing.
    Node.Builder builder = Node.builder(pass.network(), Chord.routing()).client();
    seeds.forEach(seed -> builder.join(seed.toString()));
    settings.accept(builder);
    Node client = builder.start();
    try {
      client.ready(PATIENCE).join();
      return client;
    } catch (CompletionException e) {
      client.halt();
      throw Advice.notIn(Futures.cause(e), home);
    }
  }

  /** A machine that only runs short commands would otherwise never stay long enough to renew. */
  private static void renew(Machine machine, Node client, Terminal terminal) {
    try {
      machine.renewIfDue(client, Instant.now(), RENEWAL_PATIENCE).join();
    } catch (CompletionException e) {
      terminal.note(
          "This machine's certificate, good until %s, is due for renewal, which needs `rondo pki serve`.",
          machine.certificate().getNotAfter().toInstant());
    }
  }

  /** A client can do its work without a home, as in a read-only container. */
  private static void remember(Home home, Pass pass, List<Address> seeds, Terminal terminal) {
    try {
      home.remember(pass, seeds);
    } catch (IOException e) {
      terminal.note("Cannot write to %s, so the network is not remembered.", home.directory());
    }
  }
}
