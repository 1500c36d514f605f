package io.rondo.core.agreement.internal;

import io.rondo.core.agreement.raft.Point;

/**
 * A stored snapshot: the {@link Sessions}, and then whatever it has of the state machine.
 *
 * @param serial tells its pages from those of the replica's other images
 */
record Image(Point point, Content content, long serial, int pages) {
  static final int PAGE_BYTES = 256 << 10;
  static final Image NONE = new Image(Point.NONE, Content.BLANK, 0, 0);

  enum Content {
    /** The machine is as it is when new. */
    BLANK,
    STATE,
    /** The machine has the state: on its own disk or, on a member without one, in its memory. */
    CHECKPOINT
  }

  long index() {
    return point.index();
  }

  boolean isWhole() {
    return content != Content.CHECKPOINT;
  }
}
