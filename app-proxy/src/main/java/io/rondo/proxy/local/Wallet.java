package io.rondo.proxy.local;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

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
import io.rondo.proxy.record.Application;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A user's pass, and the tickets that it buys. Both come from the desk through circuits. */
final class Wallet {
  private static final Logger log = LoggerFactory.getLogger(Wallet.class);
  private static final Target TICKETS = new Target("desk", 1, "/ticket");
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final Duration BETWEEN_APPLICATIONS = Duration.ofSeconds(5);

  private final Node node;
  private final Charter charter;
  private final StateFolder folder;
  private final Reactor reactor;
  private final Circuits circuits;
  private final Application application;
  private final Map<Circuit, CompletableFuture<String>> forTunnels = new WeakHashMap<>();
  private CompletableFuture<Pass> pass;
  private boolean pausing;
  private String complaint = "";

  Wallet(Node node, Charter charter, StateFolder folder, Reactor reactor, Circuits circuits) {
    this.node = node;
    this.charter = charter;
    this.folder = folder;
    this.reactor = reactor;
    this.circuits = circuits;
    application = new Application(charter);
    List<String> kept = folder.read(file());
    pass =
        kept.isEmpty()
            ? failedFuture(new Refusal(503, "there is no pass yet"))
            : completedFuture(Wire.unarmour("pass", String.join("", kept), Pass.class));
  }

  private String file() {
    return "pass-" + charter.fingerprint();
  }

  /** Applies ahead of need, as a pass that was used as soon as issued would tell whose it is. */
  void tend() {
    if (!pausing && pass.isCompletedExceptionally()) {
      pausing = true;
      reactor.after(BETWEEN_APPLICATIONS, () -> pausing = false);
      apply();
    }
  }

  private void apply() {
    pass =
        circuits
            .apart(charter.desk().id(), Role.DESK)
            .thenCompose(
                circuit ->
                    ask(circuit, Application.TARGET, application.signedBy(node))
                        .whenComplete((answer, failure) -> circuit.close()))
            .thenApply(answer -> keep(application.passFrom(Wire.read(answer, byte[].class))));
    reactor.when(pass, issued -> {}, failure -> complain(Refusal.of(failure, 503).text()));
  }

  private Pass keep(Pass issued) {
    folder.write(file(), Wire.armour("pass", issued).lines().toList());
    return issued;
  }

  private void complain(String why) {
    if (!why.equals(complaint)) {
      complaint = why;
      log.warn("No pass from the desk yet: {}", why);
    }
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
      apply();
    }
    return pass.thenCompose(
        shown ->
            circuits
                .to(charter.desk().id(), Role.DESK)
                .thenCompose(
                    circuit -> ask(circuit, TICKETS, new Ticket.Order(shown, tunnels, nonce))));
  }

  private CompletableFuture<String> ask(Circuit toDesk, Target counter, Object order) {
    CompletableFuture<String> answer = new CompletableFuture<>();
    Request request =
        new Request(
            HttpMethod.GET, counter, Fields.empty(), Request.Kind.BARE, false, Wire.spell(order));
    End desk =
        toDesk
            .mux()
            .open(
                request,
                new Caller() {
                  @Override
                  public void head(Response response) {
                    answer.complete(response.headers().get(Ticket.FIELD, ""));
                  }

                  @Override
                  public void abort(Refusal why) {
                    answer.completeExceptionally(why);
                  }
                });
    reactor.after(
        PATIENCE,
        () -> {
          answer.completeExceptionally(new Refusal(504, "it does not answer"));
          desk.abort(Refusal.abandoned());
        });
    return answer;
  }
}
