package io.rondo.proxy.record;

import io.rondo.core.Admissions;
import io.rondo.core.Node;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.SigningKey;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Bytes that prove which node they are from, whoever passes them on.
 *
 * @param chain the node's certificates, where a CA runs the network
 */
@SuppressWarnings("ArrayRecordComponent") // It is only ever sent and checked.
public record Attested(byte[] text, byte[] key, byte[] signature, List<byte[]> chain) {
  /** Signs {@code text}, and adds the node's present certificates. */
  public static Attested by(Node node, String purpose, byte[] text) {
    List<byte[]> chain = new ArrayList<>();
    try {
      for (X509Certificate certificate :
          node.admissions().credentialOf(node.id()).map(Credential::chain).orElse(List.of())) {
        chain.add(certificate.getEncoded());
      }
    } catch (CertificateException e) {
      throw new IllegalStateException("the node's own certificate cannot be encoded", e);
    }
    Identity identity = node.identity();
    return new Attested(text, identity.encodedPublicKey(), identity.sign(purpose, text), chain);
  }

  /**
   * Returns who signed it for {@code purpose}, if anyone did.
   *
   * @throws IllegalArgumentException if the key is none
   */
  public Optional<NodeId> signer(String purpose) {
    SigningKey signer = SigningKey.fromBytes(key);
    return signer.verifies(purpose, text, signature) ? Optional.of(signer.id()) : Optional.empty();
  }

  /** Returns what the certificates show, if they are good and are those of {@code signer}. */
  public Optional<Credential> credentialOf(NodeId signer, Admissions admissions) {
    List<X509Certificate> certificates = new ArrayList<>();
    try {
      CertificateFactory x509 = CertificateFactory.getInstance("X.509");
      for (byte[] encoded : chain) {
        certificates.add(
            (X509Certificate) x509.generateCertificate(new ByteArrayInputStream(encoded)));
      }
    } catch (CertificateException e) {
      return Optional.empty();
    }
    return admissions.credentialIn(certificates).filter(it -> it.id().equals(signer));
  }
}
