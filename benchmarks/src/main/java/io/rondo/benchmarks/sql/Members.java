package io.rondo.benchmarks.sql;

import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Hosting;
import io.rondo.vdb.pg.PgServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Three members of a ring that host ranges, with TLS and default settings. */
final class Members implements AutoCloseable {
  static final int COUNT = 3;
  static final int RANGES = 4;

  final List<Node> nodes = new ArrayList<>();
  final String password = UUID.randomUUID().toString();

  /** Keeps the data under {@code folder}, or in memory. */
  Members(@Nullable Path folder) {
    Network network = Network.withSecret(Secret.generate());
    for (int i = 0; i < COUNT; i++) {
      Node.Builder builder = Node.builder(network, Chord.routing());
      if (folder != null) {
        builder.dataDirectory(folder.resolve("node" + i));
      }
      Node node = (i == 0 ? builder : builder.join(nodes.get(0).address())).start();
      nodes.add(node);
      node.ready().join();
      var unused =
          Databases.host(
              node, folder == null ? Hosting.inMemory() : Hosting.in(folder.resolve("rows" + i)));
    }
  }

  Database create(String name) {
    return Databases.create(nodes.get(0), name, RANGES);
  }

  PgServer serve(Database database) throws IOException {
    return PgServer.builder(database, password.toCharArray())
        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .start();
  }

  @Override
  public void close() {
    nodes.forEach(Node::halt);
  }
}
