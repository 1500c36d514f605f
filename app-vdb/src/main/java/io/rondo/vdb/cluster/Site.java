package io.rondo.vdb.cluster;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.OutcomeUnknownException;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Blocker;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Verdict;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A range, or the catalog, as a caller talks to it: under one version of its shape. */
final class Site {
  private static final Duration SLOW = Duration.ofSeconds(60);
  private static final Duration MAX_WAIT = Duration.ofSeconds(90);

  final AgreementGroup group;
  private final Cluster cluster;
  private final long shapeVersion;

  Site(Cluster cluster, AgreementGroup group, long shapeVersion) {
    this.cluster = cluster;
    this.group = group;
    this.shapeVersion = shapeVersion;
  }

  Packer request(Op op) {
    return op.to(shapeVersion);
  }

  /** Sends a request, whose reply can be waited for later. */
  Call send(Op op, Consumer<Packer> fields) {
    return new Call(op, fields);
  }

  /** Sends a command that nobody waits for. If it is lost, whoever it holds up makes up for it. */
  CompletableFuture<byte[]> finish(long id, boolean commit) {
    return group.submit(request(Op.FINISH).number(id).flag(commit).done());
  }

  /**
   * Waits for a transaction to leave. If a prepared one does not, its coordinator is taken for
   * dead: it is aborted unless it has committed, and finished here accordingly.
   *
   * @return the time spent, if it was all of the blocker's patience
   */
  Duration outwait(Blocker blocker) {
    Duration patience = Duration.ofMillis(blocker.patienceMillis());
    try {
      group.query(request(Op.AWAIT).number(blocker.id()).done(), patience).join();
      return Duration.ZERO;
    } catch (CompletionException e) {
      if (blocker.prepared()) {
        cluster.await(finish(blocker.id(), cluster.abortUnlessCommitted(blocker.id())));
      }
      return patience;
    }
  }

  /** Adds up waits, of which even the shortest counts for something, and gives up in the end. */
  static Duration addWait(Duration before, Duration wait) {
    Duration total = before.plus(wait).plusMillis(20);
    if (total.compareTo(MAX_WAIT) > 0) {
      throw new SqlException("55P03", "other transactions kept a range busy for too long");
    }
    return total;
  }

  /** A request under way. */
  final class Call {
    private final Op op;
    private final Consumer<Packer> fields;
    private CompletableFuture<byte[]> reply;

    private Call(Op op, Consumer<Packer> fields) {
      this.op = op;
      this.fields = fields;
      reply = dispatch();
    }

    private CompletableFuture<byte[]> dispatch() {
      Packer request = request(op);
      fields.accept(request);
      return switch (op) {
        case GET, CHECK -> group.queryNearby(request.done());
        case SCAN -> group.queryNearby(request.done(), SLOW);
        case MEASURE, PENDING, PIN, UNPIN -> group.query(request.done());
        case AS_OF, EVALUATE, COPY, CATCH_UP, AWAIT -> group.query(request.done(), SLOW);
        case WRITE, PREPARE, FINISH, HOLD, SETTLE, ADD, DECIDE, FORGET ->
            group.submit(request.done());
      };
    }

    /** Returns what follows a good verdict, and asks again as long as others are in the way. */
    @CanIgnoreReturnValue
    Unpacker answer() {
      Duration waited = Duration.ZERO;
      while (true) {
        Unpacker in = receive();
        if (!isBusy(in)) {
          return in;
        }
        waited = addWait(waited, outwait(Blocker.read(in)));
        reply = dispatch();
      }
    }

    /** Waits for the reply, or for its failure. */
    void arrive() {
      reply.exceptionally(failure -> new byte[0]).join();
    }

    /** Returns who is in the way, or null for a good verdict. */
    @Nullable Blocker blocker() {
      Unpacker in = receive();
      return isBusy(in) ? Blocker.read(in) : null;
    }

    /** What became of a prepare or a hold does not matter in a range that has been replaced. */
    private Unpacker receive() {
      try {
        return new Unpacker(cluster.await(reply));
      } catch (SqlException e) {
        if ((op == Op.PREPARE || op == Op.HOLD)
            && e.getCause() instanceof OutcomeUnknownException
            && isReplaced()) {
          throw cluster.stale();
        }
        throw e;
      }
    }

    private boolean isReplaced() {
      return !group.id().equals(cluster.home.group.id())
          && cluster.refresh().tables().stream()
              .flatMap(table -> table.ranges().stream())
              .noneMatch(range -> range.group().equals(group.id()));
    }

    private boolean isBusy(Unpacker in) {
      return switch (Verdict.read(in)) {
        case OK -> false;
        case BUSY -> true;
        case CONFLICT -> throw Cluster.conflict("another transaction changed what this one read");
        case STALE -> throw cluster.stale();
      };
    }
  }
}
