package io.rondo.core.overlay;

import static io.rondo.core.overlay.Expect.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.error.StreamResetException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Authority;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.routing.internal.Found;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import io.rondo.core.transport.netty.Credentials;
import io.rondo.core.transport.netty.NettyLoop;
import io.rondo.core.transport.netty.NettySockets;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Nodes assembled by hand on loopback, so that one of them can break the rules. */
@Timeout(60)
class FaultyPeerTest {
  private final NettyLoop loop = new NettyLoop();
  private final Authority network = Authority.ofSecret(Secret.generate());
  private final List<NettySockets> opened = new ArrayList<>();
  private final Links relay = start(true);
  private final Links caller = start(false);
  private final Links callee = start(false);

  private Links start(boolean member) {
    Identity identity = Identity.generate();
    NettySockets sockets =
        new NettySockets(loop, Runnable::run, Credentials.of(identity, network), network);
    opened.add(sockets);
    Address address =
        member
            ? new Address("127.0.0.1", sockets.bind(new Address("127.0.0.1", 0)).getPort())
            : Address.OF_CLIENT;
    Transport transport = new Transport(new Peer(identity.id(), address, 0), loop, sockets);
    Lookups alwaysTheRelay =
        (position, withNeighbours) ->
            completedFuture(new Found(Neighbourhood.alone(relay.direct.self()), new long[0]));
    Links links = new Links(transport, alwaysTheRelay, sockets, sockets.allocator());
    loop.execute(transport::start);
    return links;
  }

  @AfterEach
  void close() {
    loop.close();
    opened.forEach(NettySockets::close);
  }

  private <T> CompletableFuture<T> onLoop(Supplier<CompletableFuture<T>> work) {
    return completedFuture(work).thenComposeAsync(Supplier::get, loop);
  }

  private static NodeId idOf(Links node) {
    return node.direct.self().id();
  }

  /** Has the relay join every caller to the callee, and name the caller as {@code speakingFor}. */
  private void relayAllToCallee(NodeId speakingFor) {
    onLoop(() -> callee.to(idOf(relay))).join();
    relay
        .streams()
        .serve(
            Tunnels.RELAY,
            (pipe, wanted) ->
                relay
                    .to(idOf(callee))
                    .thenCompose(link -> relay.streams().open(link, Tunnels.TUNNEL, speakingFor))
                    .thenApply(onward -> Tunnels.join(pipe, onward)));
  }

  @Test
  void relayCannotPassOneNodeOffAsAnother() {
    relayAllToCallee(idOf(caller));
    assertFails(
        onLoop(() -> caller.to(Identity.generate().id())),
        UnreachableException.class,
        "no member relays");
    assertThat(onLoop(() -> caller.to(idOf(callee))).join().peer().id()).isEqualTo(idOf(callee));
  }

  @Test
  void relayCannotMisnameTheCaller() {
    relayAllToCallee(Identity.generate().id());
    assertFails(onLoop(() -> caller.to(idOf(callee))), UnreachableException.class, "cannot reach");
  }

  @CanIgnoreReturnValue
  private Pipe openAndSend(Consumer<Pipe> taker, Function<Pipe, Stream<Segment>> segments) {
    relay.streams().listen("test", taker);
    Link link = onLoop(() -> caller.to(idOf(relay))).join();
    Pipe pipe =
        onLoop(() -> caller.streams().open(idOf(relay), "test", Duration.ofSeconds(30))).join();
    segments
        .apply(pipe)
        .forEach(segment -> link.transport().request(link.peer(), Segment.DATA, segment).join());
    return pipe;
  }

  @Test
  void senderThatIgnoresItsCreditIsReset() {
    Pipe pipe =
        openAndSend(
            unread -> {},
            near ->
                IntStream.range(0, 12)
                    .mapToObj(
                        i ->
                            near.segment(
                                Segment.Kind.DATA, i, ByteBuffer.allocate(Segment.MAX_BYTES))));
    assertFails(onLoop(pipe::read), StreamResetException.class, "flow control");
  }

  @Test
  void segmentsThatArriveOutOfOrderAreReadInOrder() {
    CompletableFuture<Pipe> far = new CompletableFuture<>();
    List<String> parts = List.of("one ", "two", "");
    openAndSend(
        far::complete,
        pipe ->
            Stream.of(2, 1, 0)
                .map(i -> pipe.segment(Segment.Kind.DATA, i, UTF_8.encode(parts.get(i)))));
    assertThat(onLoop(far.join()::read).join()).asString(UTF_8).isEqualTo("one two");
    assertThat(onLoop(far.join()::read).join()).isEmpty();
  }
}
