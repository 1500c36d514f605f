package io.rondo.proxy.gateway;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.Overlay;
import io.rondo.core.StreamHandler;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.circuit.Mux;
import io.rondo.proxy.circuit.Offer;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.circuit.SignedOffer;
import io.rondo.proxy.circuit.Terminus;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.Deferred;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Forwarder;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.trustees.Charter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Fetches a hot URL from its own gateway, so that spreading it costs the origin nothing. This
 * gateway finds that one itself: a requester that could name it could poison the cache.
 */
public final class Siblings implements Service {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int MAX_SEEKING = 64;

  private final Node node;
  private final Reactor reactor;
  private final CompletableFuture<Overlay> ring;
  private final Service origins;
  private final List<Charter> charter;
  private final Map<NodeId, CompletableFuture<Mux>> open = new HashMap<>();
  private int seeking;

  /** Creates a service that leaves all other requests to {@code origins}. */
  public Siblings(
      Node node,
      Reactor reactor,
      CompletableFuture<Overlay> ring,
      Service origins,
      List<Charter> charter) {
    this.node = node;
    this.reactor = reactor;
    this.ring = ring;
    this.origins = origins;
    this.charter = charter;
  }

  @Override
  public End open(Request request, Caller caller) {
    if (!request.spread()) {
      return origins.open(request, caller);
    }
    Deferred source = new Deferred(caller);
    Request plain = request.marked(false, "");
    Runnable direct = () -> source.attach(origins.open(plain, caller));
    if (seeking >= MAX_SEEKING) {
      direct.run();
      return source;
    }
    seeking++;
    CompletableFuture<Service> found =
        reactor
            .home(ownerOf(Membership.positionOf(request.target().toString())))
            .thenCompose(this::serviceOf);
    Future<?> deadline = reactor.after(PATIENCE, () -> found.complete(origins));
    reactor.when(
        reactor.home(found.exceptionally(failure -> origins)),
        owner -> {
          seeking--;
          deadline.cancel(false);
          if (owner instanceof Mux mux && mux.hasRoom() && !mux.isBackedUp()) {
            source.attach(mux.open(plain, new Fallback(caller, direct)));
          } else {
            direct.run();
          }
        },
        failure -> direct.run());
    return source;
  }

  /**
   * Turns to the site if the owner refuses, has no copy to give, or hangs up, before it has
   * answered.
   */
  private final class Fallback extends Forwarder {
    private final Runnable direct;
    private boolean answered;

    Fallback(Caller caller, Runnable direct) {
      super(caller);
      this.direct = direct;
    }

    @Override
    public void head(Response response) {
      answered = true;
      super.head(response);
    }

    @Override
    public void abort(Refusal why) {
      boolean ofTheSite = why.status() == 502 || (why.status() == 504 && charter.isEmpty());
      if (!answered && (why.isLoss() || !ofTheSite)) {
        direct.run();
      } else {
        super.abort(why);
      }
    }
  }

  private CompletableFuture<NodeId> ownerOf(long position) {
    return ring.thenCompose(gateways -> gateways.lookup(position)).thenApply(it -> it.owner().id());
  }

  private CompletableFuture<Service> serviceOf(NodeId owner) {
    if (owner.equals(node.id())) {
      return completedFuture(origins);
    }
    open.values()
        .removeIf(mux -> mux.isCompletedExceptionally() || (mux.isDone() && !mux.join().isOpen()));
    return open.computeIfAbsent(
            owner,
            id ->
                reactor
                    .home(node.open(id, Role.SIBLING.protocol()))
                    .thenCompose(stream -> Mux.ask(reactor, stream)))
        .thenApply(Service.class::cast);
  }

  /**
   * Returns a handler by which gateways with the same charter, and nobody else, use {@code reads}.
   */
  public StreamHandler handler(Terminus terminus, Service reads) {
    return stream ->
        reactor.when(
            isSibling(stream.remote()),
            sibling -> {
              if (sibling) {
                terminus.serveBare(stream, reads);
              } else {
                stream.reset("only a gateway with the same trustees may ask without a circuit");
              }
            },
            failure -> stream.reset("cannot tell whether the caller is a gateway"));
  }

  private CompletableFuture<Boolean> isSibling(NodeId caller) {
    return ownerOf(caller.position())
        .thenCompose(
            owner ->
                owner.equals(caller)
                    ? SignedOffer.read(node, caller)
                        .thenApply(offer -> offer.map(Offer::charter).equals(Optional.of(charter)))
                    : completedFuture(false));
  }
}
