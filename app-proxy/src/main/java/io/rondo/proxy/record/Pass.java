package io.rondo.proxy.record;

import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.Wire;
import java.math.BigInteger;
import org.bouncycastle.crypto.engines.RSAEngine;
import org.bouncycastle.crypto.params.RSABlindSignatureParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.signers.PSSSigner;

/** A random message with the desk's blind signature (RFC 9474). Whoever has it can buy tickets. */
@SuppressWarnings("ArrayRecordComponent") // It is only ever sent and checked.
public record Pass(byte[] message, byte[] signature) {
  /** The size of the desk's RSA key. */
  public static final int KEY_BITS = 2048;

  /** The public exponent of that key. */
  public static final BigInteger EXPONENT = BigInteger.valueOf(65_537);

  static final RSABlindSignatureParameters SCHEME =
      RSABlindSignatureParameters.RSABSSA_SHA384_PSS_RANDOMIZED;

  static RSAKeyParameters keyOf(Charter charter) {
    return new RSAKeyParameters(false, charter.passKey(), EXPONENT);
  }

  /** Says whether the charter's desk signed it. */
  public boolean isGoodUnder(Charter charter) {
    PSSSigner verifier =
        new PSSSigner(new RSAEngine(), SCHEME.createDigest(), SCHEME.getSaltLength());
    verifier.init(false, keyOf(charter));
    verifier.update(message, 0, message.length);
    return verifier.verifySignature(signature);
  }

  /** Returns the name under which the desk knows the holder. */
  public String pseudonym() {
    return Wire.digest(message);
  }
}
