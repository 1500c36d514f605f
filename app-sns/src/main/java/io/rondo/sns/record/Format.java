package io.rondo.sns.record;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.rondo.core.Encoding;
import java.util.Arrays;
import java.util.Optional;

/** The stored form of every value: a version in one byte, and then the core's {@link Encoding}. */
public final class Format {
  private static final byte VERSION = 1;

  private Format() {}

  /** Returns the stored form of {@code value}. */
  public static byte[] encode(Object value) {
    return Bytes.concat(new byte[] {VERSION}, Encoding.encode(value));
  }

  /** Reads what anyone may have written, as {@link Encoding#decode} does. */
  public static <T> Optional<T> decode(byte[] bytes, Class<T> type) {
    return bytes.length > 0 && bytes[0] == VERSION
        ? Encoding.decode(Arrays.copyOfRange(bytes, 1, bytes.length), type)
        : Optional.empty();
  }

  /** Returns 128 bits of the SHA-256 of a value's stored form. */
  public static String digest(Object value) {
    return Hashing.sha256().hashBytes(encode(value)).toString().substring(0, 32);
  }
}
