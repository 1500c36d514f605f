package io.rondo.proxy.circuit;

import io.netty.channel.Channel;
import io.rondo.core.ByteStream;
import io.rondo.core.StreamHandler;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.record.Claim;
import io.rondo.proxy.record.Stamp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;

/** The far end of circuits, at a gateway or a desk. */
public final class Terminus {
  private static final Duration TO_OPEN = Duration.ofSeconds(30);

  private final Reactor reactor;
  private final Layers layers;
  private final Budget budget;

  /**
   * All that the last hop learns of a circuit.
   *
   * @param from the last relay
   * @param nonce what tickets for it are made out to
   * @param seal the digest of the secret that only its opener knew
   */
  public record Arrival(
      Channel channel, NodeId from, List<Stamp> trail, String nonce, String seal) {}

  /** Creates the end that proves {@code identity}, whose circuits share {@code memoryBytes}. */
  public Terminus(Reactor reactor, Identity identity, long memoryBytes) {
    this.reactor = reactor;
    layers = Layers.ofHop(identity);
    budget = new Budget(memoryBytes);
  }

  /** Returns a handler that has each circuit served by what {@code serving} makes for it. */
  public StreamHandler handler(Function<Arrival, Service> serving) {
    return stream -> reactor.loop().execute(() -> accept(stream, serving));
  }

  /** Serves a stream with no layer of its own, as gateways do among themselves. */
  public void serveBare(ByteStream stream, Service service) {
    Door.admit(reactor, budget, stream, (channel, account) -> Mux.serve(channel, service, account));
  }

  private void accept(ByteStream stream, Function<Arrival, Service> serving) {
    Door.admit(
        reactor,
        budget,
        stream,
        (channel, account) -> {
          Future<?> deadline = reactor.after(TO_OPEN, account::close);
          reactor.when(
              greet(channel, stream.remote()),
              arrival -> {
                deadline.cancel(false);
                Mux.serve(channel, serving.apply(arrival), account);
              },
              failure -> {
                deadline.cancel(false);
                account.close();
              });
        });
  }

  private CompletableFuture<Arrival> greet(Channel channel, NodeId from) {
    String nonce = Secret.generate(reactor.random()).reveal();
    return Letters.expect(channel, Letters.Handover.class)
        .thenCompose(
            handover -> {
              layers.addTo(channel);
              Letters.send(channel, new Letters.Greeting(nonce));
              return Letters.expect(channel, Letters.Opening.class)
                  .thenApply(
                      opening ->
                          new Arrival(
                              channel,
                              from,
                              handover.trail(),
                              nonce,
                              Claim.sealOf(opening.secret())));
            });
  }
}
