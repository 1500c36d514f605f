package io.rondo.core.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.rondo.core.error.UnreadableValueException;
import io.rondo.core.store.Entry;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.function.Supplier;

/** Turns a bucket's values into bytes and back. */
interface Values<V> {

  byte[] encode(V value);

  /** Decodes the bytes from {@code offset} to the end. */
  V decode(byte[] bytes, int offset) throws IOException;

  /** Decodes them, or says that {@code what} they are is of another type. */
  default V decode(byte[] bytes, int offset, Supplier<String> what) {
    try {
      return decode(bytes, offset);
    } catch (IOException e) {
      throw new UnreadableValueException(
          what.get() + " is not of the type expected: " + e.getMessage());
    }
  }

  /** Decodes the value of an entry. */
  default V decode(Entry entry, String key, String bucket) {
    return decode(entry.bytes(), entry.valueOffset(), () -> describe(key, bucket));
  }

  static String describe(String key, String bucket) {
    return "the value of '%s' in bucket '%s'".formatted(key, bucket);
  }

  @SuppressWarnings("unchecked") // The caller's V is what type names.
  static <V> Values<V> of(Type type) {
    return (Values<V>)
        (type.equals(byte[].class)
            ? new Raw()
            : type.equals(String.class) ? new Text() : new Structured(type));
  }

  /** Bytes, as they are. */
  final class Raw implements Values<byte[]> {
    @Override
    public byte[] encode(byte[] value) {
      return value;
    }

    @Override
    public byte[] decode(byte[] bytes, int offset) {
      return Arrays.copyOfRange(bytes, offset, bytes.length);
    }
  }

  /** UTF-8, strictly: text that would come back changed is refused both ways. */
  final class Text implements Values<String> {
    @Override
    public byte[] encode(String value) {
      Entry.checkSize(Utf8.encodedLength(value));
      return value.getBytes(UTF_8);
    }

    @Override
    public String decode(byte[] bytes, int offset) throws IOException {
      if (!Utf8.isWellFormed(bytes, offset, bytes.length - offset)) {
        throw new IOException("it is not UTF-8 text");
      }
      return new String(bytes, offset, bytes.length - offset, UTF_8);
    }
  }
}
