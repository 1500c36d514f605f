package io.rondo.examples.node;

import static io.rondo.examples.home.NodeFolders.ROUTING;

import com.google.common.net.InetAddresses;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.Node;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.RoutingName;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.Pass;
import io.rondo.pki.Repository;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node that an application's command runs in its own folder: a client, or a member that serves
 * the store, search and certificates.
 */
public final class Resident implements AutoCloseable {
  /** The file in which the command keeps {@link #listening}, once the member has been on a ring. */
  public static final String LISTEN = "listen";

  private final Node node;

  private final @Nullable Address listen;

  private Resident(Node node, @Nullable Address listen) {
    this.node = node;
    this.listen = listen;
  }

  /** Starts a client of the named seeds and the home's. */
  public static Resident client(Home home, Pass pass, List<Address> named) throws IOException {
    Node.Builder builder = Node.builder(pass.network(), RoutingName.CHORD.routing()).client();
    List<Address> seeds = new ArrayList<>(named);
    seeds.addAll(home.seeds());
    (seeds.isEmpty() ? List.of(NetworkOptions.DEFAULT_ADDRESS) : seeds)
        .forEach(seed -> builder.join(seed.toString()));
    return new Resident(builder.start(), null);
  }

  /** Starts a member with its data in {@code folder}. If it knows no seed, it founds a ring. */
  public static Resident member(
      Home home,
      Pass pass,
      List<Address> named,
      Folder folder,
      Address listen,
      @Nullable Address advertise)
      throws IOException {
    Endpoint endpoint = Endpoint.of(listen, advertise);
    RoutingName routing = folder.recall(ROUTING).map(RoutingName::parse).orElse(RoutingName.CHORD);
    Node.Builder builder =
        Node.builder(pass.network(), routing.routing())
            .rule(SearchIndex.rule())
            .dataDirectory(folder.data());
    Repository.serve(builder);
    endpoint.applyTo(builder);
    new SeedKeeper(home, pass, named)
        .seedsFor(endpoint, folder.recall(LISTEN).isPresent())
        .forEach(seed -> builder.join(seed.toString()));
    return new Resident(
        builder.start(), new Address(InetAddresses.toAddrString(endpoint.host()), endpoint.port()));
  }

  /** Returns the node, which need not be ready. */
  public Node node() {
    return node;
  }

  /** Returns where a member listens, with the port that it got. */
  public Optional<Address> listening() {
    return Optional.ofNullable(listen);
  }

  @Override
  public void close() {
    node.close();
  }
}
