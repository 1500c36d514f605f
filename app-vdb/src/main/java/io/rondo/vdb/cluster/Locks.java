package io.rondo.vdb.cluster;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.core.agreement.GroupStatus;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.vdb.range.Packer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The caller's side of the {@link LockService}. Locks make transactions that want the same row take
 * turns. One that cannot be had is done without, as the commit is checked in any case.
 */
final class Locks {
  private static final Duration PATIENCE = LockService.PATIENCE.plusSeconds(2);
  private static final int MAX_LOCKS = 64;

  private final Cluster cluster;
  private volatile @Nullable NodeId manager;

  Locks(Cluster cluster) {
    this.cluster = cluster;
  }

  Holder newHolder() {
    NodeId known = manager;
    if (known == null) {
      // The leader is the one voter that is known to live.
      GroupStatus status = cluster.await(cluster.home.group.status());
      Peer self = cluster.node.self();
      known = (status.voters().contains(self) ? self : status.leader()).id();
      manager = known;
    }
    return new Holder(known, cluster.counters().newId());
  }

  /** One transaction's locks. */
  final class Holder {
    private final NodeId at;
    private final long id;
    private final Set<ByteBuffer> taken = new HashSet<>();
    private boolean givenUp;

    private Holder(NodeId at, long id) {
      this.at = at;
      this.id = id;
    }

    void lock(Layout table, byte[] key) {
      byte[] row = Bytes.concat(Longs.toByteArray(table.id()), key);
      if (givenUp || taken.size() == MAX_LOCKS || !taken.add(ByteBuffer.wrap(row))) {
        return;
      }
      try {
        if (!ask(row).join()) {
          throw Cluster.conflict("this transaction was in a deadlock");
        }
      } catch (CompletionException e) {
        givenUp = true;
        manager = null;
      }
    }

    void release() {
      var unused = ask(null);
    }

    private CompletableFuture<Boolean> ask(byte @Nullable [] row) {
      byte[] request =
          new Packer().number(cluster.home.group.id().number()).number(id).bytes(row).done();
      return cluster.node.request(at, LockService.PROTOCOL, request, PATIENCE);
    }
  }
}
