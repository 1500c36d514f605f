package io.rondo.vdb.h2;

import java.nio.ByteBuffer;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.TypeInfo;
import org.h2.value.Value;

/** A stored row that is decoded only as far as the last column that is asked for. */
final class LazyRow extends Row {
  private final Codec codec;
  private final TypeInfo[] types;
  private final ByteBuffer in;
  private final Value[] values;
  private int decoded;

  LazyRow(byte[] row, Codec codec, TypeInfo[] types) {
    this.codec = codec;
    this.types = types;
    in = ByteBuffer.wrap(row);
    values = new Value[Codec.countOf(in)];
  }

  @Override
  public Value getValue(int column) {
    for (; decoded <= column; decoded++) {
      values[decoded] = codec.next(in, decoded, types);
    }
    return values[column];
  }

  @Override
  public Value[] getValueList() {
    getValue(values.length - 1);
    return values;
  }

  @Override
  public int getColumnCount() {
    return values.length;
  }

  @Override
  public int getMemory() {
    return in.capacity();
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
