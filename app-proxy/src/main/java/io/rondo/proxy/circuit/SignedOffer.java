package io.rondo.proxy.circuit;

import io.rondo.core.Encoding;
import io.rondo.core.Node;
import io.rondo.core.Signed;
import io.rondo.core.SignedBucket;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.record.Attested;
import io.rondo.proxy.wire.Wire;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * An {@link Offer} that proves itself whoever passes it on, so that no requester has to meet a
 * gateway. It lies in the store as one word.
 */
public final class SignedOffer {
  private static final String PURPOSE = "rondo proxy offer";
  private static final String KEY = "offer";
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final int MAX_CHARS = 32 << 10;

  private SignedOffer() {}

  private static SignedBucket<String> bucketOn(Node node) {
    return node.signed("rondo/proxy/gateways", String.class);
  }

  /** Puts a gateway's offer in the store, with its present certificates. */
  public static CompletableFuture<Long> publish(Node gateway, Offer offer) {
    return bucketOn(gateway).put(gateway.identity(), KEY, sign(gateway, offer), LIFETIME);
  }

  static String sign(Node gateway, Offer offer) {
    return Wire.spell(Attested.by(gateway, PURPOSE, Encoding.encode(offer)));
  }

  /** Returns the word that a gateway has published, unchecked. */
  static CompletableFuture<Optional<String>> fetch(Node node, NodeId gateway) {
    return bucketOn(node)
        .get(gateway, KEY)
        .thenApply(found -> found.map(Signed::value).filter(word -> word.length() <= MAX_CHARS));
  }

  /** Reads a gateway's offer from the store, under the node's own id. */
  public static CompletableFuture<Optional<Offer>> read(Node node, NodeId gateway) {
    return fetch(node, gateway).thenApply(word -> word.flatMap(it -> open(node, gateway, it)));
  }

  /** Returns the offer, if {@code gateway} signed it and has whatever grant the network asks. */
  static Optional<Offer> open(Node node, NodeId gateway, String word) {
    try {
      Attested signed = Wire.read(word, Attested.class);
      return signed.signer(PURPOSE).equals(Optional.of(gateway))
              && (!node.admissions().hasCa()
                  || signed
                      .credentialOf(gateway, node.admissions())
                      .filter(it -> it.isGranted(Rings.GRANT))
                      .isPresent())
          ? Encoding.decode(signed.text(), Offer.class)
          : Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
