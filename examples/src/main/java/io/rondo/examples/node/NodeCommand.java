package io.rondo.examples.node;

import static io.rondo.examples.home.NodeFolders.ROUTING;

import io.rondo.bloom.SearchIndex;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.WrongRoutingException;
import io.rondo.core.transport.Address;
import io.rondo.examples.backup.BackupSocket;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.RoutingName;
import io.rondo.examples.cli.Service;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Advice;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.NodeFolders;
import io.rondo.examples.home.Pass;
import io.rondo.examples.http.HttpOptions;
import io.rondo.examples.http.WebServer;
import io.rondo.examples.proxy.ProxyRoles;
import io.rondo.examples.sql.SqlHosting;
import io.rondo.examples.vpn.HubOption;
import io.rondo.pki.Repository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rondo node}. */
@Command(
    name = "node",
    description = "Runs a member of a ring until it is stopped.",
    footer = {
      "%nExample, in two terminals:",
      "  rondo node",
      "  rondo node --listen 127.0.0.1:7401 --join 127.0.0.1:7400"
    })
public class NodeCommand extends Service {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration SECRET_POLL = Duration.ofMillis(100);
  private static final int SECRET_POLLS = 50;

  @Mixin private NetworkOptions network = new NetworkOptions();
  @Mixin private HubOption hub = new HubOption();
  @Mixin private SqlHosting sql = new SqlHosting();
  @Mixin private HttpOptions http = new HttpOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to take connections (default 127.0.0.1:7400).")
  private Address listen = NetworkOptions.DEFAULT_ADDRESS;

  @Option(
      names = "--advertise",
      paramLabel = "HOST:PORT",
      description = "What others are to dial, if not the address listened on.")
  private @Nullable Address advertise;

  @Option(
      names = "--routing",
      paramLabel = "chord|symphony",
      description = "The routing (default: what the ring uses, or chord).")
  private @Nullable RoutingName routing;

  @Option(
      names = "--in-memory",
      description = "Keep no data on disk, and have a new identity at each start.")
  private boolean inMemory;

  @Option(
      names = "--minimum-members",
      paramLabel = "N",
      description = "Refuse to serve in a ring of fewer members (default 1).")
  private int minimumMembers = 1;

  @Mixin private ProxyRoles proxyRoles = new ProxyRoles();

  /** Throws if a subclass's options are bad, before anything is started. */
  protected void checkOptions() {}

  /** Starts what a subclass does on the ready node. If that ends, so does the command. */
  protected CompletableFuture<?> alongside(Node node, Terminal terminal) {
    return new CompletableFuture<>();
  }

  @Override
  @SuppressWarnings("try") // The backup socket works on a thread of its own.
  protected final void serve(Terminal terminal, Stop stop) throws IOException {
    checkOptions();
    proxyRoles.check();
    Home home = network.home(terminal);
    List<Address> named = network.namedSeeds(terminal);
    Endpoint endpoint = Endpoint.of(listen, advertise);
    Pass pass = pass(home, named, terminal, stop);
    http.check(pass.secretFile(home));
    boolean first = named.isEmpty() && !home.isBound();
    SeedKeeper keeper = new SeedKeeper(home, pass, named);

    try (Folder folder = home.claim(NodeFolders.nameFor(endpoint.port()))) {
      if (!inMemory) {
        NodeFolders.takeRestored(folder, home)
            .ifPresent(taken -> terminal.note("Starting from %s.", taken));
      }
      RoutingName tried =
          routing != null
              ? routing
              : folder.recall(ROUTING).map(RoutingName::parse).orElse(RoutingName.CHORD);
      while (true) {
        Node.Builder builder =
            Node.builder(pass.network(), tried.routing()).minimumMembers(minimumMembers);
        builder.rule(SearchIndex.rule());
        if (!inMemory) {
          builder.dataDirectory(folder.data());
        }
        Repository.serve(builder);
        sql.applyTo(builder, terminal);
        endpoint.applyTo(builder);
        keeper.seedsFor(endpoint).forEach(seed -> builder.join(seed.toString()));
        try (Node node = start(builder);
            Registration ranges = sql.start(node, inMemory ? null : folder.path(), terminal);
            BackupSocket ignored = inMemory ? null : offerBackups(folder, node, terminal);
            WebServer web = http.start(node, folder, terminal)) {
          if (first) {
            // With a minimum of members, it is not ready until others have been invited.
            keeper.start(node);
            welcome(node.self().address(), home, pass, terminal);
          }
          if (minimumMembers > 1) {
            terminal.note("Serving only while the ring has %d members or more.", minimumMembers);
          }
          if (!getsReady(node, terminal, stop)) {
            return;
          }
          keeper.start(node);
          folder.keep(ROUTING, tried.toString());
          if (endpoint.host().isAnyLocalAddress()
              && NetworkOptions.isLoopback(node.self().address())) {
            terminal.note(
                "Other machines cannot dial %s; name an address with --advertise.", node.address());
          }
          hub.applyTo(node);
          try (Registration roles = proxyRoles.start(node, home, folder, terminal)) {
            String url = web == null ? "" : " http=" + web.url();
            terminal.print("ready %s id=%s routing=%s%s", node.address(), node.id(), tried, url);
            CompletableFuture<?> work = alongside(node, terminal);
            keeper.follow(node, stop.or(work), terminal);
            if (work.isDone()) {
              work.join();
            }
          }
          return;
        } catch (RefusedException refusal) {
          if (routing != null || !(refusal instanceof WrongRoutingException wrong)) {
            throw Advice.notIn(refusal, home);
          }
          tried = RoutingName.parse(wrong.ringRouting());
        }
      }
    }
  }

