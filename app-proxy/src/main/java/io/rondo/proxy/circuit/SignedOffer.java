package io.rondo.proxy.circuit;

import io.rondo.core.Admissions;
import io.rondo.core.Node;
import io.rondo.core.Signed;
import io.rondo.core.SignedBucket;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.SigningKey;
import io.rondo.proxy.wire.Wire;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * An {@link Offer} that proves itself whoever passes it on, so that no requester has to meet a
 * gateway. It lies in the store as one word.
 *
 * @param chain the gateway's certificates, which show its grant, where a CA runs the network
 */
@SuppressWarnings("ArrayRecordComponent") // It is only ever sent and checked.
public record SignedOffer(byte[] offer, byte[] key, byte[] signature, List<byte[]> chain) {
  private static final String PURPOSE = "rondo proxy offer";
  private static final String KEY = "offer";
  private static final Duration LIFETIME = Duration.ofDays(1);
  private static final int MAX_CHARS = 32 << 10;

  private static SignedBucket<String> bucketOn(Node node) {
    return node.signed("rondo/proxy/gateways", String.class);
  }

  /** Puts a gateway's offer in the store, with its present certificates. */
  public static CompletableFuture<Long> publish(Node gateway, Offer offer) {
    return bucketOn(gateway).put(gateway.identity(), KEY, sign(gateway, offer), LIFETIME);
  }

  static String sign(Node gateway, Offer offer) {
    List<byte[]> chain = new ArrayList<>();
    try {
      for (X509Certificate certificate :
          gateway
              .admissions()
              .credentialOf(gateway.id())
              .map(Credential::chain)
              .orElse(List.of())) {
        chain.add(certificate.getEncoded());
      }
    } catch (CertificateException e) {
      throw new IllegalStateException("the node's own certificate cannot be encoded", e);
    }
    Identity identity = gateway.identity();
    byte[] text = Wire.encode(offer);
    return Wire.spell(
        new SignedOffer(text, identity.encodedPublicKey(), identity.sign(PURPOSE, text), chain));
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
      SignedOffer signed = Wire.read(word, SignedOffer.class);
      SigningKey signer = SigningKey.fromBytes(signed.key);
      return signer.id().equals(gateway)
              && signer.verifies(PURPOSE, signed.offer, signed.signature)
              && (!node.admissions().hasCa() || signed.grants(node.admissions(), gateway))
          ? Optional.of(Wire.decode(signed.offer, Offer.class))
          : Optional.empty();
    } catch (IllegalArgumentException | CertificateException e) {
      return Optional.empty();
    }
  }

  private boolean grants(Admissions admissions, NodeId gateway) throws CertificateException {
    CertificateFactory x509 = CertificateFactory.getInstance("X.509");
    List<X509Certificate> certificates = new ArrayList<>();
    for (byte[] encoded : chain) {
      certificates.add(
          (X509Certificate) x509.generateCertificate(new ByteArrayInputStream(encoded)));
    }
    return admissions
        .credentialIn(certificates)
        .filter(credential -> credential.id().equals(gateway) && credential.isGranted(Rings.GRANT))
        .isPresent();
  }
}
