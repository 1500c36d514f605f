package io.rondo.vdb.cluster;

import java.util.Arrays;

/**
 * A row as a scan finds it.
 *
 * @param key its key in the index that was scanned, which ends with its own
 * @param rowKeyStart where that starts
 * @param sure whether it is known to meet the scan's condition
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Entry(byte[] key, int rowKeyStart, byte[] row, boolean sure) {
  /** Returns the row's own key. */
  public byte[] rowKey() {
    return rowKeyStart == 0 ? key : Arrays.copyOfRange(key, rowKeyStart, key.length);
  }
}
