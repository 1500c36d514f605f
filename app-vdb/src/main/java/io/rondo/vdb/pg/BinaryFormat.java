package io.rondo.vdb.pg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;

import com.google.common.base.Strings;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import io.rondo.vdb.SqlException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL's binary format, where time counts in microseconds from the year 2000. */
final class BinaryFormat {
  /** H2's most digits in a number. */
  static final int MAX_DIGITS = 100_000;

  private static final int MAX_SCALE = 0x3fff;
  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final int MAX_PADDING = 1000;
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xc000;
  private static final int INFINITY = 0xd000;
  private static final int MINUS_INFINITY = 0xf000;

  private BinaryFormat() {}

  static byte[] write(PgType type, Object value) {
    try {
      return switch (type) {
        case BOOL -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
        case BYTEA -> (byte[]) value;
        case INT2 -> Shorts.toByteArray(Shorts.checkedCast(whole(value)));
        case INT4 -> Ints.toByteArray(Math.toIntExact(whole(value)));
        case INT8 -> Longs.toByteArray(whole(value));
        case FLOAT4 -> Ints.toByteArray(Float.floatToIntBits(((Number) value).floatValue()));
        case FLOAT8 -> Longs.toByteArray(Double.doubleToLongBits(((Number) value).doubleValue()));
        case NUMERIC -> writeNumber(value);
        case DATE ->
            Ints.toByteArray(
                Math.toIntExact(
                    ((LocalDate) value).toEpochDay() - EPOCH.toLocalDate().toEpochDay()));
        case TIME -> Longs.toByteArray(((LocalTime) value).toNanoOfDay() / 1000);
        case TIMETZ ->
            ByteBuffer.allocate(type.size)
                .put(write(PgType.TIME, ((OffsetTime) value).toLocalTime()))
                .putInt(-((OffsetTime) value).getOffset().getTotalSeconds())
                .array();
        case TIMESTAMP -> Longs.toByteArray(MICROS.between(EPOCH, (LocalDateTime) value));
        case TIMESTAMPTZ ->
            Longs.toByteArray(
                MICROS.between(EPOCH.atOffset(ZoneOffset.UTC), (OffsetDateTime) value));
        case UUID ->
            ByteBuffer.allocate(type.size)
                .putLong(((UUID) value).getMostSignificantBits())
                .putLong(((UUID) value).getLeastSignificantBits())
                .array();
        case _TEXT -> writeArray((List<?>) value);
        case TEXT, JSON, BPCHAR, VARCHAR -> TextFormat.write(value).getBytes(UTF_8);
      };
    } catch (ClassCastException | ArithmeticException | IllegalArgumentException e) {
      throw misfit(e);
    }
  }

  /** Returns a value of a column that the client has been told is of whole numbers. */
  static long whole(Object value) {
    try {
      return value instanceof Integer || value instanceof Long
          ? ((Number) value).longValue()
          : new BigDecimal(value.toString()).longValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      throw misfit(e);
    }
  }

  private static SqlException misfit(RuntimeException cause) {
    return new SqlException(
        "42804", "a value does not fit the type that was described; cast the parameter", -1, cause);
  }

  /** Refuses a number such as 1e999999999, whose digits would fill the memory. */
  static BigDecimal inRange(BigDecimal number) {
    if (number.scale() > MAX_SCALE || (long) number.precision() - number.scale() > MAX_DIGITS) {
      throw new SqlException("22003", "value overflows numeric format");
    }
    return number;
  }

  /** A number is digits in base 10,000, the weight of the first, a sign, and the scale to show. */
  private static byte[] writeNumber(Object value) {
    String text = value.toString();
    if (text.equals("NaN") || text.endsWith("Infinity")) {
      int sign = text.equals("NaN") ? NAN : text.startsWith("-") ? MINUS_INFINITY : INFINITY;
      return ByteBuffer.allocate(8).putShort(4, (short) sign).array();
    }
    BigDecimal number = inRange(new BigDecimal(text));
    int scale = Math.max(0, number.scale());
    int fractionGroups = (scale + 3) / 4;
    String digits = number.abs().setScale(fractionGroups * 4).unscaledValue().toString();
    int groups = number.signum() == 0 ? 0 : (digits.length() + 3) / 4;
    int weight = groups == 0 ? 0 : groups - fractionGroups - 1;
    digits = Strings.padStart(digits, groups * 4, '0');
    while (groups > 0 && digits.startsWith("0000", (groups - 1) * 4)) {
      groups--;
    }
    ByteBuffer out = ByteBuffer.allocate(8 + 2 * groups);
    out.putShort((short) groups).putShort((short) weight);
    out.putShort((short) (number.signum() < 0 ? NEGATIVE : 0)).putShort((short) scale);
    for (int i = 0; i < groups; i++) {
      out.putShort((short) Integer.parseInt(digits, i * 4, i * 4 + 4, 10));
    }
    return out.array();
  }

