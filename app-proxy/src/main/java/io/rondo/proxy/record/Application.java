package io.rondo.proxy.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.Node;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.identity.Secret;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.trustees.Charter;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.signers.RSABlindSignatureClient;

/** The request for one {@link Pass}, which is the same however often it is sent. */
public final class Application {
  /** Where the desk takes applications. */
  public static final Target TARGET = new Target("desk", 1, "/pass");

  private final Charter charter;
  private final RSABlindSignatureClient client;
  private final RSABlindSignatureClient.Blinded blinded;

  /** Blinds a new message for the charter's desk. */
  public Application(Charter charter) {
    this.charter = charter;
    client = new RSABlindSignatureClient(Pass.SCHEME, Pass.keyOf(charter));
    try {
      blinded = client.blind(Secret.generate().reveal().getBytes(UTF_8));
    } catch (CryptoException e) {
      throw new IllegalArgumentException("the charter's key for passes is not sound", e);
    }
  }

  /** Returns what an application is signed for, so that one desk cannot take it to another. */
  public static String purposeUnder(Charter charter) {
    return "rondo proxy application " + charter.fingerprint();
  }

  /** Returns it in the name of {@code applicant}. */
  public Attested signedBy(Node applicant) {
    return Attested.by(applicant, purposeUnder(charter), blinded.getBlindedMessage());
  }

  /** Unblinds the desk's answer. */
  public Pass passFrom(byte[] signature) {
    try {
      return new Pass(blinded.getPreparedMessage(), client.finalize(blinded, signature));
    } catch (CryptoException e) {
      throw new InvalidRecordException("the desk's signature is not good");
    }
  }
}
