package io.rondo.vdb.h2;

import java.util.Arrays;
import org.h2.engine.CastDataProvider;
import org.h2.engine.Constants;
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
    Decoder in = new Decoder(row);
    Value[] values = new Value[in.count];
    for (int i = 0; i < values.length; i++) {
      values[i] = next(in, i, types);
    }
    return values;
  }

  Value next(Decoder row, int column, TypeInfo[] types) {
    Value value = row.next(format);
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
