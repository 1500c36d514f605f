package io.rondo.vdb.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.transport.Peer;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Check;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Shape;
import io.rondo.vdb.range.Span;
import io.rondo.vdb.range.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes and deletes the groups of ranges, and changes the catalog. A group has a mark in the
 * catalog whenever no table uses it, so that one which a crash leaves behind can be found and
 * deleted.
 */
public final class Groups {
  private static final Logger log = LoggerFactory.getLogger(Groups.class);
  private static final byte[] MARKS = Cluster.key('g');
  private static final int STEPS_TO_A_RENEWAL = 32;

  /** Why no table uses a group. The order is the format. */
  enum Mark {
    /** Its maker may yet publish it, and until then raises the number that follows this mark. */
    UNUSED,
    DOOMED,
    /** A table has used it, so callers with an old catalog may still come. */
    RETIRED;

    private static final List<Mark> ALL = List.of(values());

    static Mark read(byte[] stored) {
      return ALL.get(stored[0]);
    }

    byte[] toBytes(long renewals) {
      return Bytes.concat(
          new byte[] {(byte) ALL.indexOf(this)}, new Packer().number(renewals).done());
    }
  }

  private final Cluster cluster;
  private final List<String> made = new ArrayList<>();
  private long steps;

  /** Starts with no group made. */
  public Groups(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Makes equal, empty ranges that together hold these hashes, and expect so many bytes. */
  public List<Range> create(Shape shape, long from, long to, int count, long bytes) {
    step();
    Members members = Members.survey(cluster.node);
    Map<String, List<Peer>> voters = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      long id = cluster.counters().newId();
      voters.put(
          Cluster.PREFIX + "range/%016x/%d".formatted(cluster.home.group.id().number(), id),
          members.place(bytes / count, id));
    }
    Cluster.put(cluster.home, marks(voters.keySet(), ownMark())).answer();
    made.addAll(voters.keySet());
    List<CompletableFuture<AgreementGroup>> founding = new ArrayList<>();
    voters.forEach(
        (name, on) ->
            founding.add(
                cluster.node.agreements().create(GroupSpec.of(name, Cluster.RANGE).on(on))));
    List<Range> ranges = new ArrayList<>();
    List<Site.Call> shaping = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      GroupId id = Cluster.join(founding.get(i)).id();
      ranges.add(
          new Range(id, from + (to - from) * i / count, from + (to - from) * (i + 1) / count));
      shaping.add(Cluster.put(cluster.site(id, Shape.BLANK.version()), List.of(shape.asWrite())));
    }
    shaping.forEach(Site.Call::answer);
    return ranges;
  }

  /** Writes rows to ranges that no table uses yet. */
  public void fill(Layout table, List<Write> writes) {
    for (List<Write> chunk : Share.cut(writes, Write::weight)) {
      step();
      ListMultimap<Range, Write> byRange = Multimaps.index(chunk, w -> table.rangeOf(w.key()));
      List<Site.Call> calls =
          byRange.keySet().stream()
              .map(range -> Cluster.put(cluster.site(table, range), byRange.get(range)))
              .toList();
      calls.forEach(Site.Call::answer);
    }
  }

  private byte[] ownMark() {
    return Mark.UNUSED.toBytes(steps / STEPS_TO_A_RENEWAL);
  }

  /** Shows the {@link Janitor} now and then that the maker is still at work. */
  private void step() {
    byte[] before = ownMark();
    if (++steps % STEPS_TO_A_RENEWAL == 0) {
      try (Transaction renewal = new Transaction(cluster)) {
        changeMarks(renewal.catalogShare(), before, ownMark());
        renewal.commit();
      }
    }
  }

  private void changeMarks(Share catalog, byte[] from, byte @Nullable [] to) {
    made.forEach(name -> catalog.checks.add(expect(markOf(name), from)));
    catalog.writes.addAll(marks(made, to));
  }

  /**
   * Commits {@code transaction} together with a new catalog. Ranges that only the old one has are
   * retired in the same instant, and then deleted.
   */
  public void publish(Transaction transaction, Catalog old, Catalog next) {
    Set<Range> kept = new HashSet<>();
    next.tables().forEach(table -> kept.addAll(table.ranges()));
    List<GroupId> retired = new ArrayList<>();
    for (Layout table : old.tables()) {
      for (Range range : table.ranges()) {
        if (!kept.contains(range)) {
          transaction.reshape(table, range, Shape.RETIRED);
          retired.add(range.group());
        }
      }
    }
    Share catalog = transaction.catalogShare();
    changeMarks(catalog, ownMark(), null);
    catalog.writes.addAll(marks(Lists.transform(retired, GroupId::name), Mark.RETIRED.toBytes(0)));
    for (long counter : Sets.difference(old.counters(), next.counters())) {
      catalog.writes.add(new Write(Counters.keyOf(counter), null));
    }
    replace(transaction, old, next);
    made.clear();
    transaction.close();
    retired.forEach(group -> discard(group.name(), true));
  }

  /** Commits {@code transaction} together with a new catalog, if the old one still stands. */
  void replace(Transaction transaction, Catalog old, Catalog next) {
    Share catalog = transaction.catalogShare();
    byte[] epoch = old.epoch() == 0 ? null : Longs.toByteArray(old.epoch());
    catalog.checks.add(expect(Cluster.EPOCH_KEY, epoch));
    catalog.writes.add(new Write(Cluster.EPOCH_KEY, Longs.toByteArray(next.epoch())));
    catalog.writes.add(new Write(Cluster.CATALOG_KEY, next.toBytes()));
    try {
      transaction.commit();
    } catch (SqlException e) {
      if (e.isRetryable()) {
        cluster.refresh();
      }
      throw e;
    }
    cluster.learn(next);
  }

  /** Deletes the groups that were made, unless they turn out to have been published. */
  public void abandon() {
    made.forEach(name -> discard(name, false));
    made.clear();
  }

  /**
   * Deletes a marked group. Dooming it first keeps a slow maker from publishing it after all.
   *
   * @param founded whether its founding is over; if not it may yet appear, and must keep its mark
   */
  void discard(String name, boolean founded) {
    try (Transaction doom = new Transaction(cluster)) {
      Share catalog = doom.catalogShare();
      Iterator<Entry> stored = new Scan(catalog, Span.of(markOf(name)), null, 0);
      if (!stored.hasNext()) {
        return;
      }
      Mark mark = Mark.read(stored.next().row());
      if (mark == Mark.UNUSED) {
        catalog.writes.addAll(marks(List.of(name), Mark.DOOMED.toBytes(0)));
        doom.commit();
      }
      Optional<Site> site = find(name);
      if (site.isPresent()) {
        if (mark == Mark.RETIRED) {
          // Voters that miss the deletion must know of the retirement, or they would serve on.
          Janitor.settle(site.get());
        }
        Cluster.join(site.get().group.delete());
      }
      if (site.isPresent() || founded) {
        Cluster.put(cluster.home, marks(List.of(name), null)).answer();
      }
    } catch (SqlException e) {
      log.debug("The unused group {} stays for now", name, e);
    }
  }

  Optional<Site> find(String name) {
    return Cluster.join(cluster.node.agreements().find(name))
        .map(group -> new Site(cluster, group, Shape.BLANK.version()));
  }

  Map<String, Mark> marks() {
    return Maps.transformValues(storedMarks(), Mark::read);
  }

  Map<String, byte[]> storedMarks() {
    Map<String, byte[]> marks = new LinkedHashMap<>();
    new Scan(new Share(cluster.home), Span.startingWith(MARKS), null, 0)
        .forEachRemaining(
            entry ->
                marks.put(
                    new String(entry.key(), MARKS.length, entry.key().length - MARKS.length, UTF_8),
                    entry.row()));
    return marks;
  }

  private static Check expect(byte[] key, byte @Nullable [] value) {
    return new Check(Span.of(key), Check.ASSUMED, value == null ? 0 : Check.digest(0, key, value));
  }

  private static byte[] markOf(String name) {
    return Bytes.concat(MARKS, name.getBytes(UTF_8));
  }

  private static List<Write> marks(Collection<String> names, byte @Nullable [] value) {
    return names.stream().map(name -> new Write(markOf(name), value)).toList();
  }
}
