package io.rondo.core.transport.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.time.Duration;

/**
 * A kind of request as the transport sees it.
 *
 * @param id the 64-bit hash of the name, which stands for it on the wire
 * @param bulk whether it yields to control traffic
 * @param paced whether its senders keep little unanswered and its answers are tiny. A full bulk
 *     lane then refuses neither, as the answers go as control traffic.
 * @param timeout how long a peer that is alive may take; a dead one is noticed sooner
 */
public record Rpc<Q, R>(
    String name,
    long id,
    Codec<Q> request,
    Codec<R> reply,
    boolean bulk,
    boolean paced,
    Duration timeout) {
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);

  /** Defines a control request in CBOR. */
  public static <Q, R> Rpc<Q, R> control(String name, Class<Q> request, Class<R> reply) {
    return control(name, new Cbor<>(request), new Cbor<>(reply));
  }

  /** Defines a control request that is packed by hand. */
  public static <Q, R> Rpc<Q, R> control(String name, Codec<Q> request, Codec<R> reply) {
    return new Rpc<>(name, idOf(name), request, reply, false, false, USUAL_TIMEOUT);
  }

  /** Defines a request that carries data. */
  public static <Q, R> Rpc<Q, R> bulk(String name, Codec<Q> request, Codec<R> reply) {
    return new Rpc<>(name, idOf(name), request, reply, true, false, USUAL_TIMEOUT);
  }

  /** Defines a request that carries data and is {@link #paced()}. */
  public static <Q, R> Rpc<Q, R> paced(String name, Codec<Q> request, Codec<R> reply) {
    return new Rpc<>(name, idOf(name), request, reply, true, true, USUAL_TIMEOUT);
  }

  /** Returns the same request with another timeout. */
  public Rpc<Q, R> withTimeout(Duration timeout) {
    return new Rpc<>(name, id, request, reply, bulk, paced, timeout);
  }

  /** Says whether it is the bulk lane that must have room for it, and that takes its answer. */
  boolean needsBulkRoom() {
    return bulk && !paced;
  }

  static long idOf(String name) {
    return Hashing.farmHashFingerprint64().hashBytes(name.getBytes(UTF_8)).asLong();
  }
}
