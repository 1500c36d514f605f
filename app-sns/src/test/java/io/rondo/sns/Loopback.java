package io.rondo.sns;

import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Nodes on real sockets, which all join the first. */
final class Loopback implements AutoCloseable {
  private final Network network = Network.withSecret(Secret.generate());
  final List<Node> nodes = new ArrayList<>();

  Node start(UnaryOperator<Node.Builder> role) {
    Node.Builder builder =
        role.apply(Node.builder(network, Chord.routing()).timeout(Town.PATIENCE));
    Node node = (nodes.isEmpty() ? builder : builder.join(nodes.get(0).address())).start();
    nodes.add(node);
    node.ready().join();
    return node;
  }

  @Override
  public void close() {
    nodes.forEach(Node::halt);
  }
}
