package io.rondo.core.transport.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.transport.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/**
 * The encoding of control messages. Unknown fields are skipped, so a message can gain some, but
 * only one that is primitive or nullable may be missing. A duration is its nanoseconds.
 */
public record Cbor<T>(Class<T> type) implements Codec<T> {

  /** Apart, so that a node does not wait for Jackson to load before it listens. */
  private static final class Shared {
    static final CBORMapper MAPPER =
        NoStrayNulls.in(
            CBORMapper.builder()
                .addModule(
                    new SimpleModule()
                        .addSerializer(Duration.class, new StdDelegatingSerializer(new ToNanos()))
                        .addDeserializer(
                            Duration.class, new StdDelegatingDeserializer<>(new FromNanos())))
                .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));

    /** Finding a type's serialisers costs as much as a small message does. */
    static final ClassValue<Shared> BY_TYPE =
        new ClassValue<>() {
          @Override
          protected Shared computeValue(Class<?> type) {
            return new Shared(type);
          }
        };

    final ObjectReader reader;
    final ObjectWriter writer;

    Shared(Class<?> type) {
      reader = MAPPER.readerFor(type);
      writer = MAPPER.writerFor(type);
    }
  }

  private static final class ToNanos extends StdConverter<Duration, Long> {
    @Override
    public Long convert(Duration duration) {
      return duration.toNanos();
    }
  }

  private static final class FromNanos extends StdConverter<Long, Duration> {
    @Override
    public Duration convert(Long nanos) {
      return Duration.ofNanos(nanos);
    }
  }

  /** Loads Jackson now, which takes a cold JVM a good part of a second. */
  public static void load() {
    Cbor<Address> codec = new Cbor<>(Address.class); // Any record of an exported package will do.
    codec.fromBytes(codec.toBytes(Address.OF_CLIENT));
  }

  /** Encodes a message. */
  public byte[] toBytes(T message) {
    try {
      return Shared.BY_TYPE.get(type).writer.writeValueAsBytes(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Decodes a message. */
  public T fromBytes(byte[] bytes) {
    try {
      return requireNonNull(Shared.BY_TYPE.get(type).reader.readValue(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void write(T message, ByteBuf out) {
    out.writeBytes(toBytes(message));
  }

  @Override
  public T read(ByteBuf in) {
    return fromBytes(ByteBufUtil.getBytes(in));
  }
}
