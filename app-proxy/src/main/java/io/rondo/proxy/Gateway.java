package io.rondo.proxy;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import io.rondo.core.Overlay;
import io.rondo.core.Registration;
import io.rondo.core.StreamHandler;
import io.rondo.proxy.cache.Cache;
import io.rondo.proxy.circuit.Budget;
import io.rondo.proxy.circuit.Offer;
import io.rondo.proxy.circuit.Rings;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.circuit.SignedOffer;
import io.rondo.proxy.circuit.Terminus;
import io.rondo.proxy.circuit.Throttle;
import io.rondo.proxy.gateway.Clerk;
import io.rondo.proxy.gateway.Dialler;
import io.rondo.proxy.gateway.Exit;
import io.rondo.proxy.gateway.Origins;
import io.rondo.proxy.gateway.Outside;
import io.rondo.proxy.gateway.Policy;
import io.rondo.proxy.gateway.Rule;
import io.rondo.proxy.gateway.Siblings;
import io.rondo.proxy.http.Allowance;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.record.Ledger;
import io.rondo.proxy.trustees.Charter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a member fetch for others, and cache for them. Sites see its address, and it sees what is
 * asked for but not by whom. By default it allows ports 80 and 443 of public addresses.
 *
 * <pre>{@code
 * try (Gateway gateway = Gateway.builder(node).deny("*.example.org:*").start()) {
 *   gateway.ready().join();
 * }
 * }</pre>
 */
