package io.rondo.sns.record;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of every value: the format's version in one byte, and then CBOR by field name.
 */
public final class Cbor {
  private static final byte VERSION = 1;
  private static final CBORMapper MAPPER =
      CBORMapper.builder()
          .addModule(new JavaTimeModule())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private static final ClassValue<List<Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> accessors =
              Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
          accessors.forEach(accessor -> accessor.setAccessible(true));
          return accessors;
        }
      };

  private Cbor() {}

  /** Returns the stored form of {@code value}. */
  public static byte[] encode(Object value) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(VERSION);
    try {
      MAPPER.writeValue(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /**
   * Reads what anyone may have written. It is empty if the bytes are malformed, a constructor
   * refuses them, or a record's component is null without being {@link Nullable}.
   */
  public static <T> Optional<T> decode(byte[] bytes, Class<T> type) {
    if (bytes.length == 0 || bytes[0] != VERSION) {
      return Optional.empty();
    }
    try {
      T value = MAPPER.readValue(bytes, 1, bytes.length - 1, type);
      return isWhole(value) ? Optional.of(value) : Optional.empty();
    } catch (IOException | ReflectiveOperationException | DateTimeException e) {
      return Optional.empty();
    }
  }

  private static boolean isWhole(@Nullable Object value) throws ReflectiveOperationException {
    if (value instanceof Map<?, ?> map) {
      return isWhole(map.values());
    }
    if (value instanceof Collection<?> elements) {
      for (Object element : elements) {
        if (!isWhole(element)) {
          return false;
        }
      }
    } else if (value instanceof Record && value.getClass().getName().startsWith("io.rondo.sns")) {
      for (Method accessor : ACCESSORS.get(value.getClass())) {
        Object part = accessor.invoke(value);
        boolean excused =
            part == null && accessor.getAnnotatedReturnType().isAnnotationPresent(Nullable.class);
        if (!excused && !isWhole(part)) {
          return false;
        }
      }
    }
    return value != null;
  }

  /** Returns 128 bits of the SHA-256 of a value's stored form. */
  public static String digest(Object value) {
    return Hashing.sha256().hashBytes(encode(value)).toString().substring(0, 32);
  }
}
