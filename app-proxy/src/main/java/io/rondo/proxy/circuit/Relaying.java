package io.rondo.proxy.circuit;

import io.netty.channel.Channel;
import io.rondo.core.ByteStream;
import io.rondo.core.Node;
import io.rondo.core.Overlay;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.trustees.Charter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A relay's work: it offers its links, extends a circuit once, and then passes bytes. */
public final class Relaying implements AutoCloseable {

  private final Node node;
  private final CompletableFuture<Overlay> ring;
  private final Reactor reactor;
  private final Layers layers;
  private final Census census;
  private final Budget budget = new Budget(Budget.defaultBytes());

  /** The side of a circuit that is toward the requester. */
  private record Before(Channel channel, NodeId from, Role role, Budget.Account account) {}

  /** Creates the relay of {@code node}. */
  public Relaying(Node node, Reactor reactor, CompletableFuture<Overlay> ring) {
    this.node = node;
    this.reactor = reactor;
    this.ring = ring;
    census = new Census(node, reactor);
    layers = Layers.ofHop(node.identity());
  }

  /** Takes a stream from a requester or from the relay before. Any thread may call it. */
  public void accept(ByteStream stream, Role role) {
    reactor.when(
        ring.thenCompose(Overlay::links),
        links ->
            Door.admit(
                reactor,
                budget,
                stream,
                (channel, account) -> {
                  if (role == Role.LISTS) {
                    census.serve(channel);
                  } else {
                    begin(new Before(channel, stream.remote(), role, account), links);
                  }
                }),
        failure -> stream.reset("the relay is not on its ring"));
  }

  private void begin(Before side, List<Peer> links) {
    Channel before = side.channel();
    Consumer<List<Stamp>> offer =
        trail -> {
          reactor.when(
              Letters.expect(before, Letters.Extend.class),
              order -> extend(side, trail, order),
              failure -> {});
          Letters.send(before, new Letters.Links(links.stream().map(Peer::id).toList()));
        };
    if (side.role() == Role.ENTRY) {
      offer.accept(List.of());
    } else {
      reactor.when(
          Letters.expect(before, Letters.Handover.class),
          handover -> {
            layers.addTo(before);
            offer.accept(handover.trail());
          },
          failure -> {});
    }
  }

  private void extend(Before before, List<Stamp> trail, Letters.Extend order) {
    Consumer<String> refuse = problem -> refuse(before, new Refusal(502, problem));
    List<Stamp> longer = new ArrayList<>();
    if (!EnumSet.of(Role.MIDDLE, Role.GATEWAY, Role.DESK).contains(order.role())) {
      refuse.accept("a circuit cannot go on that way");
      return;
    }
    if (!order.charter().isEmpty()) {
      Charter charter = order.charter().get(0);
      // Or a requester could hide behind an honest relay that it had not asked to record.
      if (before.role() == Role.MIDDLE && !Stamp.areFor(charter, order.seal(), trail)) {
        refuse.accept("the relays before have not recorded for these trustees");
        return;
      }
      if (trail.size() >= Stamp.MOST_RELAYS) {
        refuse.accept("a circuit has at most " + Stamp.MOST_RELAYS + " relays");
        return;
      }
      longer.addAll(trail);
      longer.add(
          Stamp.of(
              node,
              before.from(),
              order.claim(),
              charter,
              order.seal(),
              reactor.clock().instant()));
    }
    reactor.when(
        Door.open(node, reactor, order.next(), order.role())
            .thenCompose(stream -> Door.pass(StreamChannel.on(reactor, stream, before.account()))),
        after -> {
          Letters.send(after, new Letters.Handover(longer));
          Letters.send(before.channel(), Letters.Verdict.FINE);
          Splice.join(before.channel(), after);
        },
        failure -> refuse(before, Refusal.of(failure, 502)));
  }

  private static void refuse(Before before, Refusal why) {
    Letters.send(before.channel(), new Letters.Verdict(why.status(), why.text()));
  }

  @Override
  public void close() {
    reactor.close();
  }
}
