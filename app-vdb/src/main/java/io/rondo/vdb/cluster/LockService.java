package io.rondo.vdb.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.rondo.core.Node;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.coordination.Lock;
import io.rondo.core.coordination.Transaction;
import io.rondo.core.coordination.TransactionAbortedException;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.transport.Protocol;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes one database's locks for callers, which may be clients, in the lock manager of its {@link
 * Council}. A caller that has crashed never releases; so a waiter that runs out of patience has
 * whichever member serves the holder let go. If the holder lives, that only risks it a retry.
 */
final class LockService implements AutoCloseable {
  /** A catalog, a transaction and a row, or no row to release all; false answers a deadlock. */
  static final Protocol<byte[], Boolean> PROTOCOL =
      new Protocol<>("vdb/lock/1", byte[].class, Boolean.class);

  static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int MAX_HOLDERS = 4096;

  private record Holder(Transaction transaction, Set<ByteBuffer> rows) {}

  final Council council;
  private final Cache<Long, Holder> holders =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_HOLDERS)
          .<Long, Holder>removalListener(
              gone -> requireNonNull(gone.getValue()).transaction().close())
          .build();

  LockService(Node node, GroupId catalog) {
    council = new Council(node, catalog, this::evict);
  }

  boolean handle(long id, byte @Nullable [] row) {
    if (row == null) {
      holders.invalidate(id);
      return true;
    }
    if (!council.isSitting()) {
      return true; // A conflict now and then costs less than waiting for a view.
    }
    Holder holder =
        holders
            .asMap()
            .computeIfAbsent(
                id, absent -> new Holder(council.locks().begin(), ConcurrentHashMap.newKeySet()));
    try {
      holder.transaction().lock(List.of(Lock.exclusive("rows").key(row)), PATIENCE).join();
      holder.rows().add(ByteBuffer.wrap(row));
      return true;
    } catch (CompletionException e) {
      holders.invalidate(id);
      if (e.getCause() instanceof TransactionAbortedException) {
        return false;
      }
      if (e.getCause() instanceof DeadlineExceededException) {
        council.tell(row);
      }
      throw e;
    }
  }

  private void evict(byte[] row) {
    holders.asMap().values().removeIf(holder -> holder.rows().contains(ByteBuffer.wrap(row)));
  }

  @Override
  public void close() {
    holders.invalidateAll();
    council.close();
  }
}
