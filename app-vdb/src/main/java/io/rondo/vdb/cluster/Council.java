package io.rondo.vdb.cluster;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.coordination.DeadlockPolicy;
import io.rondo.core.coordination.Leadership;
import io.rondo.core.coordination.LockManager;
import io.rondo.core.identity.NodeId;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The token group of the members that have a copy of one database's catalog. It picks the manager,
 * and queues locks. Each side of a partition has both, so safety rests on neither.
 */
final class Council implements AutoCloseable {
  private record Seat(Group<byte[]> group, Leadership leadership) {}

  private final Node node;
  private final String name;
  private final Consumer<byte[]> listener;
  private volatile @Nullable Seat seat;
  private boolean closed;

  Council(Node node, GroupId catalog, Consumer<byte[]> listener) {
    this.node = node;
    this.listener = listener;
    name = Cluster.PREFIX + "%016x".formatted(catalog.number());
  }

  boolean isManager() {
    return seat().leadership().isLeader();
  }

  /** Says whether this member is in a view, which after a restart can take some seconds. */
  boolean isSitting() {
    return seat().leadership().term().isPresent();
  }

  LockManager locks() {
    return seat().group().coordination().locks(DeadlockPolicy.ABORT_YOUNGEST);
  }

  void tell(byte[] message) {
    var unused = seat().group().send(message);
  }

  /** Joins at the first need, and again at the next after any failure. */
  private synchronized Seat seat() {
    checkState(!closed, "this member no longer has the catalog");
    Seat present = seat;
    if (present != null) {
      return present;
    }
    Group<byte[]> group = node.group(name);
    Seat taken = new Seat(group, group.coordination().leadership(term -> {}));
    CompletableFuture<?> joining =
        group.join(
            new Group.Listener<>() {
              @Override
              public void onMessage(NodeId sender, byte[] message) {
                listener.accept(message);
              }

              @Override
              public void onFailure(RuntimeException cause) {
                vacate(taken);
              }
            });
    seat = taken;
    var unused =
        joining.whenComplete(
            (view, failure) -> {
              if (failure != null) {
                vacate(taken);
              }
            });
    return taken;
  }

  private synchronized void vacate(Seat lost) {
    if (lost.equals(seat)) {
      seat = null;
    }
  }

  @Override
  public void close() {
    Seat last;
    synchronized (this) {
      closed = true;
      last = seat;
      seat = null;
    }
    if (last != null) {
      last.group().close();
    }
  }
}
