package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.RecordRule;
import io.rondo.core.SetFilter;
import io.rondo.core.ShardRule;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.Identity;
import io.rondo.core.routing.Routing;
import io.rondo.core.store.Rule;
import io.rondo.core.store.Selection;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects and checks a node's settings. */
public final class NodeBuilder implements Node.Builder {
  private static final Address ANY_LOOPBACK_PORT = new Address("127.0.0.1", 0);
  private static final int MAX_MINIMUM_MEMBERS = 64;
  private static final long OPEN_NETWORK_QUOTA_BYTES = 256 << 20;

  private final Network network;
  private final Routing routing;
  private final Function<Settings, Host> hosts;
  private final List<Address> seeds = new ArrayList<>();
  private final Map<String, Selection.Filter> filters = new HashMap<>();
  private final Map<String, Rule> rules = new HashMap<>();
  private final List<GroupRule> groupRules = new ArrayList<>();
  private @Nullable Address listen;
  private @Nullable Address advertise;
  private @Nullable Identity identity;
  private @Nullable Path dataDirectory;
  private Duration tombstoneLifetime = Duration.ofDays(1);
  private long quotaBytes;
  private boolean client;
  private int replicas = 3;
  private int minimumMembers = 1;
  private Duration timeout = Duration.ofSeconds(15);

  /** Creates a builder of nodes that run on what {@code hosts} provides. */
  public NodeBuilder(Network network, Routing routing, Function<Settings, Host> hosts) {
    this.network = requireNonNull(network, "network");
    this.routing = requireNonNull(routing, "routing");
    this.hosts = hosts;
    quotaBytes = network.isOpen() ? OPEN_NETWORK_QUOTA_BYTES : Long.MAX_VALUE;
  }

  @Override
  public Node.Builder listen(String address) {
    listen = Address.parse(address);
    return this;
  }

  @Override
  public Node.Builder advertise(String address) {
    Address parsed = dialable(address);
    checkArgument(
        !(InetAddresses.isInetAddress(parsed.host())
            && InetAddresses.forString(parsed.host()).isAnyLocalAddress()),
        "cannot advertise %s: name an address that others can dial",
        parsed);
    advertise = parsed;
    return this;
  }

  @Override
  public Node.Builder join(String... addresses) {
    for (String list : addresses) {
      List<String> each = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(list);
      checkArgument(!each.isEmpty(), "a seed is HOST:PORT, got '%s'", list);
      each.forEach(address -> seeds.add(dialable(address)));
    }
    return this;
  }

  private static Address dialable(String address) {
    Address parsed = Address.parse(address);
    checkArgument(parsed.port() != 0, "%s cannot be dialled: its port is 0", parsed);
    return parsed;
  }

  @Override
  public Node.Builder client() {
    client = true;
    return this;
  }

  @Override
  public Node.Builder identity(Identity identity) {
    this.identity = requireNonNull(identity, "identity");
    return this;
  }

  @Override
  public Node.Builder dataDirectory(Path folder) {
    dataDirectory = requireNonNull(folder, "folder");
    return this;
  }

  @Override
  public Node.Builder tombstoneLifetime(Duration lifetime) {
    checkArgument(
        lifetime.compareTo(Duration.ofMinutes(1)) >= 0 && lifetime.toDays() <= 36_500,
        "the tombstone lifetime must be between a minute and a century, got %s",
        lifetime);
    tombstoneLifetime = lifetime;
    return this;
  }

  @Override
  public Node.Builder replicas(int copies) {
    checkArgument(
        copies >= 1 && copies <= Store.MAX_COPIES,
        "replicas must be between 1 and %s, got %s",
        Store.MAX_COPIES,
        copies);
    replicas = copies;
    return this;
  }

  @Override
  public Node.Builder minimumMembers(int members) {
    checkArgument(
        members >= 1 && members <= MAX_MINIMUM_MEMBERS,
        "minimumMembers must be between 1 and %s, got %s",
        MAX_MINIMUM_MEMBERS,
        members);
    minimumMembers = members;
    return this;
  }

  @Override
  public Node.Builder filter(SetFilter<?, ?> filter) {
    checkArgument(!filter.name().isEmpty(), "a filter needs a name");
    checkArgument(
        filters.putIfAbsent(filter.name(), StoreSets.atHolder(filter)) == null,
        "there is a filter '%s' already",
        filter.name());
    return this;
  }

  @Override
  public Node.Builder rule(RecordRule<?> rule) {
    return rule(rule.bucket(), new UserRule<>(rule));
  }

  @Override
  public Node.Builder rule(ShardRule rule) {
    return rule(rule.bucket(), new UserShardRule(rule));
  }

  @Override
  public Node.Builder rule(GroupRule rule) {
    for (GroupRule other : groupRules) {
      checkArgument(
          !other.prefix().startsWith(rule.prefix()) && !rule.prefix().startsWith(other.prefix()),
          "the rules for groups '%s' and '%s' overlap",
          other.prefix(),
          rule.prefix());
    }
    groupRules.add(rule);
    return this;
  }

  private Node.Builder rule(String bucket, Rule rule) {
    checkArgument(
        rules.putIfAbsent(bucket, rule) == null, "there is a rule for bucket '%s' already", bucket);
    return this;
  }

  @Override
  public Node.Builder quota(long bytes) {
    checkArgument(bytes > 0, "a quota must be at least one byte, got %s", bytes);
    quotaBytes = bytes;
    return this;
  }

  @Override
  public Node.Builder timeout(Duration timeout) {
    checkArgument(
        timeout.compareTo(Duration.ofMillis(1)) >= 0 && timeout.compareTo(Duration.ofDays(1)) <= 0,
        "the timeout must be between 1 ms and a day, got %s",
        timeout);
    this.timeout = timeout;
    return this;
  }

  /** Takes over the seeds, advertised address and store settings of an earlier node. */
  @CanIgnoreReturnValue
  public Node.Builder like(Settings earlier) {
    seeds.addAll(earlier.seeds());
    advertise = earlier.advertise();
    dataDirectory = earlier.dataDirectory();
    filters.putAll(earlier.store().filters());
    rules.putAll(earlier.store().rules());
    groupRules.addAll(earlier.groupRules());
    quotaBytes = earlier.store().quotaBytes();
    return replicas(earlier.store().copies())
        .minimumMembers(earlier.store().minimumMembers())
        .tombstoneLifetime(earlier.store().tombstoneLifetime())
        .timeout(earlier.timeout());
  }

  @Override
  public Node start() {
    RunningNode node = assemble();
    node.start();
    if (advertise != null) {
      node.checkAdvertisedAddress();
    }
    return node;
  }

  /** Builds a node that listens, and has yet to look for a ring. */
  public RunningNode assemble() {
    checkState(
        !client || (listen == null && advertise == null), "a client does not listen or advertise");
    checkState(!client || !seeds.isEmpty(), "a client needs a seed to join");
    checkState(
        !client || dataDirectory == null, "a client holds nothing, and needs no data directory");
    Settings settings =
        new Settings(
            network.authority(),
            network.isOpen(),
            routing,
            identity,
            client ? null : Objects.requireNonNullElse(listen, ANY_LOOPBACK_PORT),
            advertise,
            seeds.stream().distinct().toList(),
            dataDirectory,
            new Store.Options(
                replicas,
                minimumMembers,
                tombstoneLifetime,
                Map.copyOf(filters),
                Map.copyOf(rules),
                quotaBytes),
            List.copyOf(groupRules),
            timeout);
    return RunningNode.on(hosts.apply(settings), settings);
  }
}
