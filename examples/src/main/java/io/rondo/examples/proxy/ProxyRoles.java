package io.rondo.examples.proxy;

import com.google.common.base.Throwables;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.proxy.Gateway;
import io.rondo.proxy.Relay;
import io.rondo.proxy.trustees.Charter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code rondo node} that concern the proxy, and what they start. */
public final class ProxyRoles {
  @Option(names = "--no-relay", description = "Do not relay the circuits of `rondo proxy`.")
  private boolean noRelay;

  @Option(
      names = "--gateway",
      description = "Fetch for users of `rondo proxy`, from ports 80 and 443 of public addresses.")
  private boolean gateway;

  @Option(
      names = "--gateway-allow",
      paramLabel = "CIDR:PORT",
      split = ",",
      description = "Allow this too; also NAME:PORT, *.DOMAIN:PORT, *:FIRST-LAST or CIDR:*.")
  private List<String> allowed = new ArrayList<>();

  @Option(
      names = "--gateway-deny",
      paramLabel = "CIDR:PORT",
      split = ",",
      description = "Refuse this, whatever is allowed. It has the same forms.")
  private List<String> denied = new ArrayList<>();

  @Option(names = "--gateway-only", description = "Allow nothing but what --gateway-allow names.")
  private boolean onlyAllowed;

  @Option(names = "--gateway-requests", paramLabel = "N", description = "Most requests a second.")
  private @Nullable Integer requests;

  @Option(
      names = "--gateway-connections",
      paramLabel = "N",
      description = "Most new connections to sites a second (default 500).")
  private @Nullable Integer connections;

  @Option(names = "--gateway-bandwidth", paramLabel = "KIB", description = "Most KiB a second.")
  private @Nullable Integer kibibytes;

  @Option(
      names = "--gateway-cache",
      paramLabel = "MIB",
      description = "The cache's memory (default: an eighth of the heap, up to 256).")
  private @Nullable Integer cacheMebibytes;

  @Option(
      names = "--gateway-memory",
      paramLabel = "MIB",
      description = "The memory of all circuits together (default: a third of the heap).")
  private @Nullable Integer memoryMebibytes;

  /** Creates the defaults. */
  public ProxyRoles() {}

  /** Throws if the options are bad, before anything is started. */
  public void check() {
    if (!gateway
        && (onlyAllowed
            || allowed.size() + denied.size() > 0
            || Stream.of(requests, connections, kibibytes, cacheMebibytes, memoryMebibytes)
                .anyMatch(Objects::nonNull))) {
      throw Failure.badInput("the --gateway-... options need --gateway");
    }
    if (onlyAllowed && allowed.isEmpty()) {
      throw Failure.badInput("--gateway-only needs --gateway-allow");
    }
    allowed.forEach(Gateway::checkRule);
    denied.forEach(Gateway::checkRule);
    checkAtLeast(1, "--gateway-requests", requests);
    checkAtLeast(1, "--gateway-connections", connections);
    checkAtLeast(1, "--gateway-bandwidth", kibibytes);
    checkAtLeast(0, "--gateway-cache", cacheMebibytes);
    checkAtLeast(4, "--gateway-memory", memoryMebibytes);
  }

  static void checkAtLeast(int least, String option, @Nullable Integer value) {
    if (value != null && value < least) {
      throw Failure.badInput("%s must be at least %d, got %d", option, least, value);
    }
  }

  /** Starts the roles on a node that is ready, and returns what ends them. */
  public Registration start(Node node, Home home, Folder folder, Terminal terminal)
      throws IOException {
    new OwnGateways(home).note(node.self().address(), gateway);
    Optional<Gateway> fetching = startGateway(node, home, folder, terminal);
    Optional<Relay> relay = noRelay ? Optional.empty() : Optional.of(Relay.start(node));
    return () -> {
      fetching.ifPresent(Gateway::close);
      relay.ifPresent(Relay::close);
    };
  }

  private Optional<Gateway> startGateway(Node node, Home home, Folder folder, Terminal terminal)
      throws IOException {
    if (!gateway) {
      return Optional.empty();
    }
    Gateway.Builder builder = Gateway.builder(node);
    allowed.forEach(builder::allow);
    denied.forEach(builder::deny);
    if (onlyAllowed) {
      builder.onlyAllowed();
    }
    Optional.ofNullable(requests).ifPresent(builder::requestsASecond);
    Optional.ofNullable(connections).ifPresent(builder::connectionsASecond);
    Optional.ofNullable(kibibytes).ifPresent(rate -> builder.bytesASecond((long) rate << 10));
    Optional.ofNullable(cacheMebibytes).ifPresent(size -> builder.cacheBytes((long) size << 20));
    Optional.ofNullable(memoryMebibytes).ifPresent(size -> builder.memoryBytes((long) size << 20));
    Optional<Charter> charter = TrusteeFiles.accepted(home);
    charter.ifPresent(terms -> builder.trustees(terms, folder.path().resolve(TrusteeFiles.LEDGER)));
    Gateway started = builder.start();
    try {
      started.ready().join();
    } catch (CompletionException e) {
      started.close();
      throw new Failure(
              Exit.COULD_NOT_ASK,
              "cannot be a gateway: %s\nThe CA grants it with `rondo invite NAME --gateway`.",
              Throwables.getRootCause(e).getMessage())
          .causedBy(e);
    }
    terminal.note(
        "Serving as a gateway: sites will see this machine's address. %s",
        charter.map(terms -> "Recording under " + terms + ".").orElse("Nothing is recorded."));
    return Optional.of(started);
  }
}
