package io.rondo.sns.record;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.hash.Hashing;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** An AES-256-GCM key. Its id is its hash, so nobody can pass off another under the same. */
public final class ContentKey {
  private static final int BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** What encryption adds. */
  static final int OVERHEAD = NONCE_BYTES + TAG_BYTES;

  private final byte[] bytes;
  private final String id;

  private ContentKey(byte[] bytes) {
    this.bytes = bytes;
    id = Hashing.sha256().hashBytes(bytes).toString().substring(0, 32);
  }

  /** Draws a new key. */
  public static ContentKey generate() {
    byte[] bytes = new byte[BYTES];
    RANDOM.nextBytes(bytes);
    return new ContentKey(bytes);
  }

  /** Reads what {@link #toBytes} wrote. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static ContentKey fromBytes(byte[] bytes) {
    checkArgument(bytes.length == BYTES, "a key has %s bytes, got %s", BYTES, bytes.length);
    return new ContentKey(bytes.clone());
  }

  /** Returns the key itself. */
  @JsonValue
  public byte[] toBytes() {
    return bytes.clone();
  }

  /** Returns a name for it that gives nothing away. */
  public String id() {
    return id;
  }

  /** Returns a random nonce and the ciphertext, which opens in the same {@code context} alone. */
  public byte[] encrypt(String context, byte[] message) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] sealed = Arrays.copyOf(nonce, message.length + OVERHEAD);
    try {
      cipher(Cipher.ENCRYPT_MODE, context, sealed)
          .doFinal(message, 0, message.length, sealed, NONCE_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed", e);
    }
    return sealed;
  }

  /** Returns the message, unless it is for another key or context, or was altered. */
  public Optional<byte[]> decrypt(String context, byte[] sealed) {
    if (sealed.length < OVERHEAD) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          cipher(Cipher.DECRYPT_MODE, context, sealed)
              .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed", e);
    }
  }

  private Cipher cipher(int mode, String context, byte[] sealed) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(bytes, "AES"),
        new GCMParameterSpec(8 * TAG_BYTES, sealed, 0, NONCE_BYTES));
    cipher.updateAAD(context.getBytes(UTF_8));
    return cipher;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ContentKey key && MessageDigest.isEqual(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return "ContentKey[" + id + "]";
  }
}
