package io.rondo.vdb.h2;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import org.h2.mvstore.db.ValueDataType;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueInteger;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one row in turn. It reads integers and ASCII text itself. H2 would intern
 * each in tables that all threads share, which costs more than the rest of a scan.
 */
final class Decoder {
  // H2's tags. The first three are followed by a number of variable length.
  private static final int INTEGER = 4;
  private static final int BIGINT = 5;
  private static final int VARCHAR = 13;
  private static final int INTEGER_0_15 = 32;
  private static final int VARCHAR_0_31 = 68;

  /** Below this H2 has a constant for each integer. */
  private static final int CONSTANTS = 128;

  private static final MethodHandle NEW_INTEGER = constructor(ValueInteger.class, int.class);
  private static final MethodHandle NEW_BIGINT = constructor(ValueBigint.class, long.class);
  private static final MethodHandle NEW_VARCHAR = constructor(ValueVarchar.class, String.class);

  final int count;
  final byte[] row;
  int position;

  Decoder(byte[] row) {
    this.row = row;
    long values = row.length == 0 ? -1 : number();
    checkArgument(values >= 0 && values <= row.length - position, "a row is cut short");
    count = (int) values;
  }

  private static MethodHandle constructor(Class<? extends Value> type, Class<?> content) {
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findConstructor(type, methodType(void.class, content))
          .asType(methodType(Value.class, content));
    } catch (ReflectiveOperationException e) {
      throw Errors.otherH2(e);
    }
  }

  private long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = row[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** Moves past the next value, and says so, if it is an integer that would have to be made. */
  boolean skipInteger() {
    boolean integer = row[position] == INTEGER || row[position] == BIGINT;
    if (integer) {
      position++;
      long unused = number();
    }
    return integer;
  }

  Value next(ValueDataType format) {
    int start = position;
    Value plain = plain(row[position++]);
    if (plain != null) {
      return plain;
    }
    ByteBuffer in = ByteBuffer.wrap(row).position(start);
    Value value = format.read(in);
    position = in.position();
    return value;
  }

  private @Nullable Value plain(int tag) {
    try {
      if (tag == INTEGER) {
        int number = (int) number();
        return number < CONSTANTS
            ? ValueInteger.get(number)
            : (Value) NEW_INTEGER.invokeExact(number);
      } else if (tag == BIGINT) {
        long number = number();
        return number < CONSTANTS
            ? ValueBigint.get(number)
            : (Value) NEW_BIGINT.invokeExact(number);
      } else if (tag >= INTEGER_0_15 && tag < INTEGER_0_15 + 16) {
        return ValueInteger.get(tag - INTEGER_0_15);
      }
      boolean brief = tag > VARCHAR_0_31 && tag < VARCHAR_0_31 + 32;
      String text =
          brief || tag == VARCHAR ? ascii(brief ? tag - VARCHAR_0_31 : (int) number()) : null;
      return text == null ? null : (Value) NEW_VARCHAR.invokeExact(text);
    } catch (Throwable e) {
      Throwables.throwIfUnchecked(e);
      throw new AssertionError("these constructors throw nothing checked", e);
    }
  }

  private @Nullable String ascii(int length) {
    int start = position;
    position += length;
    for (int i = start; i < position; i++) {
      if (row[i] < 0) {
        return null;
      }
    }
    return new String(row, start, length, ISO_8859_1);
  }
}
