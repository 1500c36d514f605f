package io.rondo.core;

/**
 * One member's view of its own part of the store. A share is a fraction of all keys, from 0 to 1.
 *
 * @param entries the values and tombstones that it holds
 * @param writes how many writes have reached it directly from their callers since it started
 * @param heldShare the share that it is a replica of
 * @param movingShare the share that it has yet to catch up on or hand over: its repair backlog
 * @param shortShare the share it holds that has fewer copies than the ring is set to keep
 * @param degradedShare the share it holds that lost most replicas, and so perhaps its last writes
 * @param lostShare the part of that with no copy left, where a miss is "unavailable"
 * @param syncMicros how long its recent batches took to reach the disk; 0 in memory
 * @param diskQueue how many reads and writes are waiting for the disk
 */
public record Status(
    long entries,
    long writes,
    double heldShare,
    double movingShare,
    double shortShare,
    double degradedShare,
    double lostShare,
    long syncMicros,
    int diskQueue) {

  /** Says whether every range here is on its proper replicas and none is in doubt. */
  public boolean isHealthy() {
    return movingShare == 0 && degradedShare == 0;
  }
}
