package io.rondo.core.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.Registrar;
import io.rondo.core.datagram.Nat;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.node.Host;
import io.rondo.core.node.NodeBuilder;
import io.rondo.core.node.RunningNode;
import io.rondo.core.node.Scout;
import io.rondo.core.node.Settings;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.routing.Routing;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A network of ordinary {@link Node}s in virtual time, on the caller's thread. They run the same
 * protocol code as on real sockets, less TLS, and one seed replays a run exactly.
 *
 * <pre>{@code
 * Simulation.run(seed, Chord.routing(), 16, sim -> {
 *   sim.node(0).bucket("towns", String.class).put("tomo", "Saitama").join();
 *   sim.crash(sim.node(0));
 *   sim.advance(Duration.ofSeconds(30));
 *   assertThat(sim.node(0).bucket("towns", String.class).get("tomo").join()).contains("Saitama");
 * });
 * }</pre>
 *
 * <p>Time passes only in {@link #advance} and while a node's future is waited for with {@code
 * join()} or {@code get()}. Each node has a machine of its own unless it is told where to listen;
 * network faults are between machines, so they outlast a restart. A data directory is simulated
 * too: no file is touched, and a crash loses what was not yet synced.
 */
public final class Simulation {
  private static final int PORT = 7400;
  private static final Duration POLL = Duration.ofMillis(100);

  /**
   * What the nodes have sent so far.
   *
   * @param packets writes to a socket, each of one or more messages
   * @param bytes their size, without TLS and TCP
   */
  public record Traffic(long packets, long bytes) {}

  private final long seed;
  private final Routing routing;
  private final Events events;
  private final Fabric fabric;
  private final SplittableRandom seeds;
  private final RandomGenerator random;
  private final Network network;
  private final Map<Peer, SimHost> hosts = new HashMap<>();
  private final Map<Path, SimDisk> disks = new HashMap<>();
  private final Map<Address, Duration> skews = new HashMap<>();
  private int machines;
  private boolean choosingKeys;

  private Simulation(long seed, Network network, Routing routing) {
    this.network = network;
    this.seed = seed;
    this.routing = routing;
    seeds = new SplittableRandom(seed);
    random = seeds.split();
    events = new Events(seed);
    fabric = new Fabric(events, seeds.split());
  }

  /** Returns a ring of {@code members}, which may be 0, that joined one by one and are ready. */
  public static Simulation of(long seed, Routing routing, int members) {
    return of(seed, secretNetwork(seed), routing, members);
  }

  /** As {@link #of(long, Routing, int)}, on a network that may be open instead of secret. */
  public static Simulation of(long seed, Network network, Routing routing, int members) {
    Simulation sim = new Simulation(seed, network, routing);
    for (int i = 0; i < members; i++) {
      sim.add().ready().join();
    }
    return sim;
  }

  private static Network secretNetwork(long seed) {
    return Network.withSecret(Secret.generate(new SplittableRandom(~seed)));
  }

