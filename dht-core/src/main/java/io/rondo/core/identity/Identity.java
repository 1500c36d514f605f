package io.rondo.core.identity;

import com.google.common.base.Suppliers;
import io.rondo.core.error.InvalidRecordException;
import java.security.PrivateKey;
import java.util.function.Supplier;

/**
 * The keys of a node, or of an owner of records: a P-256 pair that signs and gives the {@link
 * NodeId}, and an unrelated X25519 pair to be sealed to. One running node at a time may have it for
 * its own, while any number may write records with it.
 */
public final class Identity {
  private final P256 keys;
  private final NodeId id;

  /** Derived at first use, as most nodes never need it. */
  private final Supplier<Hpke> sealing;

  private Identity(Secret secret) {
    keys = new P256(secret.bytes(), "rondo identity 1");
    id = NodeId.ofEncodedKey(keys.encodedPublicKey());
    sealing =
        Suppliers.memoize(
            () -> new Hpke(P256.derive(secret.bytes(), "rondo sealing 1", Hpke.KEY_BYTES)));
  }

  /** Makes a new identity. */
  public static Identity generate() {
    return of(Secret.generate());
  }

  /** Derives an identity from a secret of the node's own: the same secret gives the same id. */
  public static Identity of(Secret secret) {
    return new Identity(secret);
  }

  /** Returns the hash of the public key. */
  public NodeId id() {
    return id;
  }

  /** Returns the public key as an X.509 SubjectPublicKeyInfo. */
  public byte[] encodedPublicKey() {
    return keys.encodedPublicKey();
  }

  /** Returns the key that proves the identity in a TLS handshake. */
  public PrivateKey privateKey() {
    return keys.privateKey();
  }

  /** Returns the public keys, to hand to others. */
  public PublicIdentity toPublic() {
    return PublicIdentity.of(this, sealing.get().publicKey());
  }

  /**
   * Signs {@code message} with ECDSA, for {@link SigningKey#verifies}. The signature is good for
   * this {@code purpose} alone; those that start with "rondo" are the library's.
   */
  public byte[] sign(String purpose, byte[] message) {
    return keys.signPlain(SigningKey.framed(purpose, message));
  }

  /**
   * Opens what {@link PublicIdentity#seal} sealed.
   *
   * @throws InvalidRecordException if it is for another identity or context, or was altered
   */
  public byte[] open(byte[] context, byte[] sealed) {
    return sealing.get().open(context, sealed);
  }

  @Override
  public String toString() {
    return "Identity[" + id.abbreviated() + "]";
  }
}
