package io.rondo.vdb.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.agreement.NoSuchGroupException;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Decisions;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Proposal;
import io.rondo.vdb.range.Shape;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One node's way to a database's groups. The catalog group keeps the {@link Catalog}, its epoch,
 * counters, the decisions of transactions, and marks for groups that no table uses.
 */
public final class Cluster {
  /** The type of the catalogs' groups. */
  public static final String CATALOG = "vdb/catalog/1";

  /** The type of the ranges' groups. */
  public static final String RANGE = "vdb/range/1";

  static final byte[] CATALOG_KEY = key('c');
  static final byte[] EPOCH_KEY = key('e');

  static final String PREFIX = "vdb/";
  private static final int DECISION_ATTEMPTS = 3;

  final Node node;
  final Site home;
  private final String name;
  private final Cache<GroupId, AgreementGroup> groups =
      CacheBuilder.newBuilder().maximumSize(16_384).build();
  private final Counters counters = new Counters(this);
  private final Measures measures = new Measures(this);
  private final Locks locks = new Locks(this);
  private final AtomicReference<Catalog> catalog =
      new AtomicReference<>(new Catalog(0, 1, List.of(), List.of()));

  @SuppressWarnings("ThreadLocalUsage") // Other handles' commits must not be noted.
  final ThreadLocal<@Nullable Evidence> witness = new ThreadLocal<>();

  private Cluster(Node node, AgreementGroup group) {
    this.node = node;
    name = group.id().name().substring(PREFIX.length());
    home = new Site(this, group, Shape.BLANK.version());
  }

  /** Opens the database whose catalog is in {@code group}. */
  public static Cluster of(Node node, AgreementGroup group) {
    Cluster cluster = new Cluster(node, group);
    cluster.refresh();
    return cluster;
  }

  /** Opens a database. */
  public static Cluster open(Node node, String name) {
    return of(node, catalogOf(node, name));
  }

  static AgreementGroup catalogOf(Node node, String name) {
    return find(node, name).orElseThrow(() -> absent(name));
  }

  static Optional<AgreementGroup> find(Node node, String name) {
    Admission.require(node, node.id());
    return join(node.agreements().find(PREFIX + name));
  }

  /** Opens a database, which is created if there is none. */
  public static Cluster create(Node node, String name, int leastRanges) {
    Optional<AgreementGroup> found = find(node, name);
    if (found.isEmpty()) {
      Members.survey(node);
    }
    Cluster cluster =
        new Cluster(
            node,
            found.orElseGet(
                () -> join(node.agreements().create(GroupSpec.of(PREFIX + name, CATALOG)))));
    byte[] empty = new Catalog(0, leastRanges, List.of(), List.of()).toBytes();
    byte[] stored =
        cluster.home.send(Op.SETTLE, out -> out.bytes(CATALOG_KEY).bytes(empty)).answer().bytes();
    cluster.catalog.set(Catalog.read(stored));
    return cluster;
  }

  /** Returns the database's name. */
  public String name() {
    return name;
  }

  /** Returns the latest catalog that this node has seen. */
  public Catalog catalog() {
    return requireNonNull(catalog.get());
  }

  /** Returns the counters. */
  public Counters counters() {
    return counters;
  }

  /** Returns what is known of the tables' sizes. */
  public Measures measures() {
    return measures;
  }

  Locks locks() {
    return locks;
  }

  /** Returns the catalog as it is now. */
  @CanIgnoreReturnValue
  public Catalog refresh() {
    byte[] epoch = read(EPOCH_KEY);
    if (epoch == null || Longs.fromByteArray(epoch) > catalog().epoch()) {
      byte[] stored = read(CATALOG_KEY);
      if (stored != null) {
        learn(Catalog.read(stored));
      }
    }
    return catalog();
  }

  void learn(Catalog news) {
    catalog.updateAndGet(known -> news.epoch() >= known.epoch() ? news : known);
  }

  byte @Nullable [] read(byte[] key) {
    Unpacker in = home.send(Op.GET, out -> out.number(1).bytes(key)).answer();
    long unusedVersion = in.number();
    long unusedCount = in.number();
    return in.optional();
  }

