package io.rondo.proxy;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.channel.Channel;
import io.rondo.core.Node;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Address;
import io.rondo.proxy.cache.Cache;
import io.rondo.proxy.circuit.Rings;
import io.rondo.proxy.circuit.SignedOffer;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.local.HttpConnection;
import io.rondo.proxy.local.Pages;
import io.rondo.proxy.local.Requester;
import io.rondo.proxy.local.SocksConnection;
import io.rondo.proxy.local.Unwrapper;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.StateFolder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The local end: an HTTP and SOCKS5 proxy that sends everything through circuits, or not at all.
 *
 * <pre>{@code
 * try (LocalProxy proxy = LocalProxy.builder(client).start()) {
 *   HttpClient http = HttpClient.newBuilder().proxy(proxy.selector()).build();
 * }
 * }</pre>
 */
public final class LocalProxy implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A stalled connection holds about a quarter of a MiB. */
  private static final int MAX_CONNECTIONS =
      (int) Longs.constrainToRange(Runtime.getRuntime().maxMemory() >> 18, 1024, 16_384);

  private final Reactor reactor = new Reactor("rondo-proxy");
  private final Optional<Charter> charter;
  private final Requester requester;
  private final Pages pages = new Pages(this::describe);
  private final Duration patience;
  private final Cache cache;
  private final InetSocketAddress http;
  private final InetSocketAddress socks;
  private int connections;

  /**
   * How the local end stands.
   *
   * @param missing why no request can be carried, if none can
   * @param relays how many the network has
   * @param gateways how many it has whose terms are the user's
   * @param trustees the charter that circuits are recorded for; without one nothing is recorded
   * @param circuits the relays and then the last hop of each circuit that takes requests
   */
  public record Status(
      Optional<String> missing,
      int relays,
      int gateways,
      Optional<Charter> trustees,
      List<List<NodeId>> circuits,
      long cacheHits,
      long cacheBytes) {}

  private LocalProxy(Builder settings) {
    charter = Optional.ofNullable(settings.charter);
    patience = settings.patience;
    try {
      requester =
          new Requester(
              settings.node,
              reactor,
              new Requester.Terms(
                  settings.relays,
                  charter.stream().toList(),
                  settings.lifetime,
                  settings.stagger,
                  patience.dividedBy(2)),
              settings.folder == null ? null : new StateFolder(settings.folder));
      cache =
          new Cache(
              requester,
              settings.cacheBytes,
              Integer.MAX_VALUE,
              reactor.loop(),
              reactor.clock()::millis);
      http =
          listen(
              settings.http,
              socket -> HttpConnection.serve(socket, serviceOf(socket), pages, patience, null));
      socks =
          listen(
              settings.socks, socket -> SocksConnection.serve(socket, serviceOf(socket), patience));
    } catch (RuntimeException e) {
      reactor.close();
      throw e;
    }
    requester.start();
  }

  private Service serviceOf(Channel socket) {
    return charter.isEmpty()
        ? cache
        : Unwrapper.before(
            cache, socket, site -> HttpConnection.serve(socket, cache, pages, patience, site));
  }

  private InetSocketAddress listen(InetSocketAddress address, Consumer<Channel> serve) {
    return reactor.listen(
        address,
        socket -> {
          socket.closeFuture().addListener(closed -> connections--);
          if (++connections > MAX_CONNECTIONS) {
            var unused = socket.close();
          } else {
            serve.accept(socket);
          }
        });
  }

  /** Starts describing the local end of {@code node}, which is best a client. */
  public static Builder builder(Node node) {
    return new Builder(node);
  }

  /** Returns where the HTTP proxy listens. Its PAC file is {@code /proxy.pac}. */
  public InetSocketAddress httpAddress() {
    return http;
  }

  /** Returns where the SOCKS5 proxy listens. */
  public InetSocketAddress socksAddress() {
    return socks;
  }

  /** Returns a selector that sends every request of an {@code HttpClient} through this proxy. */
  public ProxySelector selector() {
    return ProxySelector.of(http);
  }

  /** Completes once enough relays and a gateway are known. Requests need not wait for it. */
  public CompletableFuture<Void> ready() {
    return requester.ready().thenAcceptAsync(known -> {});
  }

  /** Returns how things stand. */
  public CompletableFuture<Status> status() {
    return CompletableFuture.supplyAsync(this::look, reactor.loop()).thenApplyAsync(it -> it);
  }

  private Status look() {
    return new Status(
        requester.missing(),
        requester.relays(),
        requester.gateways(),
        charter,
        requester.paths(),
        cache.hits(),
        cache.bytes());
  }

  /** A web page might read this, so it names no relay. */
  private String describe() {
    Status now = look();
    return "rondo proxy: %s\nrelays: %d\ngateways: %d\ntrustees: %s\n"
        .formatted(
            now.missing().orElse("working"),
            now.relays(),
            now.gateways(),
            charter.map(Charter::toString).orElse("none; nothing is recorded"));
  }

  /** Stops listening, and breaks the circuits. The node goes on. */
  @Override
  public void close() {
    requester.ready().completeExceptionally(new NodeClosedException("the proxy is closed"));
    reactor.close();
  }

  /**
   * Returns the charters of the network's gateways, and an empty one if any has no trustees. It
   * asks under the node's own id.
   */
  public static CompletableFuture<Set<Optional<Charter>>> chartersOn(Node node) {
    return node.membersOf(Rings.GATEWAYS)
        .thenApply(
            members ->
                members.stream()
                    .map(it -> SignedOffer.read(node, it.id()).exceptionally(e -> Optional.empty()))
                    .toList()
                    .stream()
                    .flatMap(offer -> offer.join().stream())
                    .map(offer -> offer.charter().stream().findFirst())
                    .collect(toImmutableSet()));
  }

  static Duration checkPatience(Duration time) {
    checkArgument(time.toMillis() >= 100, "the patience must be at least 100 ms, got %s", time);
    return time;
  }

  /** The settings. Each method refuses nonsense with an {@link IllegalArgumentException}. */
  public static final class Builder {

    private static final Duration LONGEST_LIFETIME = Duration.ofMinutes(5);

    private final Node node;
    private InetSocketAddress http = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private InetSocketAddress socks = http;
    private int relays = Stamp.LEAST_RELAYS;
    private long cacheBytes = Cache.defaultBytes();
    private Duration lifetime = Duration.ofMinutes(3);
    private Duration stagger = Duration.ofSeconds(30);
    private Duration patience = PATIENCE;
    private @Nullable Path folder;
    private @Nullable Charter charter;

    private Builder(Node node) {
      this.node = node;
    }

    /** Sets the {@code HOST:PORT} of the HTTP proxy. The default is any free port on loopback. */
    @CanIgnoreReturnValue
    public Builder http(String address) {
      http = resolve(address);
      return this;
    }

    /** Sets the {@code HOST:PORT} of the SOCKS5 proxy. The default is any free port on loopback. */
    @CanIgnoreReturnValue
    public Builder socks(String address) {
      socks = resolve(address);
      return this;
    }

    private static InetSocketAddress resolve(String text) {
      Address address = Address.parse(text);
      InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
      checkArgument(!resolved.isUnresolved(), "cannot resolve %s", address.host());
      return resolved;
    }

    /** Sets how many relays come before the gateway, from 2, the default, to 6. */
    @CanIgnoreReturnValue
    public Builder relays(int count) {
      checkArgument(
          Stamp.LEAST_RELAYS <= count && count <= Stamp.MOST_RELAYS,
          "a circuit has %s to %s relays, got %s",
          Stamp.LEAST_RELAYS,
          Stamp.MOST_RELAYS,
          count);
      relays = count;
      return this;
    }

    /** Sets the cache's memory. The default is an eighth of the heap, up to 256 MiB. */
    @CanIgnoreReturnValue
    public Builder cacheBytes(long bytes) {
      checkArgument(bytes >= 0, "a cache cannot have %s bytes", bytes);
      cacheBytes = bytes;
      return this;
    }

    /** Sets for how long a circuit takes new requests: up to 5 minutes, and 3 by default. */
    @CanIgnoreReturnValue
    public Builder circuitLifetime(Duration time) {
      checkArgument(
          time.toSeconds() >= 1 && time.compareTo(LONGEST_LIFETIME) <= 0,
          "a circuit lasts from a second to 5 minutes, got %s",
          time);
      lifetime = time;
      return this;
    }

    @CanIgnoreReturnValue
    Builder stagger(Duration time) {
      stagger = time;
      return this;
    }

    /** Scales the timeouts: a third of it for a head, all of it for a body. 30 s by default. */
    @CanIgnoreReturnValue
    public Builder patience(Duration time) {
      patience = checkPatience(time);
      return this;
    }

    /** Keeps the choice of first relay, and the pass, in {@code path} from one run to the next. */
    @CanIgnoreReturnValue
    public Builder folder(Path path) {
      folder = path;
      return this;
    }

    /** Agrees that circuits are recorded for these trustees, and uses only their gateways. */
    @CanIgnoreReturnValue
    public Builder trustees(Charter terms) {
      charter = terms;
      return this;
    }

    /**
     * Starts the local end, and returns once it listens.
     *
     * @throws java.io.UncheckedIOException if it cannot listen
     * @throws IllegalStateException if there are trustees and no folder for the pass, which is
     *     issued only once
     */
    public LocalProxy start() {
      checkState(charter == null || folder != null, "with trustees, the proxy needs a folder");
      return new LocalProxy(this);
    }
  }
}