  private static byte[] writeArray(List<?> elements) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(elements.isEmpty() ? 0 : 1);
    out.writeInt(elements.stream().anyMatch(Objects::isNull) ? 1 : 0);
    out.writeInt(PgType.TEXT.oid);
    if (!elements.isEmpty()) {
      out.writeInt(elements.size());
      out.writeInt(1);
    }
    for (Object element : elements) {
      byte[] bytes = element == null ? new byte[0] : write(PgType.TEXT, element);
      out.writeInt(element == null ? -1 : bytes.length);
      out.write(bytes);
    }
    return out.toByteArray();
  }

  static Object read(int oid, byte[] bytes) {
    Message in = new Message('B', bytes);
    PgType element = PgType.elementOf(oid);
    if (element != null) {
      return readArray(element, in);
    }
    PgType type = PgType.withOid(oid);
    if (type == null || (type.size > 0 && type.size != bytes.length)) {
      throw new SqlException("22P03", "incorrect binary data for a parameter of type " + oid);
    }
    try {
      return switch (type) {
        case BOOL -> in.int8() != 0;
        case BYTEA, JSON -> bytes;
        case INT2 -> (short) in.uint16();
        case INT4 -> in.int32();
        case INT8 -> in.int64();
        case FLOAT4 -> Float.intBitsToFloat(in.int32());
        case FLOAT8 -> Double.longBitsToDouble(in.int64());
        case NUMERIC -> readNumber(in);
        case DATE -> EPOCH.toLocalDate().plusDays(in.int32());
        case TIME -> timeOfDay(in);
        case TIMETZ -> timeOfDay(in).atOffset(ZoneOffset.ofTotalSeconds(-in.int32()));
        case TIMESTAMP -> EPOCH.plus(in.int64(), MICROS);
        case TIMESTAMPTZ -> EPOCH.plus(in.int64(), MICROS).atOffset(ZoneOffset.UTC);
        case UUID -> new UUID(in.int64(), in.int64());
        case TEXT, BPCHAR, VARCHAR, _TEXT -> Message.text(bytes);
      };
    } catch (DateTimeException | ArithmeticException e) {
      throw new SqlException("22008", "a date or time is out of range", -1, e);
    }
  }

  private static LocalTime timeOfDay(Message in) {
    return LocalTime.ofNanoOfDay(Math.multiplyExact(in.int64(), 1000));
  }

  private static Object readNumber(Message in) {
    int groups = in.uint16();
    int weight = (short) in.uint16();
    int sign = in.uint16();
    int scale = in.uint16() & MAX_SCALE;
    if (sign == NAN || sign == INFINITY || sign == MINUS_INFINITY) {
      return sign == NAN
          ? Double.NaN
          : sign == INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }
    StringBuilder digits = new StringBuilder(sign == NEGATIVE ? "-0" : "0");
    for (int i = 0; i < groups; i++) {
      int group = in.uint16();
      if (group > 9999) {
        throw new SqlException("22P03", "invalid digit in a binary number");
      }
      digits.append(Strings.padStart(Integer.toString(group), 4, '0'));
    }
    BigDecimal number =
        new BigDecimal(digits.toString()).scaleByPowerOfTen(4 * (weight + 1 - groups));
    // A few bytes can call for a hundred thousand zeros, which are not worth spelling out.
    return inRange(
        Math.abs(scale - number.scale()) > MAX_PADDING
            ? number
            : number.setScale(scale, RoundingMode.DOWN));
  }

  private static List<@Nullable Object> readArray(PgType element, Message in) {
    int dimensions = in.int32();
    if (dimensions > 1) {
      throw new SqlException(SqlException.UNSUPPORTED, "an array parameter has one dimension");
    }
    in.int64(); // Whether it has nulls, and the type of its elements.
    int length = dimensions == 0 ? 0 : (int) (in.int64() >> 32); // Then the lower bound.
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      byte[] value = in.value();
      values.add(value == null ? null : read(element.oid, value));
    }
    return values;
  }
}
