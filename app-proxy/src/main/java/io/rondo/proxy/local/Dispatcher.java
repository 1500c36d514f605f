package io.rondo.proxy.local;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.circuit.Circuit;
import io.rondo.proxy.circuit.Circuits;
import io.rondo.proxy.circuit.Directory;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.Deferred;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Forwarder;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries each request through a circuit to its gateway, or says what is missing. */
final class Dispatcher implements Service {
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** How long a shortage must last to be believed, as the lists may be out of date. */
  private static final Duration SHORTAGE_PATIENCE = Duration.ofSeconds(1);

  private static final int MAX_SENDINGS = 3;

  private final Reactor reactor;
  private final Directory directory;
  private final Router router;
  private final Circuits circuits;
  private final @Nullable Wallet wallet;
  private final Duration patience;

  /** Creates a dispatcher that tries for {@code patience} to get a request on its way. */
  Dispatcher(
      Reactor reactor,
      Directory directory,
      Router router,
      Circuits circuits,
      @Nullable Wallet wallet,
      Duration patience) {
    this.reactor = reactor;
    this.directory = directory;
    this.router = router;
    this.circuits = circuits;
    this.wallet = wallet;
    this.patience = patience;
  }

  @Override
  public End open(Request request, Caller caller) {
    Errand errand = new Errand(request, caller);
    errand.attempt();
    return errand.far;
  }

  private final class Errand extends Forwarder {
    final Deferred far;
    private final Request request;
    private final Stopwatch waited = reactor.stopwatch();
    private final List<NodeId> refusers = new ArrayList<>(0);
    private @Nullable NodeId gateway;
    private @Nullable Circuit carrier;
    private int sendings;
    private boolean answered;

    Errand(Request request, Caller caller) {
      super(caller);
      this.request = request;
      far = new Deferred(caller);
    }

    void attempt() {
      if (far.isOver()) {
        return;
      }
      Router.Choice choice;
      try {
        choice = router.choose(request, refusers);
      } catch (Refusal missing) {
        retry(
            missing,
            directory.isLoaded() && !Router.isDispute(missing) ? SHORTAGE_PATIENCE : patience);
        return;
      }
      gateway = choice.gateway();
      reactor.when(
          circuits.to(choice.gateway(), Role.GATEWAY),
          circuit -> pay(circuit, choice.spread()),
          failure -> {
            Refusal why = Refusal.of(failure, 502);
            if (why.status() == 503) {
              retry(why, SHORTAGE_PATIENCE);
            } else {
              retry(
                  new Refusal(503, "no gateway can be reached through the relays: " + why.text()),
                  patience);
            }
          });
    }

    private void retry(Refusal why, Duration limit) {
      if (waited.elapsed().compareTo(limit) > 0) {
        far.fail(why);
      } else {

        reactor.after(PAUSE, this::attempt);
      }
    }

    private void pay(Circuit circuit, boolean spread) {
      if (wallet == null || !(request.isWrite() || request.isTunnel())) {
        send(circuit, request.marked(spread, ""));
      } else {
        reactor.when(
            wallet.ticket(circuit, request.isTunnel()),
            ticket -> send(circuit, request.marked(spread, ticket)),
            failure -> {
              Refusal why = Refusal.of(failure, 503);
              if (why.status() < 500) {
                far.fail(why);
              } else {
                retry(
                    new Refusal(503, "no ticket from the trustees' desk: " + why.text()), patience);
              }
            });
      }
    }

    private void send(Circuit circuit, Request marked) {
      if (!circuit.mux().hasRoom()) {
        retry(Refusal.lost(), patience);
      } else if (!far.isOver()) {
        sendings++;
        carrier = circuit;
        if (request.isWrite()) {
          far.keepCopy();
        }
        far.attach(circuit.mux().open(marked, this));
      }
    }

    @Override
    public void head(Response response) {
      answered = true;
      far.dropCopy();
      if (response.hot()) {
        router.markHot(request.target());
      }
      super.head(response);
    }

    @Override
    public void end() {
      circuits.onSuccess(requireNonNull(carrier));
      super.end();
    }

    /**
     * A write goes again, with a new ticket, only if the gateway says that no site has seen it.
     * Nothing of a tunnel is sent before its head has come.
     */
    @Override
    public void abort(Refusal why) {
      if (why.isLoss()) {
        circuits.onFailure(requireNonNull(carrier));
      } else {
        circuits.onSuccess(requireNonNull(carrier));
      }
      boolean refused = why.status() == 403 || why.status() == 503;
      if (!answered
          && sendings < MAX_SENDINGS
          && (refused ? passOverGateway() : why.isLoss() && !request.isWrite())
          && (!request.isWrite() || far.rewind())) {
        waited.reset().start();
        attempt();
      } else {
        far.dropCopy();
        super.abort(why);
      }
    }

    /** Notes that the gateway has refused, and says whether there is another to ask. */
    private boolean passOverGateway() {
      refusers.add(requireNonNull(gateway));
      return router.hasOther(request, refusers);
    }
  }
}
