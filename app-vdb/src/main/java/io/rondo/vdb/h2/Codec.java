package io.rondo.vdb.h2;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.h2.engine.CastDataProvider;
import org.h2.engine.Constants;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.db.ValueDataType;
import org.h2.result.RowFactory;
import org.h2.value.CompareMode;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** Rows as bytes: a count, and each value in H2's own format. */
final class Codec {
  private static final ThreadLocal<WriteBuffer> BUFFER =
      ThreadLocal.withInitial(() -> new WriteBuffer(8192));

  // In H2's format each of these is followed by one number of variable length.
  private static final byte INTEGER_TAG = 4;
  private static final byte BIGINT_TAG = 5;

  private static final CompareMode BINARY = CompareMode.getInstance(null, 0);

  /** H2 asks this for the types of the fields of a ROW value, and can do without them. */
  private static final RowFactory UNTYPED =
      RowFactory.DefaultRowFactory.INSTANCE.createRowFactory(
          null, BINARY, null, null, null, new TypeInfo[Constants.MAX_COLUMNS], 0, false);

  private final ValueDataType format;

  private final @Nullable CastDataProvider provider;

  Codec(@Nullable CastDataProvider provider) {
    this.provider = provider;
    format = new ValueDataType(provider, BINARY, null, null);
    format.setRowFactory(UNTYPED);
  }

  byte[] encode(Value[] values) {
    WriteBuffer out = BUFFER.get().clear().putVarInt(values.length);
    for (Value value : values) {
      format.write(out, value);
    }
    return Arrays.copyOf(out.getBuffer().array(), out.position());
  }

  /** Without its type, a value of an enumeration comes back as its number. */
  Value[] decode(byte[] row, TypeInfo[] types) {
    ByteBuffer in = ByteBuffer.wrap(row);
    Value[] values = new Value[countOf(in)];
    for (int i = 0; i < values.length; i++) {
      values[i] = next(in, i, types);
    }
    return values;
  }

  static int countOf(ByteBuffer row) {
    int count = DataUtils.readVarInt(row);
    checkArgument(count >= 0 && count <= row.remaining(), "a row is cut short");
    return count;
  }

  /** Moves past the next value if it is a large integer, which H2 would take long to intern. */
  static boolean skipInteger(ByteBuffer row) {
    byte tag = row.get(row.position());
    boolean integer = tag == INTEGER_TAG || tag == BIGINT_TAG;
    if (integer) {
      long unused = DataUtils.readVarLong(row.position(row.position() + 1));
    }
    return integer;
  }

  Value next(ByteBuffer row, int column, TypeInfo[] types) {
    Value value = format.read(row);
    // The format leaves out the names of an enumeration's values and of a row's fields.
    return column < types.length
            && types[column].getExtTypeInfo() != null
            && types[column].getValueType() != Value.NUMERIC
        ? value.convertTo(types[column], provider)
        : value;
  }

  Value[] decode(byte[] row) {
    return decode(row, new TypeInfo[0]);
  }
}
