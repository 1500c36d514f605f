package io.rondo.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.channel.ChannelFuture;
import io.netty.util.NetUtil;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.proxy.gateway.Outside;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.trustees.Desk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** A network on loopback, whose gateways can reach one site and nothing else. */
final class Town implements AutoCloseable {
  final Site site = new Site();
  final List<String> dialled = new CopyOnWriteArrayList<>();
  final Map<String, List<String>> names = new ConcurrentHashMap<>();
  final List<Node> members = new ArrayList<>();
  final List<Node> clients = new ArrayList<>();
  final List<Gateway> gateways = new ArrayList<>();

  private final Network network = Network.withSecret(Secret.generate());

  private final Deque<AutoCloseable> services = new ArrayDeque<>();

  /** It resolves only the names of the test, and whatever is dialled, the site answers. */
  private final Outside stub =
      new Outside() {
        @Override
        public List<InetAddress> resolve(String host) throws UnknownHostException {
          if (!InetAddresses.isInetAddress(host) && !names.containsKey(host)) {
            throw new UnknownHostException(host);
          }
          return names.getOrDefault(host, List.of(host)).stream()
              .map(InetAddresses::forString)
              .toList();
        }

        @Override
        public List<InetAddress> ownAddresses() {
          return List.of(InetAddresses.forString("11.0.0.1"));
        }

        @Override
        public ChannelFuture dial(Reactor reactor, InetSocketAddress address, Duration timeout) {
          dialled.add(NetUtil.toSocketAddressString(address));
          return reactor.dial(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), site.port()),
              Duration.ofMinutes(1));
        }
      };

  Town() throws IOException {}

  private Node start(Node.Builder builder, List<Node> kind) {
    members.stream().limit(1).forEach(seed -> builder.join(seed.address()));
    Node node = builder.timeout(Duration.ofMinutes(1)).start();
    kind.add(node);
    node.ready().join();
    return node;
  }

  Node member() {
    return start(Node.builder(network, Chord.routing()), members);
  }

  Node client(Identity identity) {
    return start(Node.builder(network, Chord.routing()).client().identity(identity), clients);
  }

  void desk(Path folder) throws IOException {
    keep(Desk.start(client(Desk.identityIn(folder)), folder));
  }

  void relays(int count) {
    for (int i = 0; i < count; i++) {
      keep(Relay.start(member())).ready().join();
    }
  }

  @CanIgnoreReturnValue
  Gateway gateway(UnaryOperator<Gateway.Builder> settings) {
    return gateway(member(), settings);
  }

  @CanIgnoreReturnValue
  Gateway gateway(Node member, UnaryOperator<Gateway.Builder> settings) {
    Gateway gateway =
        keep(settings.apply(Gateway.builder(member).outside(stub).allow(site.authority())).start());
    gateway.ready().join();
    gateways.add(gateway);
    return gateway;
  }

  LocalProxy proxy(UnaryOperator<LocalProxy.Builder> settings) {
    return proxy(Identity.generate(), settings);
  }

  LocalProxy proxy(Identity identity, UnaryOperator<LocalProxy.Builder> settings) {
    return keep(
        settings
            .apply(LocalProxy.builder(client(identity)).stagger(Duration.ofMillis(50)))
            .start());
  }

  @CanIgnoreReturnValue
  <T extends AutoCloseable> T keep(T service) {
    services.push(service);
    return service;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    Stopwatch waited = Stopwatch.createStarted();
    while (!condition.call()) {
      assertThat(waited.elapsed()).as("the wait").isLessThan(Duration.ofSeconds(90));
      Thread.sleep(20);
    }
  }

  void crash(NodeId id) {
    Node victim = members.stream().filter(node -> node.id().equals(id)).findFirst().orElseThrow();
    members.remove(victim);
    victim.halt();
  }

  @Override
  public void close() throws IOException {
    clients.forEach(Node::halt);
    members.forEach(Node::halt);
    site.close();
    for (AutoCloseable service : services) {
      try {
        service.close();
      } catch (Exception e) {
        throw new IOException(e);
      }
    }
  }
}
