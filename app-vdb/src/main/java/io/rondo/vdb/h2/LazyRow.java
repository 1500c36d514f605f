package io.rondo.vdb.h2;

import java.util.Arrays;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.TypeInfo;
import org.h2.value.Value;

/** A stored row that is decoded only as far as the columns that are asked for need. */
final class LazyRow extends Row {
  private final Codec codec;
  private final TypeInfo[] types;
  private final Decoder in;
  private final Value[] values;
  private final int[] starts;
  private int passed;

  LazyRow(byte[] row, Codec codec, TypeInfo[] types) {
    this.codec = codec;
    this.types = types;
    in = new Decoder(row);
    values = new Value[in.count];
    starts = new int[values.length];
  }

  @Override
  public Value getValue(int column) {
    for (; passed <= column; passed++) {
      starts[passed] = in.position;
      if (passed == column || !in.skipInteger()) {
        values[passed] = codec.next(in, passed, types);
      }
    }
    if (values[column] == null) {
      int end = in.position;
      in.position = starts[column];
      values[column] = codec.next(in, column, types);
      in.position = end;
    }
    return values[column];
  }

  @Override
  public Value[] getValueList() {
    Arrays.setAll(values, this::getValue);
    return values;
  }

  @Override
  public int getColumnCount() {
    return values.length;
  }

  @Override
  public int getMemory() {
    return in.row.length;
  }

  @Override
  public void setValue(int column, Value value) {
    throw DbException.getUnsupportedException("changing a stored row");
  }

  @Override
  public void copyFrom(SearchRow source) {
    throw DbException.getUnsupportedException("changing a stored row");
  }
}
