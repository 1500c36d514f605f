package io.rondo.core.store;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;

/**
 * How far a range has gone in forgetting its tombstones. Times are wall-clock milliseconds.
 *
 * <p>A tombstone may go only once every member has it, so the horizon is part of the view and moves
 * by agreement. A copy that was last in step before the horizon may hold keys whose removal nobody
 * remembers, and is checked against the members before they take anything from it.
 *
 * @param lineage random, from the ring's founding; copies of another lineage are merged whole
 * @param syncedAt when all members last held the same
 * @param horizon tombstones from before this are dropped
 * @param forkedAt when the range went on without its majority, if it is in doubt
 * @param outnumbered whether those who went on then were at most half of their ring
 * @param seams grows where the range's history forks or a fork is merged, for watches to see
 */
record Era(
    long lineage,
    long syncedAt,
    long horizon,
    long forkedAt,
    @JsonInclude(NON_DEFAULT) boolean outnumbered,
    @JsonInclude(NON_DEFAULT) long seams) {
  private static final long NEVER = Long.MAX_VALUE;

  /** The horizon moves this many times in one lifetime. */
  private static final int STEPS = 4;

  static Era beginning(long lineage, long now) {
    return new Era(lineage, now, 0, NEVER, false, 0);
  }

  Era forked(long now, boolean byFew) {
    return new Era(lineage, syncedAt, horizon, Math.min(forkedAt, now), byFew, seams + 1);
  }

  /** With nothing to check them against, the copies that return are taken whole. */
  Era withNoCopy() {
    return new Era(lineage, syncedAt, 0, NEVER, false, seams);
  }

  Era merged() {
    return new Era(lineage, syncedAt, horizon, forkedAt, outnumbered, seams + 1);
  }

  Era healed() {
    return new Era(lineage, syncedAt, horizon, NEVER, false, seams);
  }

  boolean isDueToAdvance(long now, Duration lifetime) {
    return now - syncedAt >= lifetime.toMillis() / STEPS;
  }

  /** The extra step is for a copy that left just before it would have been synced. */
  Era advanced(long now, Duration lifetime) {
    long next = now - lifetime.toMillis() - lifetime.toMillis() / STEPS;
    return new Era(lineage, now, Math.max(horizon, next), NEVER, false, seams);
  }

  /** Returns the era of two ranges that become one: the more wary in each respect. */
  Era joinedWith(Era other) {
    return new Era(
        lineage,
        Math.min(syncedAt, other.syncedAt),
        Math.max(horizon, other.horizon),
        Math.min(forkedAt, other.forkedAt),
        outnumbered && other.outnumbered,
        Math.max(seams, other.seams));
  }

  /** Says whether history has neither forked nor been merged since {@code earlier}. */
  boolean runsStraightFrom(Era earlier) {
    return lineage == earlier.lineage && seams == earlier.seams;
  }

  /**
   * Says whether a copy from this era may have missed removals that {@code present} has forgotten.
   */
  boolean isOutlivedBy(Era present) {
    return lineage == present.lineage && present.horizon > Math.max(syncedAt, horizon);
  }
}
