package io.rondo.core.identity;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;

/** The public half of the key that an {@link Identity} signs with. */
public final class SigningKey {
  /** The length of an encoded key. */
  public static final int BYTES = 91;

  /** The length of a signature. */
  public static final int SIGNATURE_BYTES = 64;

  /** The key also signs TLS handshakes, none of which starts like this. */
  private static final byte[] DOMAIN = "rondo signature 1".getBytes(UTF_8);

  /**
   * Digests of key, signature and message that were found good. A record is checked on each read,
   * and the digest costs a hundredth of the check.
   */
  private static final Cache<HashCode, Boolean> VERIFIED =
      CacheBuilder.newBuilder().maximumSize(32_768).build();

  /** A point keeps the tables that its first check builds, which makes later ones quicker. */
  private static final Cache<NodeId, SigningKey> RECENT =
      CacheBuilder.newBuilder().maximumSize(512).build();

  private final ECPublicKeyParameters point;
  private final NodeId id;

  private SigningKey(NodeId id, byte[] encoded) {
    this.id = id;
    point = P256.decode(encoded);
  }

  /**
   * Reads what {@link Identity#encodedPublicKey} returned.
   *
   * @throws IllegalArgumentException if it is not a P-256 key
   */
  public static SigningKey fromBytes(byte[] encoded) {
    checkArgument(encoded.length == BYTES, "not a P-256 public key");
    return RECENT
        .asMap()
        .computeIfAbsent(NodeId.ofEncodedKey(encoded), id -> new SigningKey(id, encoded));
  }

  /** Returns the id of the key's owner. */
  public NodeId id() {
    return id;
  }

  /** Says whether {@code signature} came from {@link Identity#sign} with these arguments. */
  public boolean verifies(String purpose, byte[] message, byte[] signature) {
    if (signature.length != SIGNATURE_BYTES) {
      return false;
    }
    byte[] framed = framed(purpose, message);
    HashCode claim = Hashing.sha256().hashBytes(Bytes.concat(id.toBytes(), signature, framed));
    if (VERIFIED.getIfPresent(claim) != null) {
      return true;
    }
    boolean good = P256.verifyPlain(point, framed, signature);
    if (good) {
      VERIFIED.put(claim, true);
    }
    return good;
  }

  static byte[] framed(String purpose, byte[] message) {
    byte[] name = purpose.getBytes(UTF_8);
    return Bytes.concat(DOMAIN, Ints.toByteArray(name.length), name, message);
  }
}
