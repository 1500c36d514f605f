package io.rondo.core.datagram;

import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.Secret;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Sealed datagrams between any two nodes, across NATs: direct where a hole can be punched, and
 * through a relay where not. A member uses UDP on its own port number, and a client any free port.
 * Nothing is bound until the first call here. Any thread may use it.
 */
public interface Datagrams {
  /**
   * Has this member answer STUN (RFC 8489) and relay sealed datagrams, for as long as it runs. It
   * fails with {@link UnavailableException} if the UDP port is taken.
   *
   * @throws IllegalStateException on a client
   */
  CompletableFuture<Void> relay();

  /**
   * Opens a mesh, which connects to nobody yet. It fails with {@link UnavailableException} if the
   * UDP port is taken, or if this node has a mesh of that name open.
   *
   * @param secret what every peer must prove that it holds, if anything
   * @param handler makes the mesh's handler, on the node's thread
   */
  CompletableFuture<Mesh> open(
      String name, Optional<Secret> secret, Function<Mesh, Mesh.Handler> handler);

  /** Returns the node's own thread, on which meshes live. */
  Reactor reactor();
}
