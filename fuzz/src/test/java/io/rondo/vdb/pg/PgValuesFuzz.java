package io.rondo.vdb.pg;

import static io.rondo.fuzz.Inputs.checkSame;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import io.rondo.vdb.SqlException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Parameters of every type in both formats, and COPY's rows. What is read can be written back. */
public final class PgValuesFuzz implements Target {
  private static final List<PgType> TYPES = List.of(PgType.values());
  private static final int MAX_ZEROS = 1000;
  private static final List<CopyFormat> COPIES =
      List.of(new CopyFormat(""), new CopyFormat("csv"), new CopyFormat("delimiter '|' null 'x'"));

  @Override
  public List<byte[]> seeds() {
    Map<PgType, Object> samples =
        Map.of(
            PgType.NUMERIC,
            new BigDecimal("-12345.678"),
            PgType.FLOAT8,
            1.5e-9,
            PgType.INT4,
            7,
            PgType.BYTEA,
            new byte[2],
            PgType.DATE,
            LocalDate.of(-44, 3, 15),
            PgType.TIME,
            LocalTime.NOON,
            PgType.TIMETZ,
            OffsetTime.parse("10:15:30+09:00"),
            PgType.TIMESTAMP,
            LocalDateTime.parse("2030-01-01T10:15:30.5"),
            PgType.TIMESTAMPTZ,
            OffsetDateTime.parse("2030-01-01T10:15:30Z"),
            PgType._TEXT,
            Arrays.asList("a \"b\"", null, "1"));
    List<byte[]> seeds =
        new ArrayList<>(List.of(Inputs.of(0, "a\t\\N\t\\101\\n"), Inputs.of(0, "\"a,\"\"\",,b")));
    samples.forEach(
        (type, value) -> {
          seeds.add(Inputs.of(TYPES.indexOf(type), BinaryFormat.write(type, value)));
          seeds.add(Inputs.of(TYPES.indexOf(type), TextFormat.write(type, value)));
        });
    return seeds;
  }

  @Override
  public void accept(byte[] input) {
    PgType type = TYPES.get(Inputs.choice(input, TYPES.size()));
    byte[] bytes = Inputs.rest(input);
    read(() -> BinaryFormat.read(type.arrayOid, bytes));
    read(() -> TextFormat.read(type.arrayOid, Message.text(bytes)));
    read(() -> TextFormat.read(type.oid, Message.text(bytes))).ifPresent(TextFormat::write);
    if (type != PgType.JSON) { // It is read as bytes for H2 to parse, and comes back as text.
      read(() -> BinaryFormat.read(type.oid, bytes)).ifPresent(value -> checkReturns(type, value));
    }
    CopyFormat copy = COPIES.get(Inputs.choice(input, COPIES.size()));
    read(() -> copy.read(Message.text(bytes)))
        .ifPresent(
            cells -> {
              String row = copy.write(cells);
              checkSame(cells, copy.read(row.substring(0, row.length() - 1)));
            });
  }

  private static void checkReturns(PgType type, Object value) {
    if (value instanceof BigDecimal number && Math.abs(number.scale()) > MAX_ZEROS) {
      return; // Writing it takes as long as its digits are many.
    }
    checkSame(plain(value), plain(BinaryFormat.read(type.oid, BinaryFormat.write(type, value))));
    String text = TextFormat.write(type, value);
    Object read = TextFormat.read(type.oid, text);
    if (read.getClass().equals(value.getClass())) { // The others are left for H2 to convert.
      checkSame(plain(value), plain(read));
    }
  }

  private static Object plain(Object value) {
    return value instanceof BigDecimal number ? number.toPlainString() : value;
  }

  @CanIgnoreReturnValue
  private static <T> Optional<T> read(Supplier<T> reader) {
    try {
      return Optional.of(reader.get());
    } catch (SqlException refused) {
      return Optional.empty();
    }
  }
}
