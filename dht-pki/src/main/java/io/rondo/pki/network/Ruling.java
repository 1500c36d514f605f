package io.rondo.pki.network;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.rondo.core.error.RefusedException;
import io.rondo.pki.Pem;
import java.security.GeneralSecurityException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.Arrays;

/**
 * The CA's answer: a certificate with the CRL that speaks of it, so that it can be used at once.
 *
 * <pre>
 * length:4 certificate crl        or, for a refusal,   0:4 reason
 * </pre>
 */
record Ruling(X509Certificate certificate, X509CRL crl) {

  static byte[] refusal(String reason) {
    return Bytes.concat(Ints.toByteArray(0), reason.getBytes(UTF_8));
  }

  byte[] toBytes() {
    try {
      byte[] der = certificate.getEncoded();
      return Bytes.concat(Ints.toByteArray(der.length), der, crl.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot encode what the CA made", e);
    }
  }

  /** Throws a {@link RefusedException} if the answer is no. */
  static Ruling fromBytes(byte[] bytes) {
    int length = Ints.fromByteArray(bytes);
    checkArgument(
        length >= 0 && length <= bytes.length - Integer.BYTES, "the CA's answer is damaged");
    int end = Integer.BYTES + length;
    byte[] rest = Arrays.copyOfRange(bytes, end, bytes.length);
    if (end == Integer.BYTES) {
      throw new RefusedException(
          RefusedException.Reason.NOT_ADMITTED, new String(rest, UTF_8).replaceAll("\\p{Cc}", " "));
    }
    return new Ruling(
        Pem.certificate(Arrays.copyOfRange(bytes, Integer.BYTES, end)), Pem.crl(rest));
  }
}
