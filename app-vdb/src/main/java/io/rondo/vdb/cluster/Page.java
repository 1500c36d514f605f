package io.rondo.vdb.cluster;

import io.rondo.vdb.range.Unpacker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range's reply to a scan.
 *
 * @param resume the key to go on from, if there is more
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Page(long version, List<Entry> entries, byte @Nullable [] resume, long digest) {
  static Page read(Unpacker in) {
    long version = in.number();
    List<Entry> entries = new ArrayList<>();
    for (byte[] key = in.optional(); key != null; key = in.optional()) {
      entries.add(new Entry(key, in.integer(), in.bytes(), in.flag()));
    }
    return new Page(version, entries, in.optional(), in.number());
  }
}
