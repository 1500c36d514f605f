package io.rondo.core;

import io.rondo.core.node.Structured;
import java.io.IOException;
import java.util.Optional;

/**
 * The CBOR that buckets and requests use, for values that an application signs, seals or frames
 * itself. Fields go by name and unknown ones are skipped, so a type can gain some. On the module
 * path, open the values' package to {@code com.fasterxml.jackson.databind}.
 */
public final class Encoding {
  private Encoding() {}

  /**
   * Returns the CBOR of {@code value}.
   *
   * @throws IllegalArgumentException if its type cannot be encoded
   */
  public static byte[] encode(Object value) {
    return Structured.whole(value.getClass()).encode(value);
  }

  /**
   * Reads what anyone may have written. The result is empty if the bytes are not one value of this
   * type, if a constructor refuses them, or if they hold a null: in a collection, a map or an
   * array, or for a component of a record that is not {@link org.jspecify.annotations.Nullable}.
   */
  public static <T> Optional<T> decode(byte[] bytes, Class<T> type) {
    try {
      @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive.
      T value = (T) Structured.whole(type).decode(bytes, 0);
      return Optional.of(value);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
