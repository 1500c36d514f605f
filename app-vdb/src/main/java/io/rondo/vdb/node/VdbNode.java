package io.rondo.vdb.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.vdb.Database;
import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.cluster.Admission;
import io.rondo.vdb.cluster.Cluster;
import io.rondo.vdb.cluster.Evidence;
import io.rondo.vdb.h2.SqlDatabase;
import io.rondo.vdb.range.Locales;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Answers callers' queries with a map of ranges, plans and results that it keeps warm. It takes
 * only what is small and quick, and declines the rest; the ranges then reply straight to the
 * caller.
 */
public final class VdbNode {
  static final Duration TIME_LIMIT = Duration.ofSeconds(2);
  private static final int MAX_RUNNING = 8;
  private static final int MAX_DATABASES = 16;
  private static final long CACHE_BYTES = 16 << 20;

  /** What an entry counts for beside its bytes, with room for the versions of some ranges. */
  private static final int ENTRY_BYTES = 4096;

  private record Handle(Cluster cluster, Database database) {}

  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  private record Kept(byte[] answer, Evidence evidence) {}

  private final Node node;
  private final Semaphore running = new Semaphore(MAX_RUNNING);
  private final Cache<String, Handle> handles =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_DATABASES)
          .<String, Handle>removalListener(
              gone -> requireNonNull(gone.getValue()).database().close())
          .build();
  private final Cache<ByteBuffer, Kept> results =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHE_BYTES)
          .<ByteBuffer, Kept>weigher(
              (request, kept) -> ENTRY_BYTES + request.capacity() + kept.answer().length)
          .build();

  private VdbNode(Node node) {
    this.node = node;
  }

  /** Has a member serve as one. It loads nothing until it is first asked. */
  public static Registration on(Node node) {
    Supplier<VdbNode> server = Suppliers.memoize(() -> new VdbNode(node));
    Registration handler =
        node.handle(
            Enquiry.PROTOCOL,
            (from, request) -> {
              Admission.require(node, from);
              return server.get().answer(request);
            });
    return () -> {
      handler.close();
      server.get().handles.invalidateAll();
    };
  }

  private byte[] answer(byte[] request) {
    Enquiry query = Enquiry.read(request);
    if (!Locales.suits(query.locale()) || !running.tryAcquire()) {
      return Answer.declined();
    }
    ByteBuffer key = ByteBuffer.wrap(request);
    try {
      Kept kept = results.getIfPresent(key);
      return kept != null && kept.evidence().holds() ? kept.answer() : run(key, query);
    } catch (SqlException e) {
      results.invalidate(key);
      if (e.sqlState().equals(SqlException.NO_DATABASE)) {
        handles.invalidate(query.database()); // There may be a new one of that name.
      }
      // Only what is wrong with the statement or its data would be the same for the caller.
      return e.sqlState().matches("(2[123]|42).*") ? Answer.of(e) : Answer.declined();
    } finally {
      running.release();
    }
  }

  private byte[] run(ByteBuffer key, Enquiry query) {
    Handle handle = handleOf(query.database());
    Evidence evidence = new Evidence(handle.cluster());
    boolean repeatable = Repeatable.isSo(query.sql(), handle.cluster().catalog().script());
    byte[] answer = evidence.gather(() -> execute(handle.database(), query));
    if (repeatable) {
      results.put(key, new Kept(answer, evidence));
    }
    return answer;
  }

  private static byte[] execute(Database database, Enquiry query) {
    try (Session session = database.session()) {
      if (!session.prepare(query.sql()).command().equals("SELECT")) {
        return Answer.declined();
      }
      CompletableFuture<Boolean> overdue =
          new CompletableFuture<Boolean>()
              .completeOnTimeout(true, TIME_LIMIT.toMillis(), MILLISECONDS);
      var unused = overdue.thenRun(session::cancel);
      try (Result result = session.execute(query.sql(), query.parameters().toArray())) {
        return Answer.of(result);
      } finally {
        overdue.cancel(false);
      }
    }
  }

  private Handle handleOf(String name) {
    Handle handle = handles.getIfPresent(name);
    if (handle == null) {
      Cluster cluster = Cluster.open(node, name);
      handle = new Handle(cluster, SqlDatabase.of(cluster));
      handles.put(name, handle);
    }
    return handle;
  }
}
