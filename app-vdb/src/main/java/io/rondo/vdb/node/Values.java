package io.rondo.vdb.node;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Unpacker;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of parameters and results on the wire, in a form that takes no SQL engine to read. */
final class Values {
  private static final int NULL = 0;
  private static final int BYTES = 1;
  private static final int LIST = 2;
  private static final int FIRST_OF_TEXT = 3;
  private static final int MAX_DEPTH = 64;

  private record Parser<T>(Class<T> type, Function<String, T> parse) {}

  /** Those that their own text gives back exactly. The order is the format. */
  private static final List<Parser<?>> OF_TEXT =
      List.of(
          new Parser<>(String.class, text -> text),
          new Parser<>(Boolean.class, Boolean::valueOf),
          new Parser<>(Byte.class, Byte::valueOf),
          new Parser<>(Short.class, Short::valueOf),
          new Parser<>(Integer.class, Integer::valueOf),
          new Parser<>(Long.class, Long::valueOf),
          new Parser<>(Float.class, Float::valueOf),
          new Parser<>(Double.class, Double::valueOf),
          new Parser<>(BigDecimal.class, BigDecimal::new),
          new Parser<>(UUID.class, UUID::fromString),
          new Parser<>(LocalDate.class, LocalDate::parse),
          new Parser<>(LocalTime.class, LocalTime::parse),
          new Parser<>(LocalDateTime.class, LocalDateTime::parse),
          new Parser<>(OffsetTime.class, OffsetTime::parse),
          new Parser<>(OffsetDateTime.class, OffsetDateTime::parse));

  private static final List<Class<?>> TYPES = OF_TEXT.stream().<Class<?>>map(Parser::type).toList();

  private Values() {}

  /** Writes a value, or throws IllegalArgumentException if it is of a class that has no form. */
  static void write(@Nullable Object value, Packer out) {
    if (value == null) {
      out.number(NULL);
    } else if (value instanceof byte[] bytes) {
      out.number(BYTES).bytes(bytes);
    } else if (value instanceof List<?> items) {
      out.number(LIST).list(items, Values::write);
    } else {
      int type = TYPES.indexOf(value.getClass());
      checkArgument(type >= 0, "a %s cannot be sent", value.getClass());
      out.number(FIRST_OF_TEXT + (long) type).text(value.toString());
    }
  }

  static @Nullable Object read(Unpacker in) {
    return read(in, 0);
  }

  private static @Nullable Object read(Unpacker in, int depth) {
    int tag = in.integer();
    checkArgument(
        depth < MAX_DEPTH && tag >= 0 && tag < FIRST_OF_TEXT + OF_TEXT.size(), "a bad value");
    return switch (tag) {
      case NULL -> null;
      case BYTES -> in.bytes();
      case LIST -> in.list(items -> read(items, depth + 1));
      default -> OF_TEXT.get(tag - FIRST_OF_TEXT).parse().apply(in.text());
    };
  }
}
