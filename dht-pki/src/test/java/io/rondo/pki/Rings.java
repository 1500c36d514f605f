package io.rondo.pki;

import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Members on real sockets that serve the repository, and their clients. */
final class Rings implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  final List<Node> members = new ArrayList<>();
  private final List<Node> clients = new ArrayList<>();
  private final Network network = Network.withSecret(Secret.generate());

  Rings(int size) {
    for (int i = 0; i < size; i++) {
      Node.Builder builder =
          Repository.serve(Node.builder(network, Chord.routing()).timeout(PATIENCE));
      members.add(i == 0 ? builder.start() : builder.join(members.get(0).address()).start());
      members.get(i).ready().join();
    }
  }

  Repository client() {
    Node client =
        Node.builder(network, Chord.routing())
            .timeout(PATIENCE)
            .client()
            .join(members.get(0).address())
            .start();
    clients.add(client);
    return Repository.on(client);
  }

  @Override
  public void close() {
    clients.forEach(Node::halt);
    members.forEach(Node::halt);
  }
}
