package io.rondo.vdb.range;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.index.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * A shelf that can also be read as it once was. For each pin it keeps what has been overwritten
 * since. Pins are this replica's alone, and it drops the oldest when they cost too much, and any
 * that has long been idle, as after its reader's crash. Their readers then fail.
 */
final class PinnedShelf implements Shelf {
  private static final int MAX_PINS = 64;
  private static final int ENTRY_BYTES = 100;
  private static final int MAX_DEFERRALS = 24;
  private static final int MAX_IDLE_ROUNDS = 120;
  private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** The budget is of the heap, which all replicas in a process share. */
  private static final AtomicLong KEPT_BYTES = new AtomicLong();

  private final class Pin {
    final Overlay past = new Overlay(present);
    long bytes;
    int idleRounds;
  }

  private final Shelf present;
  private final Map<Long, Pin> pins = new LinkedHashMap<>();
  private int deferrals;

  PinnedShelf(Shelf present) {
    this.present = present;
  }

  void pin(long id) {
    unpin(id);
    pins.put(id, new Pin());
    if (pins.size() > MAX_PINS) {
      dropOldest();
    }
  }

  void unpin(long id) {
    Pin pin = pins.remove(id);
    if (pin != null) {
      KEPT_BYTES.addAndGet(-pin.bytes);
    }
    if (pins.isEmpty()) {
      deferrals = 0;
    }
  }

  /** Returns the shelf as it was when it was pinned, unless that pin is gone. */
  @Nullable View asOf(long id) {
    Pin pin = pins.get(id);
    if (pin == null) {
      return null;
    }
    pin.idleRounds = 0;
    return pin.past;
  }

  void agePins() {
    pins.values().forEach(pin -> pin.idleRounds++);
    List.copyOf(Maps.filterValues(pins, pin -> pin.idleRounds > MAX_IDLE_ROUNDS).keySet())
        .forEach(this::unpin);
  }

  void dropPins() {
    List.copyOf(pins.keySet()).forEach(this::unpin);
  }

  /** A split or merge would fail the readers, so it is put off, though not for ever. */
  boolean defersRecut() {
    deferrals = pins.isEmpty() ? 0 : deferrals + 1;
    return deferrals > 0 && deferrals <= MAX_DEFERRALS;
  }

  private void dropOldest() {
    unpin(pins.keySet().iterator().next());
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    if (!pins.isEmpty() && key[0] >= 0) {
      keep(key, present.get(key));
    }
    present.put(key, value);
  }

  private void keep(byte[] key, byte @Nullable [] old) {
    long bytes = ENTRY_BYTES + key.length + (old == null ? 0L : old.length);
    for (Pin pin : pins.values()) {
      if (pin.past.entries.putIfAbsent(key, Optional.ofNullable(old)) == null) {
        pin.bytes += bytes;
        KEPT_BYTES.addAndGet(bytes);
      }
    }
    while (!pins.isEmpty() && KEPT_BYTES.get() > BUDGET_BYTES) {
      dropOldest();
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return present.get(key);
  }

  @Override
  public Cursor scan(Span span) {
    return present.scan(span);
  }

  @Override
  public byte[] rowOf(Map.Entry<byte[], byte[]> indexed) {
    return present.rowOf(indexed);
  }

  @Override
  public void prefetch(List<byte[]> keys) {
    present.prefetch(keys);
  }

  @Override
  public Frozen freeze() {
    return present.freeze();
  }

  @Override
  public void refill(Frozen filler) throws IOException {
    dropPins();
    present.refill(filler);
  }

  @Override
  public void close() {
    dropPins();
    present.close();
  }
}
