package io.rondo.vdb.cluster;

import static java.util.Comparator.comparingLong;

import io.rondo.vdb.SqlException;
import io.rondo.vdb.range.Check;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Proposal;
import io.rondo.vdb.range.Unpacker;
import io.rondo.vdb.range.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What a transaction has read in one range, and will write there. */
final class Share {
  private static final int PART_BYTES = 1 << 20;

  final Site site;
  final List<Check> checks = new ArrayList<>();
  final List<Check> assumed = new ArrayList<>();
  final List<Write> writes = new ArrayList<>();

  /** How many replies the checks came from. One alone shows one instant. */
  int replies;

  /** What the range's leader keeps for this transaction's reads, once it has been frozen. */
  @Nullable Pin pin;

  record Pin(long id, long version) {}

  Share(Site site) {
    this.site = site;
  }

  void read(List<Check> reply) {
    if (pin == null) {
      replies++;
      checks.addAll(reply);
    }
  }

  /** Sends a GET or a SCAN, which is of the pinned version if there is one. */
  Site.Call ask(Op op, Consumer<Packer> fields) {
    Pin past = pin;
    return past == null
        ? site.send(op, fields)
        : site.send(
            Op.AS_OF,
            out -> fields.accept(out.number(past.id()).number(past.version()).flag(op == Op.SCAN)));
  }

  /** Returns the reply to {@link #ask}. */
  Unpacker answer(Site.Call call) {
    try {
      return call.answer();
    } catch (SqlException e) {
      throw pin != null && e.isRetryable()
          ? Cluster.conflict(
              "a table was altered, split, or changed too much while this result was being read")
          : e;
    }
  }

  boolean isEmpty() {
    return checks.isEmpty() && assumed.isEmpty() && writes.isEmpty();
  }

  /** Asks whether the range still has the version of the first read. */
  Site.Call confirm() {
    Check oldest = Collections.min(checks, comparingLong(Check::version));
    return verify(List.of(new Check(oldest.span(), oldest.version(), Check.NO_DIGEST))).get(0);
  }

  /** Awaits the answers to {@link #verify}, and says whether none was a conflict. */
  static boolean allHold(List<Site.Call> calls) {
    try {
      calls.forEach(Site.Call::answer);
      return true;
    } catch (SqlException e) {
      if (e.isRetryable()) {
        return false;
      }
      throw e;
    }
  }

  /** Asks whether these checks hold, in as many requests as it takes. */
  List<Site.Call> verify(List<Check> some) {
    return cut(some, Share::weight).stream()
        .map(part -> site.send(Op.CHECK, out -> out.list(part, Check::write)))
        .toList();
  }

  long weight() {
    long bytes = 0;
    for (Check check : checks) {
      bytes += weight(check);
    }
    for (Write write : writes) {
      bytes += write.weight();
    }
    return bytes;
  }

  private static int weight(Check check) {
    return 24 + check.span().from().length + check.span().to().length;
  }

  /** Returns the commands' contents. Checks go first, as preparing a write changes the version. */
  List<Proposal> proposals(long id, long holder, long patienceMillis) {
    if (weight() <= 2 * PART_BYTES) {
      return List.of(new Proposal(id, holder, patienceMillis, checks, writes));
    }
    List<Proposal> parts = new ArrayList<>();
    for (List<Check> part : cut(checks, Share::weight)) {
      parts.add(new Proposal(id, holder, patienceMillis, part, List.of()));
    }
    for (List<Write> part : cut(writes, Write::weight)) {
      parts.add(new Proposal(id, holder, patienceMillis, List.of(), part));
    }
    return parts;
  }

  static <T> List<List<T>> cut(List<T> items, ToIntFunction<T> weight) {
    List<List<T>> parts = new ArrayList<>();
    for (int from = 0, to = 0; from < items.size(); from = to) {
      for (int bytes = 0; to < items.size() && bytes < PART_BYTES; to++) {
        bytes += weight.applyAsInt(items.get(to));
      }
      parts.add(items.subList(from, to));
    }
    return parts;
  }
}
