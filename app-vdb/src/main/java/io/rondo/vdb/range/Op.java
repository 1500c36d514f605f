package io.rondo.vdb.range;

import java.util.List;

/** What a range can be asked. Each request goes on with the version of the shape it counts on. */
public enum Op {
  /** Query: one row. */
  GET,
  /** Query: a page of rows, by key or by an index, perhaps filtered. */
  SCAN,
  /** Query: the rows that a SELECT over this range gives. */
  EVALUATE,
  /** Query: whether earlier reads still hold. */
  CHECK,
  /** Query: answered when a transaction has left this range. */
  AWAIT,
  /** Query: keeps the rows readable as they are now. */
  PIN,
  /** Query: a GET or a SCAN of what was pinned. */
  AS_OF,
  /** Query: ends a pin. */
  UNPIN,
  /** Query: the range's size and load. In a round of balancing it also ages the pins. */
  MEASURE,
  /** Query: a page of rows for a split or a merge, from when on changes are noted. */
  COPY,
  /** Query: some of the rows that have changed since they were copied. */
  CATCH_UP,
  /** Command: checks and writes at once, for a transaction within one range. */
  WRITE,
  /** Command: checks, and keeps others from undoing that until {@link #FINISH}. */
  PREPARE,
  /** Command: applies or drops what was prepared, or ends a hold. */
  FINISH,
  /** Command: keeps other writers out for a time. */
  HOLD,
  /** Command: stores a value unless the key has one, and returns the one that stands. */
  SETTLE,
  /** Command: adds to a counter. */
  ADD,
  /** Query, under any shape: the transactions that are prepared here. */
  PENDING,
  /** Command: proposes a transaction's outcome, and returns the one that stands. */
  DECIDE,
  /** Command: drops decisions that no range waits for. */
  FORGET;

  static final List<Op> ALL = List.of(values());

  /** Starts a request. */
  @SuppressWarnings("EnumOrdinal") // The order is the format.
  public Packer to(long shapeVersion) {
    return new Packer().number(ordinal()).number(shapeVersion);
  }
}