  private Pass pass(Home home, List<Address> named, Terminal terminal, Stop stop)
      throws IOException {
    Optional<Pass> pass = network.pass(terminal);
    if (pass.isEmpty() && named.isEmpty()) {
      return home.foundNetwork();
    }
    // The first node may be starting at this moment, in the next terminal.
    int polls = named.stream().allMatch(NetworkOptions::isLoopback) ? SECRET_POLLS : 0;
    while (pass.isEmpty() && polls-- > 0 && !stop.comesWithin(SECRET_POLL)) {
      pass = home.pass();
    }
    return pass.orElseThrow(() -> Advice.noNetwork(home));
  }

  private Node start(Node.Builder builder) {
    try {
      return builder.start();
    } catch (UncheckedIOException e) {
      String problem = String.valueOf(e.getMessage());
      String advice =
          problem.startsWith("cannot listen")
              ? "\nName another address with --listen HOST:PORT."
              : "";
      throw new Failure(Exit.COULD_NOT_ASK, "%s%s", problem, advice).causedBy(e);
    }
  }

  /** Some file systems have no sockets, which is no reason not to serve. */
  private static @Nullable BackupSocket offerBackups(Folder folder, Node node, Terminal terminal) {
    try {
      return BackupSocket.open(folder, node);
    } catch (IOException e) {
      terminal.note(
          "`rondo backup` will not work: no socket in %s: %s", folder.path(), e.getMessage());
      return null;
    }
  }

  /** Waits for as long as it takes, and gives each new reason. It throws only a refusal. */
  private static boolean getsReady(Node node, Terminal terminal, Stop stop) {
    String told = "";
    while (true) {
      CompletableFuture<Void> ready = node.ready(PATIENCE);
      if (stop.comesBefore(ready)) {
        return false;
      }
      try {
        ready.join();
        return true;
      } catch (CompletionException e) {
        Throwable problem = Futures.cause(e);
        if (problem instanceof RefusedException refusal
            && refusal.reason() != RefusedException.Reason.NOT_SERVED) {
          throw refusal;
        }
        if (!told.equals(problem.getMessage())) {
          told = String.valueOf(problem.getMessage());
          terminal.note("Not on a ring yet, and still trying: %s", told);
        }
      }
    }
  }

  private static void welcome(Address self, Home home, Pass pass, Terminal terminal) {
    boolean local = NetworkOptions.isLoopback(self);
    terminal.note("Started a new ring. To add a member with the same home:");
    terminal.note(
        "  rondo node --listen %s --join %s",
        new Address(self.host(), self.port() % 65_535 + 1), self);
    terminal.note(
        "To add a second machine, %srun `rondo invite NAME`, copy NAME.invite to it, and run there:",
        local ? "restart this node with --listen THIS_HOST:" + self.port() + ", then\n" : "");
    terminal.note("  rondo join NAME.invite%n  rondo node --listen THAT_HOST:7400");
    pass.secretFile(home).ifPresent(file -> terminal.note("The network's secret is in %s.", file));
  }
}
