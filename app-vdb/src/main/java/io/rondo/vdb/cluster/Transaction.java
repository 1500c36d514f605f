package io.rondo.vdb.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.rondo.core.agreement.GroupId;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Check;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Shape;
import io.rondo.vdb.range.Span;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads from ranges, remembers what it saw, and commits. One thread uses it. */
public final class Transaction implements AutoCloseable {
  private static final int SCAN_BYTES = 8 << 20;

  private final Cluster cluster;
  private final Map<GroupId, Share> shares = new LinkedHashMap<>();
  private final Map<Long, Layout> tables = new LinkedHashMap<>();
  private final Map<GroupId, Site> held = new LinkedHashMap<>(0);
  private long holder;
  private long pin;
  private boolean frozen;
  private Locks.@Nullable Holder locks;
  private List<Site.Call> confirmations = List.of();

  /** Starts a transaction. It sends nothing. */
  public Transaction(Cluster cluster) {
    this.cluster = cluster;
  }

  private Share share(Layout table, Range range) {
    confirmations = List.of(); // They would not cover what comes next.
    Share share = shares.get(range.group());
    if (share == null) {
      checkState(!frozen, "%s was not frozen with the other tables", table.name());
      tables.put(table.id(), table);
      share = new Share(cluster.site(table, range));
      shares.put(range.group(), share);
    }
    return share;
  }

  /** Returns the ids of the tables that it has used. */
  public Set<Long> tables() {
    return tables.keySet();
  }

  /** Reads one row. */
  public byte @Nullable [] get(Layout table, byte[] key) {
    Share share = share(table, table.rangeOf(key));
    List<byte[]> keys = List.of(key);
    return receive(share, keys, ask(share, keys)).get(0).value();
  }

  /** Reads many rows, with one request to each range. */
  public List<Write> getAll(Layout table, Collection<byte[]> keys) {
    ListMultimap<Share, byte[]> wanted = LinkedListMultimap.create();
    keys.forEach(key -> wanted.put(share(table, table.rangeOf(key)), key));
    Map<Share, Site.Call> calls = Maps.toMap(wanted.keySet(), s -> ask(s, wanted.get(s)));
    List<Write> rows = new ArrayList<>();
    calls.forEach((share, call) -> rows.addAll(receive(share, wanted.get(share), call)));
    return rows;
  }

  private static Site.Call ask(Share share, List<byte[]> keys) {
    return share.ask(Op.GET, out -> out.list(keys, (key, o) -> o.bytes(key)));
  }

  /** A range leaves out the last keys if their rows would not fit in its reply. */
  private static List<Write> receive(Share share, List<byte[]> keys, Site.Call call) {
    Unpacker in = share.answer(call);
    long version = in.number();
    int count = in.integer();
    List<Write> rows = new ArrayList<>(count);
    List<Check> checks = new ArrayList<>(count);
    for (byte[] key : keys.subList(0, count)) {
      byte[] row = in.optional();
      rows.add(new Write(key, row));
      checks.add(new Check(Span.of(key), version, row == null ? 0 : Check.digest(0, key, row)));
    }
    share.read(checks);
    return rows;
  }

  /** Streams a span from all ranges, in the order of keys. They apply the condition, if any. */
  public Iterator<Entry> scan(Layout table, Span span, byte @Nullable [] condition) {
    return merge(scans(table, span, condition));
  }

  /**
   * As {@link #scan}, for a transaction that will do nothing else. If each range has just a page,
   * the commit's questions are on their way while the rows are taken.
   */
  public Iterator<Entry> scanOnly(Layout table, Span span, byte @Nullable [] condition) {
    List<Scan> scans = scans(table, span, condition);
    boolean whole = scans.size() > 1 && scans.size() == shares.size();
    for (Scan scan : scans) {
      whole &= !scan.hasNext() || scan.hasItsLastPage();
    }
    if (whole) {
      confirmations = shares.values().stream().map(Share::confirm).toList();
    }
    return merge(scans);
  }

  private List<Scan> scans(Layout table, Span span, byte @Nullable [] condition) {
    int pageBytes = SCAN_BYTES / table.ranges().size();
    return table.ranges().stream()
        .map(range -> new Scan(share(table, range), span, condition, pageBytes))
        .toList();
  }

  private static Iterator<Entry> merge(List<Scan> scans) {
    return scans.size() == 1
        ? scans.get(0)
        : Iterators.mergeSorted(scans, (a, b) -> Arrays.compareUnsigned(a.key(), b.key()));
  }

