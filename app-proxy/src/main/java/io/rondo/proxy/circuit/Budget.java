package io.rondo.proxy.circuit;

import io.rondo.core.identity.NodeId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a hop gives to all its circuits.
 *
 * <p>What can be refused is reserved, and only while the circuit and the neighbour that brought it
 * together hold less than is left free. So one circuit gets a third at most, one neighbour a half,
 * and there is always room for a newcomer (Choudhury and Hahne's dynamic thresholds). Bytes that
 * have arrived already cannot be refused. If they overrun the budget, the largest circuit of the
 * largest neighbour is closed.
 */
public final class Budget {
  /** The layer of TLS, and a letter or a frame that has not arrived whole. */
  private static final int CIRCUIT_BYTES = 256 << 10;

  private final long capacity;
  private final Map<NodeId, Neighbour> neighbours = new LinkedHashMap<>();
  private long used;

  private static final class Neighbour {
    final Set<Account> accounts = new LinkedHashSet<>();
    long held;
  }

  /** Creates a budget, for one thread. */
  public Budget(long bytes) {
    capacity = bytes;
  }

  /** Returns the size that suits this JVM. */
  public static long defaultBytes() {
    return Runtime.getRuntime().maxMemory() / 3;
  }

  /** Returns an account for a node's own circuit, which is refused nothing. */
  static Account unlimited() {
    return new Budget(Long.MAX_VALUE).new Account(new Neighbour());
  }

  /** Returns the account of a new circuit from {@code from}, or null if there is no room. */
  @Nullable Account admit(NodeId from) {
    Neighbour neighbour = neighbours.computeIfAbsent(from, id -> new Neighbour());
    Account account = new Account(neighbour);
    if (account.reserve(CIRCUIT_BYTES)) {
      return account;
    }
    account.close();
    return null;
  }

  long used() {
    return used;
  }

  private void shed() {
    while (used > capacity) {
      Neighbour largest =
          Collections.max(neighbours.values(), Comparator.comparingLong(it -> it.held));
      Collections.max(largest.accounts, Comparator.comparingLong(it -> it.held)).close();
    }
  }

  /** What one circuit holds. */
  final class Account {
    private final Neighbour neighbour;
    private final List<Runnable> closers = new ArrayList<>();
    private long held;
    private boolean closed;

    private Account(Neighbour neighbour) {
      this.neighbour = neighbour;
      neighbour.accounts.add(this);
    }

    /** Takes {@code bytes} if they are within the circuit's share, and says whether they were. */
    boolean reserve(long bytes) {
      if (closed || held + neighbour.held + bytes > capacity - used - bytes) {
        return false;
      }
      charge(bytes);
      return true;
    }

    /** Counts bytes that are held already, or with a negative number gives them back. */
    void charge(long bytes) {
      if (!closed) {
        add(bytes);
        shed();
      }
    }

    private void add(long bytes) {
      held += bytes;
      neighbour.held += bytes;
      used += bytes;
    }

    /** Has {@code closer} run when the account is closed, which it may be already. */
    void onClose(Runnable closer) {
      if (closed) {
        closer.run();
      } else {
        closers.add(closer);
      }
    }

    void close() {
      if (!closed) {
        closed = true;
        add(-held);
        neighbour.accounts.remove(this);
        if (neighbour.accounts.isEmpty()) {
          neighbours.values().remove(neighbour);
        }
        closers.forEach(Runnable::run);
      }
    }
  }
}
