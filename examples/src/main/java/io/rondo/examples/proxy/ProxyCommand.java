package io.rondo.examples.proxy;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Service;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.ClientCommand;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.Pass;
import io.rondo.proxy.LocalProxy;
import io.rondo.proxy.trustees.Charter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rondo proxy}. */
@Command(
    name = "proxy",
    description =
        "Runs a local HTTP and SOCKS5 proxy that reaches sites through circuits of relays.",
    footer = {
      "%nExample, with two members and one `rondo node --gateway` running:",
      "  rondo proxy",
      "  curl --proxy http://127.0.0.1:8118 https://example.org/"
    })
public final class ProxyCommand extends ClientCommand {
  private static final Address ANY_PORT = new Address("127.0.0.1", 0);
  private static final Duration FIRST_LOOK = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofSeconds(2);

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description = "The HTTP proxy (default 127.0.0.1:8118, or any free port beside --socks).")
  private @Nullable Address http;

  @Option(
      names = "--socks",
      paramLabel = "HOST:PORT",
      description = "The SOCKS5 proxy (default 127.0.0.1:1080, or any free port beside --http).")
  private @Nullable Address socks;

  @Option(
      names = "--relays",
      paramLabel = "N",
      description = "Relays before the gateway, from 2 to 6 (default 2).")
  private int relays = 2;

  @Option(
      names = "--cache",
      paramLabel = "MIB",
      description = "The cache's memory (default: an eighth of the heap, up to 256).")
  private @Nullable Integer cacheMebibytes;

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    if (relays < 2 || relays > 6) {
      throw Failure.badInput("--relays must be from 2 to 6, got %d", relays);
    }
    ProxyRoles.checkAtLeast(0, "--cache", cacheMebibytes);
    return Service.untilStopped(stop -> serve(terminal, stop));
  }

  /** One at a time, as a gateway among the seeds could match the user's arrival to a circuit. */
  @Override
  protected List<List<Address>> turnsOf(List<Address> seeds, Home home) {
    return Lists.partition(new OwnGateways(home).lastAmong(seeds), 1);
  }

  private void serve(Terminal terminal, Stop stop) throws IOException {
    boolean usual = http == null && socks == null;
    Address forHttp = usual ? new Address("127.0.0.1", 8118) : requireNonNullElse(http, ANY_PORT);
    Address forSocks = usual ? new Address("127.0.0.1", 1080) : requireNonNullElse(socks, ANY_PORT);
    Home home = home(terminal);
    Pass pass = pass(terminal);
    Optional<Charter> charter = TrusteeFiles.accepted(home);
    // Trustees must be able to name someone; without them, a new key each run leaves less trace.
    Identity identity =
        charter.isEmpty()
            ? Identity.generate()
            : home.identity("proxy-identity-" + Math.max(forHttp.port(), forSocks.port()));
    try (Node client = connect(pass, terminal, builder -> builder.identity(identity));
        LocalProxy proxy = start(client, home, charter, forHttp, forSocks)) {
      if (stop.comesBefore(
          proxy.ready().completeOnTimeout(null, FIRST_LOOK.toSeconds(), SECONDS))) {
        return;
      }
      terminal.note(
          "%s",
          charter
              .map(terms -> "Circuits are recorded as " + client.id() + "'s, under " + terms + ".")
              .orElse("No trustees are accepted here, so nothing is recorded."));
      if (!proxy.httpAddress().getAddress().isLoopbackAddress()
          || !proxy.socksAddress().getAddress().isLoopbackAddress()) {
        terminal.note("Anyone who can reach this address can use the proxy; it asks no password.");
      }
      Address bound = new Address(forHttp.host(), proxy.httpAddress().getPort());
      terminal.print(
          "ready http://%s socks5h://%s pac=http://%s/proxy.pac",
          bound, new Address(forSocks.host(), proxy.socksAddress().getPort()), bound);
      Optional<String> told = Optional.empty();
      do {
        Optional<String> missing = proxy.status().join().missing();
        if (!missing.equals(told)) {
          terminal.note("%s", missing.map(why -> "Refusing requests: " + why).orElse("Working."));
          told = missing;
        }
      } while (!stop.comesWithin(POLL));
    }
  }

  private LocalProxy start(
      Node client, Home home, Optional<Charter> charter, Address forHttp, Address forSocks) {
    LocalProxy.Builder builder =
        LocalProxy.builder(client)
            .http(forHttp.toString())
            .socks(forSocks.toString())
            .relays(relays)
            .folder(home.directory().resolve("proxy"));
    charter.ifPresent(builder::trustees);
    if (cacheMebibytes != null) {
      builder.cacheBytes((long) cacheMebibytes << 20);
    }
    try {
      return builder.start();
    } catch (UncheckedIOException e) {
      throw new Failure(Exit.COULD_NOT_ASK, "%s", e.getMessage()).causedBy(e);
    }
  }
}
