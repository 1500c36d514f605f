package io.rondo.pki;

import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import io.rondo.fuzz.Town;
import java.security.KeyPair;
import java.security.cert.CRLReason;
import java.security.cert.X509Certificate;
import java.util.List;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** Certificates, CRLs and requests, as PEM or DER. Bad content is an illegal argument. */
public final class PemFuzz implements Target {
  @Override
  public List<byte[]> seeds() throws Exception {
    CertificateAuthority ca = new Town().ca;
    KeyPair keys = CaBuilder.newKeys();
    X509Certificate issued =
        ca.issue(Request.of("site", keys.getPublic()).hosts(List.of("example.org")));
    ca.revoke(issued.getSerialNumber(), CRLReason.KEY_COMPROMISE);
    byte[] request =
        new JcaPKCS10CertificationRequestBuilder(issued.getSubjectX500Principal(), keys.getPublic())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
            .getEncoded();
    return List.of(
        Inputs.of(0, issued.getEncoded()),
        Inputs.of(0, ca.crlOf(issued).getEncoded()),
        Inputs.of(0, Pem.encode(ca.certificate()), Pem.encode(ca.crlOf(issued))),
        Inputs.of(1, request));
  }

  @Override
  public void accept(byte[] input) {
    try {
      if (Inputs.choice(input, 2) == 0) {
        Pem.read("file", Inputs.rest(input));
      } else {
        Pem.request("file", Inputs.rest(input));
      }
    } catch (IllegalArgumentException expected) {
      // It names the file and the cause.
    }
  }
}