public final class Gateway implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Gateway.class);
  private static final long LEAST_MEMORY_BYTES = 4 << 20;
  private static final Duration RENEWAL = Duration.ofMinutes(10);
  private static final Duration OFFER_CHECK = Duration.ofSeconds(10);
  private static final Duration OWN_ADDRESSES_LAST = Duration.ofSeconds(5);

  private final Reactor reactor;
  private final List<Registration> registrations = new ArrayList<>();
  private final Dialler dialler;
  private final Cache cache;
  private final @Nullable Ledger ledger;
  private final Tenancy tenancy;

  private Gateway(Builder settings) {
    reactor = settings.reactor.get();
    Node node = settings.node;
    List<Rule> allowed = new ArrayList<>(settings.allowed);
    if (settings.webPorts) {
      allowed.addAll(List.of(Rule.parse("*:80"), Rule.parse("*:443")));
    }
    Outside outside = settings.outside;
    Policy policy =
        new Policy(
            allowed,
            List.copyOf(settings.denied),
            Suppliers.memoizeWithExpiration(() -> ownAddresses(node, outside), OWN_ADDRESSES_LAST));
    dialler =
        new Dialler(
            reactor,
            policy,
            outside,
            settings.connectionsASecond,
            settings.memoryBytes,
            settings.patience);
    Origins origins = new Origins(dialler);
    CompletableFuture<Overlay> ring = new CompletableFuture<>();
    Charter charter = settings.charter;
    List<Charter> terms = Stream.ofNullable(charter).toList();
    Siblings siblings = new Siblings(node, reactor, ring, origins, terms);
    cache =
        new Cache(
            siblings, settings.cacheBytes, settings.hotAt, reactor.loop(), reactor.clock()::millis);
    Exit exit =
        new Exit(
            policy,
            new Allowance(settings.requestsASecond, settings.requestsASecond, reactor.ticker()),
            cache,
            origins);
    Ledger book =
        charter == null ? null : new Ledger(settings.ledger, charter.retention(), reactor.clock());
    ledger = book;
    Throttle throttle =
        settings.bytesASecond == 0 ? null : new Throttle(reactor, settings.bytesASecond);
    Terminus terminus = new Terminus(reactor, node.identity(), settings.memoryBytes);
    StreamHandler circuits =
        terminus.handler(
            circuit -> {
              if (throttle != null) {
                throttle.add(circuit);
              }
              return charter == null || book == null
                  ? exit.forCircuit()
                  : Clerk.before(exit.forCircuit(), node, charter, book, circuit);
            });
    registrations.add(node.accept(Role.GATEWAY.protocol(), circuits));
    registrations.add(
        node.accept(
            Role.SIBLING.protocol(), siblings.handler(terminus, exit.forSibling(charter != null))));
    Offer offer = new Offer(allowed.stream().map(Rule::ports).distinct().toList(), terms);
    Supplier<CompletableFuture<Long>> sign = () -> SignedOffer.publish(node, offer);
    // Whoever finds the gateway on its ring must find its offer too.
    tenancy = new Tenancy(() -> sign.get().thenCompose(signed -> node.joinOverlay(Rings.GATEWAYS)));
    Runnable renew =
        () ->
            reactor.when(
                sign.get(), signed -> {}, failure -> log.warn("Cannot renew the offer", failure));
    // The store loses it if all its replicas crash at once.
    Runnable restore =
        () ->
            reactor.when(
                SignedOffer.read(node, node.id()),
                stored -> {
                  if (stored.isEmpty() && ring.isDone()) {
                    renew.run();
                  }
                },
                failure -> {});
    reactor.after(OFFER_CHECK, () -> reactor.every(OFFER_CHECK, restore));
    reactor.when(tenancy.ring(), ring::complete, ring::completeExceptionally);
    reactor.after(RENEWAL, () -> reactor.every(RENEWAL, renew));
  }

  /** Behind a port forwarder, the advertised address is the gateway's own too. */
  private static Set<InetAddress> ownAddresses(Node node, Outside outside) {
    try {
      Set<InetAddress> own = new HashSet<>(outside.ownAddresses());
      own.addAll(outside.resolve(node.self().address().host()));
      return own;
    } catch (IOException e) {
      throw new UncheckedIOException("the gateway cannot tell its own addresses", e);
    }
  }

  /**
   * Checks a rule for {@link Builder#allow} or {@link Builder#deny} before there is a node.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static void checkRule(String rule) {
    var unused = Rule.parse(rule);
  }

  /** Starts describing a gateway on {@code member}. */
  public static Builder builder(Node member) {
    return new Builder(member);
  }

  /**
   * Completes once requesters can find the gateway. In a network that a CA runs, it fails with a
   * {@link io.rondo.core.error.RefusedException} unless the node has the grant {@code gateway}.
   */
  public CompletableFuture<Void> ready() {
    return tenancy.ready();
  }

  /** Returns how many requests the cache has answered. */
  public CompletableFuture<Long> cacheHits() {
    return CompletableFuture.supplyAsync(cache::hits, reactor.loop()).thenApplyAsync(hits -> hits);
  }

  /** Leaves the ring of gateways, and breaks the circuits. The node goes on. */
  @Override
  public void close() {
    tenancy.close();
    registrations.forEach(Registration::close);
    reactor.close();
    dialler.close();
    if (ledger != null) {
      ledger.close();
    }
  }

  /** The settings. Each method refuses nonsense with an {@link IllegalArgumentException}. */
  public static final class Builder {
    private final Node node;
    private final List<Rule> allowed = new ArrayList<>();
    private final List<Rule> denied = new ArrayList<>();
    private boolean webPorts = true;
    private long cacheBytes = Cache.defaultBytes();
    private long memoryBytes = Budget.defaultBytes();
    private Supplier<Reactor> reactor = () -> new Reactor("rondo-gateway");
    private int hotAt = 200;
    private int connectionsASecond = 500;
    private int requestsASecond = Integer.MAX_VALUE;
    private long bytesASecond;
    private Duration patience = LocalProxy.PATIENCE;
    private @Nullable Charter charter;
    private Path ledger = Path.of("");
    private Outside outside = Outside.REAL;

    private Builder(Node node) {
      this.node = node;
    }

    /**
     * Also allows {@code WHERE:PORTS}, such as {@code 10.1.0.0/16:80}, {@code
     * *.example.org:8000-8099} or {@code *:22}. Only a rule with addresses opens private ones.
     */
    @CanIgnoreReturnValue
    public Builder allow(String rule) {
      allowed.add(Rule.parse(rule));
      return this;
    }

    /** Refuses {@code WHERE:PORTS}, whatever is allowed. */
    @CanIgnoreReturnValue
    public Builder deny(String rule) {
      denied.add(Rule.parse(rule));
      return this;
    }

    /** Allows only what {@link #allow} names, and not ports 80 and 443 of every public address. */
    @CanIgnoreReturnValue
    public Builder onlyAllowed() {
      webPorts = false;
      return this;
    }

    /** Sets the cache's memory. The default is an eighth of the heap, up to 256 MiB. */
    @CanIgnoreReturnValue
    public Builder cacheBytes(long bytes) {
      checkArgument(bytes >= 0, "a cache cannot have %s bytes", bytes);
      cacheBytes = bytes;
      return this;
    }

    /**
     * Sets the memory of all circuits together: 4 MiB or more, and a third of the heap by default.
     */
    @CanIgnoreReturnValue
    public Builder memoryBytes(long bytes) {
      checkArgument(
          bytes >= LEAST_MEMORY_BYTES, "circuits need at least 4 MiB, got %s bytes", bytes);
      memoryBytes = bytes;
      return this;
    }

    /** Sets at how many hits in a second a URL spreads to the next two gateways; 200 by default. */
    @CanIgnoreReturnValue
    public Builder hotAt(int hitsASecond) {
      hotAt = positive(hitsASecond);
      return this;
    }

    /** Bounds new connections to sites, with bursts of four seconds' worth; 500 by default. */
    @CanIgnoreReturnValue
    public Builder connectionsASecond(int connections) {
      connectionsASecond = positive(connections);
      return this;
    }

    /** Bounds the requests of all circuits together, cache hits included. */
    @CanIgnoreReturnValue
    public Builder requestsASecond(int requests) {
      requestsASecond = positive(requests);
      return this;
    }

    /** Bounds the traffic of all circuits together, in each direction. */
    @CanIgnoreReturnValue
    public Builder bytesASecond(long bytes) {
      checkArgument(bytes > 0, "a rate must be at least 1, got %s", bytes);
      bytesASecond = bytes;
      return this;
    }

    private static int positive(int rate) {
      checkArgument(rate > 0, "a rate must be at least 1, got %s", rate);
      return rate;
    }

    /**
     * Scales the timeouts: a third of it to connect, twice it for a silent site. 30 s by default.
     */
    @CanIgnoreReturnValue
    public Builder patience(Duration time) {
      patience = LocalProxy.checkPatience(time);
      return this;
    }

    /** Serves only users who accept {@code terms}, and keeps its ledger in {@code folder}. */
    @CanIgnoreReturnValue
    public Builder trustees(Charter terms, Path folder) {
      charter = terms;
      ledger = folder;
      return this;
    }

    @CanIgnoreReturnValue
    Builder reactor(Reactor own) {
      reactor = () -> own;
      return this;
    }

    @CanIgnoreReturnValue
    Builder outside(Outside world) {
      outside = world;
      return this;
    }

    /**
     * Starts the gateway, which joins the ring of gateways in the background.
     *
     * @throws IllegalStateException if the node is a client, or the gateway would allow nothing
     */
    public Gateway start() {
      checkState(node.self().isMember(), "a client cannot be a gateway");
      checkState(webPorts || !allowed.isEmpty(), "the gateway would allow nothing");
      return new Gateway(this);
    }
  }
}
