package io.rondo.core.node;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.rondo.core.transport.internal.NoStrayNulls;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.DateTimeException;

/** CBOR by field name. Unknown fields are skipped, so a type can gain and lose them. */
public final class Structured implements Values<Object> {
  private static final CBORMapper MAPPER = mapper().build();

  private final ObjectWriter writer;
  private final ObjectReader reader;

  Structured(Type type) {
    this(MAPPER, type);
  }

  private Structured(CBORMapper mapper, Type type) {
    JavaType javaType = mapper.constructType(type);
    writer = mapper.writerFor(javaType);
    reader = mapper.readerFor(javaType);
  }

  /** Returns a codec that reads a null only where a record allows one. */
  public static Structured whole(Class<?> type) {
    return Whole.CODECS.get(type);
  }

  private static CBORMapper.Builder mapper() {
    return CBORMapper.builder()
        .addModules(new Jdk8Module(), new JavaTimeModule())
        .disable(
            DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
            DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID);
  }

  @Override
  public byte[] encode(Object value) {
    try {
      return writer.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("cannot encode the value: " + e.getOriginalMessage(), e);
    }
  }

  @Override
  public Object decode(byte[] bytes, int offset) throws IOException {
    Object value;
    try {
      value = reader.readValue(bytes, offset, bytes.length - offset);
    } catch (DateTimeException | ArithmeticException e) {
      // Jackson wraps these only inside a field.
      throw new IOException(e.getMessage(), e);
    }
    if (value == null) {
      throw new IOException("it is null");
    }
    return value;
  }

  private static final class Whole {
    private static final CBORMapper STRICT = NoStrayNulls.in(mapper());
    static final ClassValue<Structured> CODECS =
        new ClassValue<>() {
          @Override
          protected Structured computeValue(Class<?> type) {
            return new Structured(STRICT, type);
          }
        };
  }
}
