package io.rondo.core.transport.internal;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;

import com.google.common.collect.Sets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The codec of every request and reply that a member serves. What one accepts has all its fields,
 * and can be passed on unchanged.
 */
public final class MessagesFuzz implements Target {
  private final Tap tap = Tap.ofBusyRing();
  private final List<Codec<?>> codecs = List.copyOf(tap.codecs.values());

  @Override
  public List<byte[]> seeds() {
    List<String> names = List.copyOf(tap.codecs.keySet());
    check(names.size() <= 256, "one byte can choose the codec");
    System.err.println(
        "Without a seed: " + Sets.difference(tap.codecs.keySet(), tap.samples.keySet()));
    return tap.samples.entries().stream()
        .map(sample -> Inputs.of(names.indexOf(sample.getKey()), sample.getValue()))
        .toList();
  }

  @Override
  public void accept(byte[] input) throws ReflectiveOperationException {
    decode(codecs.get(Inputs.choice(input, codecs.size())), Inputs.rest(input));
  }

  private static <T> void decode(Codec<T> codec, byte[] bytes) throws ReflectiveOperationException {
    T message;
    try {
      message = codec.read(Unpooled.wrappedBuffer(bytes));
    } catch (RuntimeException malformed) {
      return;
    }
    checkWhole(message, "a message");
    byte[] written = encode(codec, message);
    // The store cuts a long reason for a refusal short.
    if (written.length <= 2000 || !message.getClass().getName().endsWith("Access$Answer")) {
      checkSame(written, encode(codec, codec.read(Unpooled.wrappedBuffer(written))));
    }
  }

  static <T> byte[] encode(Codec<T> codec, T message) {
    ByteBuf out = Unpooled.buffer();
    codec.write(message, out);
    return ByteBufUtil.getBytes(out);
  }

  private static void checkWhole(Object value, String name) throws ReflectiveOperationException {
    check(value != null, name + " is there");
    if (value instanceof Collection<?> elements) {
      for (Object element : elements) {
        checkWhole(element, name);
      }
    } else if (value instanceof Map<?, ?> map) {
      checkWhole(map.values(), name);
    } else if (value instanceof Optional<?> optional) {
      checkWhole(optional.stream().toList(), name);
    } else if (value instanceof Record) {
      for (RecordComponent field : value.getClass().getRecordComponents()) {
        field.getAccessor().setAccessible(true);
        Object part = field.getAccessor().invoke(value);
        if (part != null || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          checkWhole(part, field.getName());
        }
      }
    }
  }
}
