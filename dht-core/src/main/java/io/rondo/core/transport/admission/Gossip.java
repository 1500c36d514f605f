package io.rondo.core.transport.admission;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Floods news over the connections that are open, and shows them a renewed certificate. It uses
 * neither the ring nor the store, so a revoked node cannot hold the news of itself back: one path
 * of honest nodes is enough.
 */
final class Gossip {
  private static final Duration RETRY = Duration.ofMillis(50);

  /** Shows our chain, and asks for the other's summary. */
  private static final Rpc<Presented, byte[]> COMPARE =
      Rpc.control("admission/compare/1", Presented.class, byte[].class);

  private static final Rpc<byte[], Boolean> TELL =
      Rpc.control("admission/tell/1", byte[].class, Boolean.class);

  private final Gate gate;
  private final List<Transport> transports = new ArrayList<>();
  private final Alarm teller;
  private long edition;

  Gossip(Gate gate) {
    this.gate = gate;
    teller = new Alarm(gate.loop, this::tellAll);
  }

  void serve(Transport transport) {
    transports.add(transport);
    transport.serve(COMPARE, (from, presented) -> onCompare(from.id(), presented));
    transport.serve(
        TELL,
        (from, news) ->
            gate.digest(
                () -> {
                  gate.warden.learn(news);
                  return true;
                }));
  }

  private CompletableFuture<byte[]> onCompare(NodeId from, Presented presented) {
    return gate.digest(() -> presented.examine(gate.warden, from))
        .thenApply(
            credential -> {
              // Its CRL may be in the news that follows, after which it is shown again.
              if (gate.objectionTo(credential).isEmpty()) {
                gate.roll.replace(credential);
              }
              return gate.warden.summary();
            });
  }

  /** Counts the changes that this node has had to tell of. */
  long edition() {
    return edition;
  }

  void spread() {
    edition++;
    teller.within(Duration.ZERO);
  }

  void onEntered(long knownEdition) {
    if (knownEdition < edition) {
      teller.within(RETRY);
    }
  }

  private void tellAll() {
    for (Roll.Entry entry : gate.roll.present()) {
      if (entry.edition < edition && !entry.beingTold) {
        tell(entry);
      }
    }
  }

  private void tell(Roll.Entry entry) {
    for (Transport transport : transports) {
      Peer peer = transport.connected(entry.credential.id());
      if (peer != null) {
        long telling = edition;
        entry.beingTold = true;
        gate.loop.supervise(
            Attempts.attempt(level(transport, peer, new byte[0]))
                .thenAccept(told -> onTold(entry, telling, told.isPresent())));
        return;
      }
    }
    teller.within(RETRY); // It has yet to say hello.
  }

  private void onTold(Roll.Entry entry, long told, boolean succeeded) {
    entry.beingTold = false;
    if (succeeded) {
      entry.edition = told;
    }
    if (entry.edition < edition) {
      teller.within(succeeded ? Duration.ZERO : RETRY.multipliedBy(5));
    }
  }

  /** Sends news until the other lacks nothing, or takes nothing. */
  private CompletableFuture<Boolean> level(Transport transport, Peer peer, byte[] lastSummary) {
    return transport
        .request(peer, COMPARE, Presented.of(gate.own()))
        .thenCompose(
            summary ->
                Arrays.equals(summary, lastSummary)
                    ? completedFuture(true)
                    : gate.digest(() -> gate.warden.newsFor(summary))
                        .thenCompose(news -> send(transport, peer, news, summary)));
  }

  private CompletableFuture<Boolean> send(
      Transport transport, Peer peer, byte[] news, byte[] summary) {
    return news.length == 0
        ? completedFuture(true)
        : transport.request(peer, TELL, news).thenCompose(taken -> level(transport, peer, summary));
  }

  void stop() {
    teller.stop();
  }
}
