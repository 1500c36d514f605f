package io.rondo.vdb.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.ReplicaContext;
import io.rondo.core.agreement.StateMachine;
import io.rondo.core.error.RondoException;
import io.rondo.core.transport.Protocol;
import io.rondo.vdb.Hosting;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.RangeMachine;
import io.rondo.vdb.range.RowLogic;
import io.rondo.vdb.range.Unpacker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A member's part in all databases: replicas, locks, and balancing those that it manages. */
public final class Host implements Registration {
  /** Answered with the bytes, and the requests a round, past which a range is split. */
  static final Protocol<Boolean, long[]> LIMITS =
      new Protocol<>("vdb/limits/1", Boolean.class, long[].class);

  private static final Logger log = LoggerFactory.getLogger(Host.class);

  private final Node node;
  private final Hosting hosting;
  private final Supplier<RowLogic> logic;
  private final Map<Long, LockService> catalogs = new ConcurrentHashMap<>();
  private final List<Registration> handlers;
  private final AtomicLong used = new AtomicLong();
  private final Multiset<String> running = ConcurrentHashMultiset.create();

  // It has a thread only while this member has a catalog.
  private final ScheduledThreadPoolExecutor rounds =
      new ScheduledThreadPoolExecutor(
          1, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rondo-vdb").build());

  /** Starts hosting. {@code logic} is not asked for until there is a replica. */
  public Host(Node node, Hosting hosting, Supplier<RowLogic> logic) {
    checkState(
        Admission.of(node).members().test(node.id()),
        "the rule for databases does not let node %s host them",
        node.id());
    this.node = node;
    this.hosting = hosting;
    this.logic = logic;
    rounds.setKeepAliveTime(10, SECONDS);
    rounds.allowCoreThreadTimeOut(true);
    rounds.setRemoveOnCancelPolicy(true);
    handlers =
        List.of(
            handle(Members.CAPACITY, x -> new long[] {hosting.capacity(), used.get()}),
            handle(LIMITS, x -> new long[] {hosting.rangeBytes(), hosting.rangeRequests()}),
            handle(Members.RUNNING, x -> running.elementSet().toArray(String[]::new)),
            handle(LockService.PROTOCOL, this::lock));
    node.agreements()
        .host(Cluster.RANGE, context -> machine(context, new Tally(context.group().id())));
    node.agreements()
        .host(Cluster.CATALOG, context -> machine(context, new Steward(context.group())));
  }

  /** Returns the names of the databases whose catalogs a node runs, if it hosts any. */
  public static List<String> databasesOn(Node node) {
    return Members.namesIn(node.request(node.id(), Members.RUNNING, true)).stream()
        .map(group -> group.substring(Cluster.PREFIX.length()))
        .filter(name -> !name.contains("/"))
        .sorted()
        .toList();
  }

  private <Q, R> Registration handle(Protocol<Q, R> protocol, Function<Q, R> handler) {
    return node.handle(
        protocol,
        (from, request) -> {
          Admission.require(node, from);
          return handler.apply(request);
        });
  }

  private boolean lock(byte[] request) {
    Unpacker in = new Unpacker(request);
    LockService locks = catalogs.get(in.number());
    checkState(locks != null, "this member does not have the catalog");
    return requireNonNull(locks).handle(in.number(), in.optional());
  }

  private StateMachine machine(ReplicaContext context, RangeMachine.Observer observer) {
    return RangeMachine.of(
        context.onDisk() ? hosting.folder() : null, context.storageName(), logic.get(), observer);
  }

  @Override
  public void close() {
    rounds.shutdownNow();
    handlers.forEach(Registration::close);
    catalogs.values().forEach(LockService::close);
  }

  /** Counts a replica toward what this member uses. */
  private class Tally implements RangeMachine.Observer {
    private final String name;
    private long size;

    Tally(GroupId group) {
      name = group.name();
    }

    @Override
    public void onResize(long bytes) {
      int replicas = Long.signum(size + bytes) - Long.signum(size);
      size += bytes;
      if (replicas > 0) {
        running.add(name);
      } else if (replicas < 0) {
        running.remove(name);
      }
      used.addAndGet(bytes + replicas * Members.REPLICA_BYTES);
    }

    @Override
    public void onClose() {}
  }

  /** Serves a database while this member has a copy of its catalog. */
  private final class Steward extends Tally {
    private final AgreementGroup group;
    private final LockService locks;
    private @Nullable Future<?> task;
    private @Nullable Balancer balancer;

    Steward(AgreementGroup group) {
      super(group.id());
      this.group = group;
      locks = new LockService(node, group.id());
      catalogs.put(group.id().number(), locks);
      long millis = hosting.period().toMillis();
      if (millis > 0 && !rounds.isShutdown()) {
        task = rounds.scheduleWithFixedDelay(this::manage, millis, millis, MILLISECONDS);
      }
    }

    private void manage() {
      try {
        if (!locks.council.isManager()) {
          balancer = null;
          return;
        }
        if (balancer == null) {
          balancer = new Balancer(Cluster.of(node, group));
        }
        balancer.round();
      } catch (SqlException | RondoException e) {
        log.debug("A round of balancing {} was cut short", group.id(), e);
      } catch (RuntimeException e) {
        log.warn("A round of balancing {} failed", group.id(), e);
      }
    }

    @Override
    public void onClose() {
      if (task != null) {
        task.cancel(false);
      }
      catalogs.remove(group.id().number(), locks);
      locks.close();
    }
  }
}