  /** Runs {@code test} on {@link #of}, and names the seed if anything in it fails. */
  public static void run(long seed, Routing routing, int members, Consumer<Simulation> test) {
    try {
      test.accept(of(seed, routing, members));
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "The simulation failed with seed " + seed + ": " + e.getMessage(), e);
    }
  }

  /**
   * Returns a ring that starts with its neighbours known and its long links chosen, which for
   * thousands of members is far quicker than joining.
   */
  public static Simulation laidOut(long seed, Routing routing, int members) {
    checkArgument(members >= 2, "a ring to lay out has at least 2 members, got %s", members);
    Simulation sim = new Simulation(seed, secretNetwork(seed), routing);
    Layout.arrange(
        sim.events, Stream.generate(() -> sim.newBuilder().assemble()).limit(members).toList());
    return sim;
  }

  /** Returns the seed that replays this run. */
  public long seed() {
    return seed;
  }

  /** Returns a random source for the test's own choices, which follows from the seed too. */
  public RandomGenerator random() {
    return random;
  }

  /** Returns a builder of a node in this simulation, with no seeds yet. */
  public Node.Builder builder() {
    return newBuilder();
  }

  /** As {@link #builder()}, with a routing that need not be the ring's. */
  public Node.Builder builder(Routing own) {
    return new NodeBuilder(network, own, this::newHost);
  }

  /** As {@link #builder()}, for a machine with its own part in a network that a CA runs. */
  public Node.Builder builder(Network own) {
    return new NodeBuilder(own, routing, this::newHost);
  }

  private NodeBuilder newBuilder() {
    return new NodeBuilder(network, routing, this::newHost);
  }

  private Host newHost(Settings settings) {
    Address bound = settings.listen();
    if (bound == null || bound.port() == 0) {
      bound =
          new Address(InetAddresses.fromInteger((10 << 24) + ++machines).getHostAddress(), PORT);
    }
    Function<RandomGenerator, Secret> newKey =
        source ->
            choosingKeys && settings.identity() == null
                ? Scout.chooseKey(settings, this::newHost, () -> Secret.generate(source))
                : Secret.generate(source);
    RandomGenerator own = seeds.split();
    Path folder = settings.dataDirectory();
    // Not computeIfAbsent: other nodes may start while this one's key is chosen.
    if (folder != null && !disks.containsKey(folder)) {
      disks.put(folder, new SimDisk(seeds.split(), newKey));
    }
    SimHost host = new SimHost(events, fabric, own, settings, bound, disks.get(folder), newKey);
    host.skewClock(skews.getOrDefault(bound, Duration.ZERO));
    fabric.add(host);
    hosts.put(host.self(), host);
    return host;
  }

  /**
   * Has new members choose their keys to even the load, as they do on real sockets. Starting one
   * then takes virtual time. It is off at first, since an uneven ring is the harder test.
   */
  public void chooseKeys(boolean choosing) {
    choosingKeys = choosing;
  }

  /** Starts a member with up to three random members for seeds, and does not wait for its join. */
  @CanIgnoreReturnValue
  public Node add() {
    return builder().join(someSeeds()).start();
  }

  /** Starts a client. */
  public Node addClient() {
    return builder().client().join(someSeeds()).start();
  }

  private String[] someSeeds() {
    List<Node> members = nodes();
    return members.isEmpty()
        ? new String[0]
        : random
            .ints(3, 0, members.size())
            .mapToObj(i -> members.get(i).address())
            .toArray(String[]::new);
  }

  /** Returns the running members, oldest first. */
  public List<Node> nodes() {
    return fabric.hosts().stream()
        .filter(host -> host.self().isMember())
        .<Node>map(SimHost::node)
        .toList();
  }

  /** Returns the running member with this index in {@link #nodes}. */
  public Node node(int index) {
    return nodes().get(index);
  }

  /** Returns a running member, picked at random. */
  public Node anyNode() {
    List<Node> members = nodes();
    return members.get(random.nextInt(members.size()));
  }

  /** Returns the running member that is first at or after {@code position}. */
  public Node ownerOf(long position) {
    return Collections.min(
        nodes(), Comparator.comparing(Node::self, Neighbourhood.clockwiseFrom(position)));
  }

  /** Returns how much virtual time has passed. */
  public Duration elapsed() {
    return Duration.ofNanos(events.now());
  }

  /** Lets {@code time} pass. */
  public void advance(Duration time) {
    events.runUntil(() -> false, time.toNanos());
  }

  /**
   * Lets time pass until {@code condition} holds, looking ten times a second.
   *
   * @throws AssertionError if it does not within {@code limit}
   */
  public void advanceUntil(BooleanSupplier condition, Duration limit) {
    Duration end = elapsed().plus(limit);
    while (!condition.getAsBoolean()) {
      if (elapsed().compareTo(end) >= 0) {
        throw events.failure("the condition did not come true within " + limit, null);
      }
      advance(POLL);
    }
  }

  /**
   * Closes these nodes all at the same moment, which one thread cannot do with {@link Node#close}.
   */
  public void closeAll(Collection<? extends Node> nodes) {
    nodes.forEach(node -> events.after(0, node::close));
    advance(Duration.ZERO);
  }

  /** Kills the node's process. Its machine stays up, so peers see their connections close. */
  public void crash(Node node) {
    host(node).crash();
  }

  /**
   * Starts a stopped or running node again, with its identity, address, settings and data
   * directory.
   */
  @CanIgnoreReturnValue
  public Node restart(Node node) {
    SimHost old = host(node);
    old.crash();
    Network own = old.settings.authority() instanceof Registrar ca ? Network.runBy(ca) : network;
    NodeBuilder builder = new NodeBuilder(own, old.settings.routing(), this::newHost);
    return builder.like(old.settings).identity(old.identity).listen(old.bound.toString()).start();
  }

  /** Returns the node's key, to start it again elsewhere. */
  public Identity identityOf(Node node) {
    return host(node).identity;
  }

  /** Freezes the node's process for {@code length} from now, as a long garbage collection would. */
  public void pause(Node node, Duration length) {
    host(node).pause(length);
  }

  /** Steps the node's wall clock, forward or back. It stays so through a restart. */
  public void skewClock(Node node, Duration by) {
    skews.merge(host(node).bound, by, Duration::plus);
    host(node).skewClock(by);
  }

  /** Cuts these nodes' machines off from all others, until {@link #heal}. */
  public void partition(Collection<? extends Node> side) {
    int number = fabric.sides.values().stream().max(Integer::compare).orElse(0) + 1;
    side.forEach(node -> fabric.sides.put(host(node).bound.host(), number));
  }

  /** Drops every packet from one node's machine to another's, and none the other way. */
  public void cut(Node from, Node to) {
    fabric.cut.add(link(from, to));
  }

  /** Keeps {@code from} from dialling {@code to}, as a firewall does; the reverse still works. */
  public void firewall(Node from, Node to) {
    fabric.firewalled.add(link(from, to));
  }

  private Fabric.Link link(Node from, Node to) {
    return new Fabric.Link(host(from).bound.host(), host(to).bound.host());
  }

  /**
   * Loses this share of packets. Most are sent again, late; one loss in ten breaks its connection.
   */
  public void loss(double share) {
    checkArgument(share >= 0 && share < 1, "loss must be from 0 to below 1, got %s", share);
    fabric.setLoss(share);
  }

  /** Sets the range of one-way delays, which starts as 1 to 3 ms. */
  public void delay(Duration min, Duration max) {
    checkArgument(
        !min.isNegative() && min.compareTo(max) <= 0, "no delay is from %s to %s", min, max);
    fabric.setDelay(min, max);
  }

  /**
   * Puts the node's UDP behind a new router of this kind, with a new outside address. A router lets
   * in only what comes from an address and port that were sent to in the last 30 seconds.
   */
  public void nat(Node node, Nat kind) {
    checkArgument(kind != Nat.UNKNOWN, "name a kind of NAT");
    host(node).udp().moveBehind(kind);
  }

  /** Has the node's link drop, without a word, every UDP packet of over {@code bytes}. */
  public void mtu(Node node, int bytes) {
    host(node).udp().setMtu(bytes);
  }

  /** Ends every partition, cut, firewall and loss. */
  public void heal() {
    fabric.sides.clear();
    fabric.cut.clear();
    fabric.firewalled.clear();
    fabric.setLoss(0);
  }

  /** Gives a DNS name these IP addresses. */
  public void name(String name, String... addresses) {
    checkArgument(addresses.length > 0, "a name needs an address");
    fabric.names.put(name, List.of(addresses));
  }

  /** Forwards connections for one {@code HOST:PORT} to another. */
  public void forward(String from, String to) {
    fabric.forwards.put(Address.parse(from), Address.parse(to));
  }

  /** Stops all repair of rings, links and ranges for good, to see how lookups fare without it. */
  public void stopRepair() {
    nodes().forEach(this::stopRepair);
  }

  /** Stops one member's repair for good. It still answers the others. */
  public void stopRepair(Node member) {
    host(member).node().member().freeze();
  }

  /** Returns the node's long links. */
  public List<Peer> linksOf(Node node) {
    return List.copyOf(host(node).node().member().lookups().links().all());
  }

  /** Says whether the running members form one ring, each with the right neighbours in order. */
  public boolean isOneRing() {
    List<RunningNode> members = nodes().stream().map(node -> host(node).node()).toList();
    return Layout.isInOrder(members);
  }

  /** Returns what the nodes have sent so far. */
  public Traffic traffic() {
    return fabric.traffic();
  }

  private SimHost host(Node node) {
    SimHost host = hosts.get(node.self());
    checkArgument(host != null, "%s is not in this simulation", node);
    return requireNonNull(host);
  }

  @Override
  public String toString() {
    return "Simulation[seed " + seed + ", at " + elapsed() + "]";
  }
}
