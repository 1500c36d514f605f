package io.rondo.vdb.range;

/**
 * A transaction that is in the way.
 *
 * @param id its number
 * @param prepared whether it is prepared, and so must be decided; a hold just runs out
 * @param patienceMillis how long to wait before its coordinator is taken for dead
 */
public record Blocker(long id, boolean prepared, long patienceMillis) {
  /** Reads what follows {@link Verdict#BUSY}. */
  public static Blocker read(Unpacker in) {
    return new Blocker(in.number(), in.flag(), in.number());
  }

  byte[] reply() {
    Packer out = Verdict.BUSY.reply();
    write(out);
    return out.done();
  }

  void write(Packer out) {
    out.number(id).flag(prepared).number(patienceMillis);
  }
}
