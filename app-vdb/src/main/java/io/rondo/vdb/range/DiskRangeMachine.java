package io.rondo.vdb.range;

import io.rondo.core.agreement.DurableStateMachine;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A replica whose rows outlast its process, and need not fit on the heap. */
final class DiskRangeMachine extends RangeMachine implements DurableStateMachine {
  private static final long WORTH_COMPACTING_BYTES = 1 << 20;

  private final Supplier<DiskShelf> opener;
  private final DiskShelf shelf;

  private DiskRangeMachine(
      Supplier<DiskShelf> opener, DiskShelf shelf, RowLogic logic, Observer observer) {
    super(shelf, logic, observer);
    this.opener = opener;
    this.shelf = shelf;
  }

  static RangeMachine open(Path folder, String storageName, RowLogic logic, Observer observer) {
    Supplier<DiskShelf> opener = () -> new DiskShelf(folder, storageName);
    return new DiskRangeMachine(opener, opener.get(), logic, observer);
  }

  /** Any read of a row may have to wait for the disk. */
  @Override
  public boolean isQuick(byte[] request) {
    return Brevity.readsNoRow(request);
  }

  @Override
  public long appliedIndex() {
    return shelf.appliedIndex();
  }

  @Override
  public void applied(long index) {
    rows.saveTotals();
    shelf.commit(index);
  }

  @Override
  public void sync() {
    shelf.sync();
  }

  @Override
  public void destroy() {
    DiskShelf reopened = opener.get();
    try {
      reopened.erase(rows.bytes > WORTH_COMPACTING_BYTES);
    } finally {
      reopened.close();
    }
  }
}
