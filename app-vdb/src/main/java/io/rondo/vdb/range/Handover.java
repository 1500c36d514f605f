package io.rondo.vdb.range;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Notes which rows change while a range is being copied, so that its writers need wait only for the
 * last few. It is this replica's alone: if another answers the copier, the copy starts over.
 */
final class Handover {
  private static final int MAX_KEYS = 500_000;
  private static final int PAGE_BYTES = 1 << 20;

  private final NavigableSet<byte[]> changed = new TreeSet<>(Span.ORDER);
  private long copier;
  private long sequence;

  /** Says whether this is the copier's next step, or its first. Any gap or repeat is refused. */
  boolean follows(long id, long step) {
    if (step == 0 && copier != id) {
      stop();
      copier = id;
    }
    return copier == id && step == sequence++;
  }

  void stop() {
    copier = 0;
    sequence = 0;
    changed.clear();
  }

  void note(byte[] key) {
    if (copier != 0 && !Arrays.equals(key, Shape.KEY)) {
      changed.add(key);
      if (changed.size() > MAX_KEYS) {
        stop();
      }
    }
  }

  int backlog() {
    return changed.size();
  }

  /** Hands out changed rows, and whether more are left. */
  byte[] catchUp(Rows rows) {
    List<Write> writes = new ArrayList<>();
    for (int bytes = 0; bytes < PAGE_BYTES && !changed.isEmpty(); ) {
      byte[] key = requireNonNull(changed.pollFirst());
      Write write = new Write(key, rows.shelf.get(key));
      writes.add(write);
      bytes += write.weight();
    }
    return Verdict.OK
        .reply()
        .number(rows.version)
        .list(writes, Write::write)
        .flag(!changed.isEmpty())
        .done();
  }
}