  /** Runs a query on a span of every range, and returns all their rows, or null if one cannot. */
  public @Nullable List<byte[]> evaluate(Layout table, Span span, byte[] query) {
    Consumer<Packer> fields =
        out -> {
          span.write(out);
          out.bytes(query);
        };
    List<Site.Call> calls =
        table.ranges().stream()
            .map(range -> share(table, range).site.send(Op.EVALUATE, fields))
            .toList();
    List<byte[]> rows = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      Unpacker in = calls.get(i).answer();
      Check check = new Check(span, in.number(), in.number());
      if (!in.flag()) {
        return null;
      }
      share(table, table.ranges().get(i)).read(List.of(check));
      rows.addAll(in.list(Unpacker::bytes));
    }
    return rows;
  }

  /** Goes on as if it had read that there is no such row, which saves an insert a round trip. */
  public void assumeAbsent(Layout table, byte[] key) {
    share(table, table.rangeOf(key)).assumed.add(new Check(Span.of(key), Check.ASSUMED, 0));
  }

  /** Goes on as if it had read that no range has anything in {@code span}. */
  public void assumeEmpty(Layout table, Span span) {
    Check check = new Check(span, Check.ASSUMED, 0);
    table.ranges().forEach(range -> share(table, range).assumed.add(check));
  }

  /**
   * Finds out now whether the assumptions hold. If so they count as read; else they are dropped.
   */
  public boolean confirmAssumptions() {
    List<Site.Call> calls = new ArrayList<>();
    shares.values().forEach(share -> calls.addAll(share.verify(share.assumed)));
    try {
      calls.forEach(Site.Call::answer);
      keepAssumptions();
      return true;
    } catch (SqlException e) {
      if (e.isRetryable()) {
        return false;
      }
      throw e;
    } finally {
      dropAssumptions();
    }
  }

  private void keepAssumptions() {
    for (Share share : shares.values()) {
      if (!share.assumed.isEmpty()) {
        share.read(share.assumed);
        share.assumed.clear();
      }
    }
  }

  /** Forgets the assumptions of a statement that has failed. */
  public void dropAssumptions() {
    shares.values().forEach(share -> share.assumed.clear());
  }

  /** Adds rows to what the commit writes. */
  public void write(Layout table, List<Write> writes) {
    for (Write write : writes) {
      share(table, table.rangeOf(write.key())).writes.add(write);
    }
    cluster.measures().wrote(table, writes.size());
  }

  /** Adds a range's new shape to what the commit writes. */
  public void reshape(Layout table, Range range, Shape shape) {
    share(table, range).writes.add(shape.asWrite());
  }

  void rely(Layout table, Range range, long version) {
    share(table, range).read(List.of(new Check(Span.ROWS, version, Check.NO_DIGEST)));
  }

  Share catalogShare() {
    return shares.computeIfAbsent(cluster.home.group.id(), id -> new Share(cluster.home));
  }

  /** Waits its turn for a row that it means to change, so as not to conflict at the commit. */
  public void lock(Layout table, byte[] key) {
    if (!held.isEmpty()) {
      return; // The row's holder may be waiting for this hold, in a deadlock that no manager sees.
    }
    if (locks == null) {
      locks = cluster.locks().newHolder();
    }
    locks.lock(table, key);
  }

  /** Keeps other writers from these tables, in an order that rules out deadlock. */
  public void hold(Collection<Layout> wanted, boolean exclusive, Duration lease) {
    wanted.stream()
        .sorted(comparingLong(Layout::id))
        .forEach(table -> hold(table, table.ranges(), exclusive, lease));
  }

  void hold(Layout table, List<Range> ranges, boolean exclusive, Duration lease) {
    if (holder == 0) {
      holder = cluster.counters().newId();
    }
    for (Range range : ranges) {
      Site site = cluster.site(table, range);
      held.put(range.group(), site);
      askToHold(site, exclusive, lease).answer();
    }
  }

  private Site.Call askToHold(Site site, boolean exclusive, Duration lease) {
    return site.send(Op.HOLD, out -> out.number(holder).flag(exclusive).number(lease.toMillis()));
  }

  /** Lets go of one range, if it holds any, and renews its shared holds on the rest. */
  void holdAllBut(Range range, Duration lease) {
    Site freed = held.remove(range.group());
    if (freed != null) {
      var unused = freed.finish(holder, false);
    }
    held.values().stream()
        .map(site -> askToHold(site, false, lease))
        .toList()
        .forEach(Site.Call::answer);
  }

  /** Commits, or fails with {@link SqlException}. */
  public void commit() {
    keepAssumptions();
    new Commit(cluster, shares.values(), holder).run(confirmations);
  }

  /**
   * Commits a transaction that has only read, and lets it go on reading these tables as they were
   * at that instant. Writers do not wait for it from then on.
   */
  public void freeze(Collection<Layout> wanted) {
    long id = cluster.counters().newId();
    pin = id;
    Map<Share, Site.Call> calls = new LinkedHashMap<>();
    for (Layout table : wanted) {
      for (Range range : table.ranges()) {
        Share share = share(table, range);
        calls.put(share, share.site.send(Op.PIN, out -> out.number(id)));
      }
    }
    Map<Share, Long> versions =
        Maps.toMap(calls.keySet(), share -> requireNonNull(calls.get(share)).answer().number());
    versions.forEach(
        (share, version) -> share.read(List.of(new Check(Span.ROWS, version, Check.NO_DIGEST))));
    commit();
    versions.forEach((share, version) -> share.pin = new Share.Pin(id, version));
    frozen = true;
    letGo();
  }

  /** Ends the pin of a range that it has read, and keeps the others' from being taken for idle. */
  void moveOnFrom(Range range) {
    requireNonNull(shares.remove(range.group())).site.send(Op.UNPIN, out -> out.number(pin));
    shares.values().forEach(share -> share.ask(Op.GET, noKeys -> noKeys.number(0)));
  }

  /** Fails with a conflict unless what it has read was all there at one instant. */
  public void validate() {
    dropAssumptions();
    shares.values().forEach(share -> share.writes.clear());
    commit();
  }

  /** Lets go of its pins, holds and locks, without waiting. */
  @Override
  public void close() {
    long id = pin;
    pin = 0;
    if (id != 0) {
      shares.values().forEach(share -> share.site.send(Op.UNPIN, out -> out.number(id)));
    }
    letGo();
  }

  void letGo() {
    for (Site site : held.values()) {
      var unused = site.finish(holder, false);
    }
    held.clear();
    if (locks != null) {
      locks.release();
      locks = null;
    }
  }
}
