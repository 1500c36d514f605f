package io.rondo.vdb.range;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The outcomes of transactions across ranges, which a catalog keeps. The first proposal for one
 * stands. Forgetting some raises a floor past their ids, and below the floor nothing is decided any
 * more; so a coordinator that wakes from a long pause cannot commit what others have aborted.
 */
public final class Decisions {
  /** How the keys of decisions start. Each goes on with its transaction's id. */
  @SuppressWarnings("MutablePublicArray") // The package is not exported.
  public static final byte[] PREFIX = {0, 0, 'd'};

  private static final byte[] FLOOR = {0, 0, 'f'};

  /** What has become of a transaction. The order is the format. */
  public enum Outcome {
    ABORTED,
    COMMITTED,
    /** It cannot commit any more. If it did, every range has applied it. */
    FORGOTTEN;

    private static final List<Outcome> ALL = List.of(values());

    /** Reads the reply to {@link Op#DECIDE}. */
    public static Outcome read(Unpacker in) {
      return in.choice(ALL);
    }

    byte code() {
      return (byte) ALL.indexOf(this);
    }
  }

  private final Shelf shelf;
  private final Consumer<List<Write>> writer;

  Decisions(Shelf shelf, Consumer<List<Write>> writer) {
    this.shelf = shelf;
    this.writer = writer;
  }

  /** Returns the key of a transaction's decision. */
  public static byte[] keyOf(long id) {
    return Bytes.concat(PREFIX, Longs.toByteArray(id));
  }

  byte[] decide(long id, boolean commit) {
    byte[] outcome = shelf.get(keyOf(id));
    if (outcome == null && id < floor()) {
      outcome = new byte[] {Outcome.FORGOTTEN.code()};
    } else if (outcome == null) {
      outcome = new byte[] {(commit ? Outcome.COMMITTED : Outcome.ABORTED).code()};
      writer.accept(List.of(new Write(keyOf(id), outcome)));
    }
    return Verdict.OK.reply().number(outcome[0]).done();
  }

  byte[] forget(List<Long> ids) {
    List<Write> writes = new ArrayList<>();
    long floor = floor();
    for (long id : ids) {
      writes.add(new Write(keyOf(id), null));
      floor = Math.max(floor, id + 1);
    }
    writes.add(new Write(FLOOR, Longs.toByteArray(floor)));
    writer.accept(writes);
    return Verdict.OK.reply().done();
  }

  private long floor() {
    byte[] stored = shelf.get(FLOOR);
    return stored == null ? 0 : Longs.fromByteArray(stored);
  }
}
