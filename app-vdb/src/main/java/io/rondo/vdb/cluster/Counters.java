package io.rondo.vdb.cluster;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.vdb.range.Op;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Numbers that no two nodes share. Each takes blocks from the catalog, which double in size. */
public final class Counters {
  private static final long IDS = -1;
  private static final long MAX_BLOCK = 1 << 14;
  private static final long LEAP = 1L << 40;

  private static final class Block {
    long next;
    long end;
    long size;
  }

  private final Cluster cluster;
  private final Map<Long, Block> blocks = new ConcurrentHashMap<>();

  Counters(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns a number above 0 for a transaction, a table, a range or another counter. */
  public long newId() {
    return next(IDS, MAX_BLOCK) + 1;
  }

  /** Returns the next number of a counter, which starts at 0. */
  public long next(long counter) {
    return next(counter, 1);
  }

  /** Gives up the ids in hand, which have grown too old to be decided. */
  void renewIds() {
    blocks.remove(IDS);
  }

  /** Moves ids and these counters far past any number that a lost part of the catalog gave out. */
  void leap(List<Long> others) {
    for (long counter : Iterables.concat(List.of(IDS), others)) {
      skip(counter, LEAP);
    }
    blocks.clear();
  }

  /** Returns how many of a counter's numbers all nodes together have taken. */
  long taken(long counter) {
    byte[] stored = cluster.read(keyOf(counter));
    return stored == null ? 0 : Longs.fromByteArray(stored);
  }

  void skip(long counter, long numbers) {
    if (numbers > 0) {
      cluster.home.send(Op.ADD, out -> out.bytes(keyOf(counter)).number(numbers)).answer();
    }
  }

  static byte[] keyOf(long counter) {
    return Bytes.concat(Cluster.key('n'), Longs.toByteArray(counter));
  }

  private long next(long counter, long leastBlock) {
    Block block = blocks.computeIfAbsent(counter, id -> new Block());
    long size;
    synchronized (block) {
      if (block.next < block.end) {
        return block.next++;
      }
      size = Math.min(MAX_BLOCK, Math.max(leastBlock, block.size * 2));
    }
    byte[] key = keyOf(counter);
    long first = cluster.home.send(Op.ADD, out -> out.bytes(key).number(size)).answer().number();
    synchronized (block) {
      if (first >= block.end) {
        block.next = first + 1;
        block.end = first + size;
        block.size = size;
      }
    }
    return first;
  }
}
