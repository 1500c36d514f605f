package io.rondo.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import com.google.common.reflect.Reflection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.local.LocalIoHandler;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.concurrent.MockTicker;
import io.netty.util.concurrent.Ticker;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import io.rondo.proxy.gateway.Outside;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.local.Requester;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * Relays, gateways and requesters in the simulator's time, before a site that echoes each path, and
 * sends N bytes for {@code /bytes/N}.
 */
final class SimTown {
  private static final Duration STEP = Duration.ofMillis(5);

  private static final Duration IDLE_STEP = Duration.ofMillis(100);
  static final Duration LIFETIME = Duration.ofSeconds(4);

  final Simulation sim;
  final List<NodeId> gateways = new ArrayList<>();
  final List<Node> clients = new ArrayList<>();

  /** The nodes that requesters have opened a stream to. */
  final Set<NodeId> approached = new LinkedHashSet<>();

  private final MockTicker ticker = Ticker.newMockTicker();
  private final ManualIoEventLoop loop =
      new ManualIoEventLoop(null, Thread.currentThread(), LocalIoHandler.newFactory(), ticker);

  private final Outside site =
      new Outside() {
        @Override
        public Executor resolvingOn(Executor threads) {
          return loop;
        }

        @Override
        public List<InetAddress> resolve(String host) {
          return List.of(InetAddresses.forString(host));
        }

        @Override
        public List<InetAddress> ownAddresses() {
          return List.of();
        }

        @Override
        public ChannelFuture dial(Reactor reactor, InetSocketAddress address, Duration timeout) {
          return new EmbeddedChannel(new Echo()).newSucceededFuture();
        }
      };

  private final class Echo extends ChannelOutboundHandlerAdapter {
    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
      String head = ((ByteBuf) message).toString(ISO_8859_1);
      ((ByteBuf) message).release();
      if (head.startsWith("GET ")) {
        String path = head.substring(4, head.indexOf(' ', 4));
        String answer =
            Site.ok(
                "",
                path.startsWith("/bytes/")
                    ? "x".repeat(Integer.parseInt(path.substring(7)))
                    : path);
        loop.execute(() -> context.fireChannelRead(Unpooled.copiedBuffer(answer, ISO_8859_1)));
      }
    }
  }

  SimTown(Simulation sim) {
    this.sim = sim;
  }

  private Reactor reactor() {
    return new Reactor(
        loop,
        () -> Instant.EPOCH.plus(sim.elapsed()),
        new SplittableRandom(sim.random().nextLong()));
  }

  void relay(Node member) {
    Reactor reactor = reactor();
    until(new Relay(member, () -> reactor).ready()::isDone);
  }

  void gateway(Node member) {
    gateway(member, it -> it);
  }

  void gateway(Node member, UnaryOperator<Gateway.Builder> settings) {
    until(start(member, settings)::isDone);
  }

  /** The first founds the ring, and the others join it at once. */
  void gateways(List<Node> members) {
    gateway(members.get(0));
    List<CompletableFuture<Void>> joins =
        members.stream().skip(1).map(member -> start(member, it -> it)).toList();
    until(() -> joins.stream().allMatch(CompletableFuture::isDone));
  }

  private CompletableFuture<Void> start(Node member, UnaryOperator<Gateway.Builder> settings) {
    gateways.add(member.id());
    return settings.apply(Gateway.builder(member)).reactor(reactor()).outside(site).start().ready();
  }

  /** Starts a requester whose node can do nothing but find members and open streams to them. */
  Requester requester(Node seed, int relays) {
    Requester requester = requester(seed, relays, LIFETIME);
    until(() -> requester.gateways() > 0);
    return requester;
  }

  /** As the other, and returns at once. */
  Requester requester(Node seed, int relays, Duration lifetime) {
    Node client = sim.builder().client().join(seed.address()).start();
    clients.add(client);
    Set<String> allowed =
        Set.of("id", "admissions", "members", "connectedMembers", "avoid", "lookup", "open");
    Node watched =
        Reflection.newProxy(
            Node.class,
            (self, method, arguments) -> {
              assertThat(allowed).contains(method.getName());
              if (method.getName().equals("open")) {
                approached.add((NodeId) arguments[0]);
              }
              return method.invoke(client, arguments);
            });
    Requester requester =
        new Requester(
            watched,
            reactor(),
            new Requester.Terms(
                relays, List.of(), lifetime, Duration.ofSeconds(1), Duration.ofSeconds(15)),
            null);
    advance(STEP);
    requester.start();
    return requester;
  }

  /** Returns the site's answer, or the words of a refusal. */
  String get(Requester requester, int port, String path) {
    CompletableFuture<String> answer = ask(requester, port, path, Fields.empty());
    until(answer::isDone);
    return answer.join();
  }

  CompletableFuture<String> ask(Requester requester, int port, String path, HttpHeaders fields) {
    StringBuilder body = new StringBuilder();
    CompletableFuture<String> answer = new CompletableFuture<>();
    requester.open(
        new Request(HttpMethod.GET, new Target("11.1.1.1", port, path), fields, Request.Kind.BARE),
        new Caller() {
          @Override
          public void head(Response response) {}

          @Override
          public void data(ByteBuf bytes) {
            body.append(bytes.toString(ISO_8859_1));
            bytes.release();
          }

          @Override
          public void end() {
            answer.complete(body.toString());
          }

          @Override
          public void abort(Refusal why) {
            answer.complete(why.status() + " " + why.text());
          }
        });
    return answer;
  }

  void crash(NodeId id) {
    sim.crash(nodeOf(id));
  }

  Node nodeOf(NodeId id) {
    return sim.nodes().stream().filter(node -> node.id().equals(id)).findFirst().orElseThrow();
  }

  /** Passes idle time in coarse steps. */
  void idle(Duration time) {
    for (long i = time.dividedBy(IDLE_STEP); i > 0; i--) {
      step(IDLE_STEP);
    }
  }

  private void step(Duration time) {
    sim.advance(time);
    ticker.advance(sim.elapsed().toNanos() - ticker.nanoTime(), TimeUnit.NANOSECONDS);
    while (loop.runNow() > 0) {}
  }

  void advance(Duration time) {
    Duration end = sim.elapsed().plus(time);
    until(() -> sim.elapsed().compareTo(end) >= 0);
  }

  void until(BooleanSupplier condition) {
    Duration limit = sim.elapsed().plusMinutes(2);
    while (!condition.getAsBoolean()) {
      assertThat(sim.elapsed()).as("the wait").isLessThan(limit);
      step(STEP);
    }
  }
}