  /** Deletes every range, and then the catalog. */
  public void drop() {
    List<String> names = new ArrayList<>(new Groups(this).marks().keySet());
    names.addAll(refresh().groups());
    names.forEach(each -> new Groups(this).find(each).ifPresent(site -> join(site.group.delete())));
    await(home.group.delete());
  }

  Site site(Layout table, Range range) {
    return site(range.group(), table.shape().version());
  }

  Site site(GroupId id, long shapeVersion) {
    AgreementGroup group = groups.getIfPresent(id);
    if (group == null) {
      group = node.agreements().open(id);
      groups.put(id, group);
    }
    return new Site(this, group, shapeVersion);
  }

  /** Aborts a transaction whose coordinator is taken for dead, and says if it had committed. */
  boolean abortUnlessCommitted(long id) {
    try {
      return decide(id, false) == Decisions.Outcome.COMMITTED;
    } catch (SqlException e) {
      // The doubt is of another's transaction; the caller's own has done nothing.
      throw new SqlException(SqlException.UNAVAILABLE, e.getMessage() + "", -1, e);
    }
  }

  /** Proposes that the caller's own transaction commits. If that is forgotten, it did not. */
  Decisions.Outcome commit(long id) {
    SqlException doubt = null;
    for (int attempt = 0; attempt < DECISION_ATTEMPTS; attempt++) {
      try {
        Decisions.Outcome outcome = decide(id, true);
        if (outcome != Decisions.Outcome.FORGOTTEN || doubt == null) {
          return outcome;
        }
        break; // An earlier attempt may have committed it, and all trace of that is gone.
      } catch (SqlException e) {
        doubt = e;
      }
    }
    throw new SqlException(
        SqlException.OUTCOME_UNKNOWN,
        "the commit got no answer: " + requireNonNull(doubt).getMessage(),
        -1,
        doubt);
  }

  private Decisions.Outcome decide(long id, boolean commit) {
    return Decisions.Outcome.read(
        home.send(Op.DECIDE, out -> out.number(id).flag(commit)).answer());
  }

  /** Writes to a range without checking anything. */
  static Site.Call put(Site site, List<Write> writes) {
    return site.send(Op.WRITE, new Proposal(0, 0, 0, List.of(), writes)::write);
  }

  static byte[] key(char kind) {
    return new byte[] {0, 0, (byte) kind};
  }

  /** Waits for a group's reply. A range that is gone means that the catalog has changed. */
  @CanIgnoreReturnValue
  <T> T await(CompletableFuture<T> reply) {
    try {
      return join(reply);
    } catch (SqlException e) {
      if (!(e.getCause() instanceof NoSuchGroupException)) {
        throw e;
      }
      try {
        join(home.group.query(home.request(Op.PENDING).done()));
      } catch (SqlException again) {
        throw again.getCause() instanceof NoSuchGroupException ? absent(name) : again;
      }
      throw stale();
    }
  }

  @CanIgnoreReturnValue
  static <T> T join(CompletableFuture<T> reply) {
    try {
      return reply.join();
    } catch (CompletionException e) {
      throw failure(e);
    }
  }

  static SqlException failure(CompletionException e) {
    Throwable cause = Futures.cause(e);
    boolean barred =
        cause instanceof RefusedException refusal
            && refusal.reason() == RefusedException.Reason.NOT_ADMITTED;
    return new SqlException(
        barred ? SqlException.NOT_ADMITTED : SqlException.UNAVAILABLE,
        cause.getMessage() + "",
        -1,
        cause);
  }

  SqlException stale() {
    refresh();
    return conflict("a table was altered, split or merged meanwhile");
  }

  /** Returns the failure after which a transaction is run again. */
  public static SqlException conflict(String why) {
    return new SqlException(SqlException.CONFLICT, "could not serialize access: " + why);
  }

  private static SqlException absent(String name) {
    return new SqlException(SqlException.NO_DATABASE, "there is no database \"" + name + "\"");
  }
}
