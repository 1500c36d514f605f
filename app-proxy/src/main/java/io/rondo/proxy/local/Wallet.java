package io.rondo.proxy.local;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.handler.codec.http.HttpMethod;
import io.rondo.core.Node;
import io.rondo.proxy.circuit.Circuit;
import io.rondo.proxy.circuit.Circuits;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.record.Pass;
import io.rondo.proxy.record.Ticket;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.StateFolder;
import io.rondo.proxy.wire.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A user's pass, and the tickets that it buys from the desk through a circuit. */
final class Wallet {
  private static final Logger log = LoggerFactory.getLogger(Wallet.class);
  private static final Target DESK = new Target("desk", 1, "/");
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Charter charter;
  private final Reactor reactor;
  private final Circuits circuits;
  private final Supplier<CompletableFuture<Pass>> application;
  private final Map<Circuit, CompletableFuture<String>> forTunnels = new WeakHashMap<>();
  private CompletableFuture<Pass> pass;

  /**
   * Recalls the pass, or applies at once: a pass used as soon as issued would tell whose it is.
   * That goes by name through a member near the desk, so {@code onApplied} runs afterwards.
   */
  Wallet(
      Node node,
      Charter charter,
      StateFolder folder,
      Reactor reactor,
      Circuits circuits,
      Runnable onApplied) {
    this.charter = charter;
    this.reactor = reactor;
    this.circuits = circuits;
    String file = "pass-" + charter.fingerprint();
    Supplier<CompletableFuture<Pass>> blinded = Pass.application(node, charter);
    application =
        () -> {
          List<String> kept = folder.read(file);
          if (!kept.isEmpty()) {
            return completedFuture(Wire.unarmour("pass", String.join("", kept), Pass.class));
          }
          return blinded
              .get()
              .whenComplete(
                  (issued, failure) -> {
                    onApplied.run();
                    if (failure == null) {
                      folder.write(file, Wire.armour("pass", issued).lines().toList());
                    } else {
                      log.warn("No pass from the desk yet: {}", Refusal.of(failure, 503).text());
                    }
                  });
        };
    pass = application.get();
  }

  /** Returns a ticket for one write on {@code circuit}, or the one for all its tunnels. */
  CompletableFuture<String> ticket(Circuit circuit, boolean tunnel) {
    if (!tunnel) {
      return buy(false, circuit.nonce());
    }
    CompletableFuture<String> last = forTunnels.get(circuit);
    if (last == null || last.isCompletedExceptionally()) {
      last = buy(true, circuit.nonce());
      forTunnels.put(circuit, last);
    }
    return last;
  }

  private CompletableFuture<String> buy(boolean tunnels, String nonce) {
    if (pass.isCompletedExceptionally()) {
      pass = application.get();
    }
    CompletableFuture<String> ticket = new CompletableFuture<>();
    reactor.when(
        pass,
        shown ->
            reactor.when(
                circuits.to(charter.desk().id(), Role.DESK),
                circuit -> order(circuit, new Ticket.Order(shown, tunnels, nonce), ticket),
                ticket::completeExceptionally),
        ticket::completeExceptionally);
    return ticket;
  }

  private void order(Circuit toDesk, Ticket.Order order, CompletableFuture<String> ticket) {
    Request request =
        new Request(
            HttpMethod.GET, DESK, Fields.empty(), Request.Kind.BARE, false, Wire.spell(order));
    End desk =
        toDesk
            .mux()
            .open(
                request,
                new Caller() {
                  @Override
                  public void head(Response response) {
                    ticket.complete(response.headers().get(Ticket.FIELD, ""));
                  }

                  @Override
                  public void abort(Refusal why) {
                    ticket.completeExceptionally(why);
                  }
                });
    reactor.after(
        PATIENCE,
        () -> {
          ticket.completeExceptionally(new Refusal(504, "it does not answer"));
          desk.abort(Refusal.abandoned());
        });
  }
}
