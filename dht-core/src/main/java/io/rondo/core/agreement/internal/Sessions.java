package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Remembers which batches were applied, so that one that is sent again applies once (section 6.3).
 * It is part of the replicated state, but for the results, which a replica may lack.
 *
 * <p>Sessions need no registration. The table is bounded, and knows the last index at which any
 * session that it has dropped was active. A batch that was first sent after that index cannot be
 * among those forgotten; an earlier one is refused.
 */
final class Sessions {
  static final int MAX_SESSIONS = 4096;
  private static final int MAX_BATCHES = 1 << 17;
  private static final long MAX_RESULT_BYTES = 32 << 20;

  private static final class Session {
    /** What had been forgotten when it began, which may include an earlier life of its own. */
    final long horizon;

    /** The results of each batch, which are empty if they are gone. */
    final NavigableMap<Long, List<Result>> applied = new TreeMap<>();

    long settled;
    long lastIndex;

    Session(long horizon) {
      this.horizon = horizon;
    }
  }

  /** The least recently active come first. */
  private final Map<Long, Session> sessions = new LinkedHashMap<>();

  private long horizon;
  private int batches;
  private long resultBytes;

  /** Runs {@code apply} unless the batch has been applied, or may have been. */
  Answer once(Bundle batch, long index, Supplier<List<Result>> apply) {
    Session session = sessions.get(batch.session());
    if (batch.since() < (session == null ? horizon : session.horizon)) {
      return Answer.of(Answer.Verdict.EXPIRED, index);
    }
    session = session == null ? new Session(horizon) : session;
    session.lastIndex = index;
    sessions.remove(batch.session());
    sessions.put(batch.session(), session);
    session.settled = Math.max(session.settled, batch.settled());
    while (!session.applied.isEmpty() && session.applied.firstKey() < session.settled) {
      forget(requireNonNull(session.applied.pollFirstEntry()).getValue());
    }
    List<Result> results =
        batch.number() < session.settled ? List.of() : session.applied.get(batch.number());
    if (results == null) {
      results = apply.get();
      remember(session, batch.number(), results);
      makeRoom();
    }
    return results.isEmpty()
        ? Answer.of(Answer.Verdict.FORGOTTEN, index)
        : Answer.done(index, results);
  }

  private void remember(Session session, long number, List<Result> results) {
    session.applied.put(number, results);
    batches++;
    resultBytes += weightOf(results);
  }

  private void forget(List<Result> results) {
    batches--;
    resultBytes -= weightOf(results);
  }

  private static long weightOf(List<Result> results) {
    long weight = 0;
    for (Result result : results) {
      weight += result.weight();
    }
    return weight;
  }

  /** Results have no say in which sessions go, as replicas may differ in them. */
  private void makeRoom() {
    Iterator<Session> oldest = sessions.values().iterator();
    while (sessions.size() > MAX_SESSIONS || batches > MAX_BATCHES) {
      Session dropped = oldest.next();
      horizon = Math.max(horizon, dropped.lastIndex);
      dropped.applied.values().forEach(this::forget);
      oldest.remove();
    }
    while (resultBytes > MAX_RESULT_BYTES && oldest.hasNext()) {
      Session shed = oldest.next();
      if (oldest.hasNext()) { // The latest may be fetching its results a message at a time.
        shed.applied.values().forEach(results -> resultBytes -= weightOf(results));
        shed.applied.replaceAll((number, results) -> List.of());
      }
    }
  }

  byte[] toBytes() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeLong(horizon);
    out.writeInt(sessions.size());
    sessions.forEach(
        (id, session) -> {
          LongStream.of(id, session.horizon, session.settled, session.lastIndex)
              .forEach(out::writeLong);
          out.writeInt(session.applied.size());
          session.applied.forEach((number, results) -> write(number, results, out));
        });
    return out.toByteArray();
  }

  private static void write(long number, List<Result> results, ByteArrayDataOutput out) {
    out.writeLong(number);
    out.writeInt(results.size());
    for (Result result : results) {
      out.writeBoolean(result.refused());
      out.writeInt(result.bytes().length);
      out.write(result.bytes());
    }
  }

  static Sessions read(DataInputStream in) throws IOException {
    Sessions table = new Sessions();
    table.horizon = in.readLong();
    for (int sessions = in.readInt(); sessions > 0; sessions--) {
      long id = in.readLong();
      Session session = new Session(in.readLong());
      session.settled = in.readLong();
      session.lastIndex = in.readLong();
      table.sessions.put(id, session);
      for (int batches = in.readInt(); batches > 0; batches--) {
        long number = in.readLong();
        List<Result> results = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
          results.add(new Result(in.readBoolean(), in.readNBytes(in.readInt())));
        }
        table.remember(session, number, results);
      }
    }
    return table;
  }
}
