package io.rondo.core;

import static org.assertj.core.api.Assertions.fail;

import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.routing.Routing;
import io.rondo.core.transport.Peer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A fresh network of nodes on loopback, all halted when the test ends. */
final class RealNodes implements AfterEachCallback {
  static final InetAddress LOOPBACK = InetAddresses.forString("127.0.0.1");
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final Network network = Network.withSecret(Secret.generate());

  private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

  Node.Builder builder() {
    return Node.builder(network, Routing.successorsOnly()).timeout(PATIENCE);
  }

  /** With a key of its own, a member does not wait in {@code start()} for a seed that is down. */
  Node.Builder keyed() {
    return builder().identity(Identity.generate());
  }

  @CanIgnoreReturnValue
  Node start(Node.Builder builder) {
    Node node = builder.start();
    open.push(node::halt);
    return node;
  }

  @CanIgnoreReturnValue
  Node ready(Node.Builder builder) {
    Node node = start(builder);
    node.ready().join();
    return node;
  }

  Node founder() {
    return ready(builder());
  }

  @CanIgnoreReturnValue
  Node joining(Node seed) {
    return ready(builder().join(seed.address()));
  }

  /** Closes {@code resource} when the test ends. */
  <T extends AutoCloseable> T closing(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  static Bucket<String> towns(Node node) {
    return node.bucket("towns", String.class);
  }

  static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  /** Waits until each of {@code members} walks a ring of just them, and has caught up. */
  static void awaitRing(List<Node> members) {
    List<Peer> expected =
        members.stream().map(Node::self).sorted(Comparator.comparing(Peer::id)).toList();
    for (Node node : members) {
      await(
          node + " to see " + expected,
          () ->
              node.members().exceptionally(failure -> List.of()).join().equals(expected)
                  && node.status().join().movingShare() == 0);
    }
  }

  static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        fail("gave up waiting for " + what);
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }
}
