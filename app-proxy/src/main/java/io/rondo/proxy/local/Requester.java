package io.rondo.proxy.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.circuit.Circuits;
import io.rondo.proxy.circuit.Directory;
import io.rondo.proxy.circuit.Guards;
import io.rondo.proxy.circuit.Pioneer;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.StateFolder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The local end without its sockets and its cache: all that gets a request to a gateway. */
public final class Requester implements Service {
  private static final Duration TICK = Duration.ofMillis(500);

  private final Reactor reactor;
  private final Directory directory;
  private final Router router;
  private final Circuits circuits;
  private final @Nullable Wallet wallet;
  private final Dispatcher dispatcher;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();

  /**
   * How circuits are made.
   *
   * @param charter the trustees to record for, or none
   * @param lifetime for how long a circuit takes requests
   * @param stagger by up to how much one that no request waits for is put off
   * @param patience for how long a request waits for a circuit
   */
  public record Terms(
      int relays, List<Charter> charter, Duration lifetime, Duration stagger, Duration patience) {}

  /** Creates a requester that keeps its first relays and its pass in {@code folder}, if any. */
  public Requester(Node node, Reactor reactor, Terms terms, @Nullable StateFolder folder) {
    this.reactor = reactor;
    directory = new Directory(node, reactor, new Guards(folder));
    Pioneer pioneer = new Pioneer(node, reactor, directory, terms.relays(), terms.charter());
    router = new Router(reactor, directory, pioneer, terms.charter());
    Duration stagger = Comparators.min(terms.stagger(), terms.lifetime().dividedBy(2));
    circuits = new Circuits(node.id(), reactor, directory, pioneer, terms.lifetime(), stagger);
    wallet =
        terms.charter().isEmpty()
            ? null
            : new Wallet(node, terms.charter().get(0), requireNonNull(folder), reactor, circuits);
    dispatcher = new Dispatcher(reactor, directory, router, circuits, wallet, terms.patience());
  }

  /** Starts looking for relays and building circuits. Any thread may call it. */
  public void start() {
    directory.onNews(this::tend);
    directory.start();
    reactor.every(TICK, this::tend);
    reactor.every(Duration.ofSeconds(1), circuits::countSilence);
  }

  private void tend() {

    circuits.tend(router.strangers());
    if (wallet != null && directory.isLoaded()) {
      wallet.tend();
    }
    if (!ready.isDone() && router.shortage() == null) {
      ready.complete(true);
    }
  }

  @Override
  public End open(Request request, Caller caller) {
    return dispatcher.open(request, caller);
  }

  /** Completes, on the reactor's thread, once enough relays and a gateway are known. */
  public CompletableFuture<Boolean> ready() {
    return ready;
  }

  /** Returns why no request can be carried just now, if none can. */
  public Optional<String> missing() {
    return Optional.ofNullable(router.shortage()).map(Refusal::text);
  }

  /** Returns how many relays the network has. */
  public int relays() {
    return directory.relays().size();
  }

  /** Returns how many gateways it has whose terms are the user's. */
  public int gateways() {
    return router.usable().size();
  }

  /** Returns the hops of each circuit that takes requests. */
  public List<List<NodeId>> paths() {
    return circuits.paths();
  }
}
