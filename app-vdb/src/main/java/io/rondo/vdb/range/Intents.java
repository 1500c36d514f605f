package io.rondo.vdb.range;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that are prepared in a range, and those that hold it. Both are part of the
 * replicated state. Safety rests on the prepared ones alone; a hold only lets a transaction that
 * keeps meeting conflicts get through, and so may run out.
 */
final class Intents {
  private static final byte[] PREPARED = {-1, 'p'};
  private static final byte[] HELD = {-1, 'h'};
  private static final long HOLD_PATIENCE_MILLIS = 1000;
  private static final int MAX_WAITERS = 4096;
  private static final byte[] OK = Verdict.OK.reply().done();

  private static final class Prepared {
    final List<Proposal> parts = new ArrayList<>();
    final NavigableSet<byte[]> touched = new TreeSet<>(Span.ORDER);

    boolean reshapes() {
      return touched.contains(Shape.KEY);
    }

    boolean read(NavigableSet<byte[]> keys) {
      return parts.stream()
          .flatMap(part -> part.checks().stream())
          .anyMatch(check -> check.span().meets(keys));
    }

    Blocker blocker() {
      return new Blocker(parts.get(0).id(), true, parts.get(0).patienceMillis());
    }
  }

  private record Hold(boolean exclusive, long untilMillis) {}

  private final Rows rows;
  private final Map<Long, Prepared> prepared = new TreeMap<>();
  private final Map<Long, Hold> holds = new TreeMap<>();
  private final ListMultimap<Long, CompletableFuture<byte[]>> waiters = ArrayListMultimap.create();

  Intents(Rows rows) {
    this.rows = rows;
  }

  void load() {
    prepared.clear();
    holds.clear();
    wakeAll();
    try (Shelf.Cursor cursor = rows.shelf.scan(Span.startingWith(PREPARED))) {
      cursor.forEachRemaining(entry -> remember(Proposal.read(new Unpacker(entry.getValue()))));
    }
    try (Shelf.Cursor cursor = rows.shelf.scan(Span.startingWith(HELD))) {
      while (cursor.hasNext()) {
        Unpacker in = new Unpacker(cursor.next().getValue());
        holds.put(in.number(), new Hold(in.flag(), in.number()));
      }
    }
  }

  /** Returns a transaction that is about to change something in {@code span}. */
  @Nullable Blocker writerOf(Span span) {
    for (Prepared other : prepared.values()) {
      if (other.reshapes() || span.meets(other.touched)) {
        return other.blocker();
      }
    }
    return null;
  }

  byte[] pending() {
    return Verdict.OK
        .reply()
        .list(prepared.values(), (each, out) -> each.blocker().write(out))
        .done();
  }

  @Nullable Blocker blockerOf(Proposal proposal) {
    if (!proposal.writes().isEmpty()) {
      for (long holder : holds.keySet()) {
        if (holder != proposal.holder()) {
          return new Blocker(holder, false, HOLD_PATIENCE_MILLIS);
        }
      }
    }
    if (prepared.size() == (prepared.containsKey(proposal.id()) ? 1 : 0)) {
      return null;
    }
    NavigableSet<byte[]> touched = new TreeSet<>(Span.ORDER);
    proposal.writes().forEach(write -> rows.touchedBy(write, touched));
    for (Prepared other : prepared.values()) {
      if (other.parts.get(0).id() != proposal.id()
          && (other.reshapes()
              || touched.contains(Shape.KEY)
              || touched.stream().anyMatch(other.touched::contains)
              || other.read(touched)
              || proposal.checks().stream().anyMatch(check -> check.span().meets(other.touched)))) {
        return other.blocker();
      }
    }
    return null;
  }

  void prepare(Proposal proposal) {
    int part = remember(proposal);
    Packer out = new Packer();
    proposal.write(out);
    rows.shelf.put(keyOf(proposal.id(), part), out.done());
  }

  @CanIgnoreReturnValue
  private int remember(Proposal proposal) {
    Prepared own = prepared.computeIfAbsent(proposal.id(), id -> new Prepared());
    own.parts.add(proposal);
    proposal.writes().forEach(write -> rows.touchedBy(write, own.touched));
    return own.parts.size() - 1;
  }

  private static byte[] keyOf(long id, int part) {
    return Bytes.concat(PREPARED, Longs.toByteArray(id), Ints.toByteArray(part));
  }

  /** Ends whatever has this id, and returns what it had prepared. */
  @CanIgnoreReturnValue
  List<Proposal> end(long id) {
    if (holds.remove(id) != null) {
      rows.shelf.put(Bytes.concat(HELD, Longs.toByteArray(id)), null);
    }
    waiters.removeAll(id).forEach(waiter -> waiter.complete(OK));
    Prepared own = prepared.remove(id);
    List<Proposal> parts = own == null ? List.of() : own.parts;
    for (int part = 0; part < parts.size(); part++) {
      rows.shelf.put(keyOf(id, part), null);
    }
    return parts;
  }

  @Nullable Blocker hold(long id, boolean exclusive, long untilMillis) {
    for (Map.Entry<Long, Hold> other : holds.entrySet()) {
      if (other.getKey() != id && (exclusive || other.getValue().exclusive())) {
        return new Blocker(other.getKey(), false, HOLD_PATIENCE_MILLIS);
      }
    }
    holds.put(id, new Hold(exclusive, untilMillis));
    rows.shelf.put(
        Bytes.concat(HELD, Longs.toByteArray(id)),
        new Packer().number(id).flag(exclusive).number(untilMillis).done());
    return null;
  }

  void expire(long nowMillis) {
    if (!holds.isEmpty()) {
      List.copyOf(Maps.filterValues(holds, hold -> hold.untilMillis() <= nowMillis).keySet())
          .forEach(this::end);
    }
  }

  CompletableFuture<byte[]> await(long id) {
    if (!prepared.containsKey(id) && !holds.containsKey(id)) {
      return completedFuture(OK);
    }
    if (waiters.size() >= MAX_WAITERS) {
      wakeAll();
    }
    CompletableFuture<byte[]> ended = new CompletableFuture<>();
    waiters.put(id, ended);
    return ended;
  }

  /** Sends the waiters back to ask again, as this replica may never see what they wait for. */
  void wakeAll() {
    waiters.values().forEach(waiter -> waiter.complete(OK));
    waiters.clear();
  }
}
