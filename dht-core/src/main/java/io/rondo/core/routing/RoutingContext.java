package io.rondo.core.routing;

import io.rondo.core.error.RondoException;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/**
 * What a {@link Router} is handed. Use it on the node's loop only, where its futures complete too;
 * they fail with a {@link RondoException} when a peer does.
 */
public interface RoutingContext {

  /** Returns this member. */
  Peer self();

  /** Returns the members after this one, nearest first, up to {@link Routing#neighbours}. */
  List<Peer> successors();

  /** Returns the members before this one, nearest first, up to {@link Routing#neighbours}. */
  List<Peer> predecessors();

  /** Finds the first member at or after {@code position}. */
  CompletableFuture<Peer> lookup(long position);

  /** Returns the node's random source, which a simulation seeds. */
  RandomGenerator random();

  /**
   * Answers a protocol's requests. The handler gets the authenticated sender and the request. A
   * message is malformed if it has a null anywhere but in a record's {@link
   * org.jspecify.annotations.Nullable} component.
   */
  <Q, R> void serve(Protocol<Q, R> protocol, BiFunction<Peer, Q, R> handler);

  /** Sends a request to another member's router. */
  <Q, R> CompletableFuture<R> request(Peer to, Protocol<Q, R> protocol, Q request);
}
