package io.rondo.core.agreement.raft;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import io.rondo.core.agreement.Linearizability;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** A {@link Raft} with a disk that crashes, a failure detector, and a register to replicate. */
final class Server implements Raft.Port {
  /** The register, and a hash of every entry that led to it. */
  private record Image(Point point, long value, long digest) {}

  private record Proposal(LogEntry entry, LongConsumer found) {}

  final long id;
  Raft raft;
  boolean up;
  boolean wiped;
  long pausedUntil;
  long applied;
  long value;
  int installs;
  int snapshotMillis = 200;

  private final World world;
  private final Map<Long, Proposal> proposals = new HashMap<>();
  private final Multimap<Long, LongConsumer> reads = ArrayListMultimap.create();
  private final Map<Long, Integer> watchedRuns = new HashMap<>();
  private final Deque<Runnable> unsynced = new ArrayDeque<>();
  private final Deque<Runnable> syncs = new ArrayDeque<>();
  private final List<LogEntry> diskLog = new ArrayList<>();
  private Image diskImage;
  private long diskTerm;
  private long diskVote;
  private long diskFreeAt;
  private Invariants.Seen seen;
  private Image image;
  private Image offered;
  private long digest;
  private int run;
  private boolean flushDue;

  Server(World world, long id, Point start) {
    this.world = world;
    this.id = id;
    diskImage = new Image(start, 0, 0);
  }

  void start() {
    up = true;
    seen = new Invariants.Seen();
    restore(diskImage);
    Raft.Stored stored = new Raft.Stored(diskTerm, diskVote, image.point(), List.copyOf(diskLog));
    raft = new Raft(id, stored, this, world.random, world.rules);
    later(world.random.nextInt(100), this::tick);
  }

  /** Keeps a prefix of what was not synced. */
  void crash() {
    for (int kept = world.random.nextInt(unsynced.size() + 1); kept > 0; kept--) {
      unsynced.remove().run();
    }
    up = false;
    run++;
    flushDue = false;
    unsynced.clear();
    syncs.clear();
    proposals.clear();
    reads.clear();
    watchedRuns.clear();
  }

  /** Takes a step in this process: later if it is paused, never if it is down. */
  void run(Runnable step) {
    if (up && world.now < pausedUntil) {
      later(pausedUntil - world.now, step);
    } else if (up) {
      step.run();
      world.invariants.afterStep(id, raft, seen);
      if (!flushDue) {
        flushDue = true;
        int thisRun = run;
        world.after(world.random.nextInt(2), () -> flush(thisRun));
      }
    }
  }

  private void later(long millis, Runnable step) {
    int thisRun = run;
    world.after(
        millis,
        () -> {
          if (run == thisRun) {
            run(step);
          }
        });
  }

  private void tick() {
    later(100, this::tick);
    watchedRuns
        .entrySet()
        .removeIf(watch -> isBroken(world.server(watch.getKey()), watch.getValue()));
    raft.tick();
  }

  private boolean isBroken(Server other, int itsRun) {
    boolean ended = other.run != itsRun;
    boolean silent = world.isCut(this, other) || world.isCut(other, this);
    boolean noticed = (ended || silent) && world.random.nextInt(ended ? 2 : 20) == 0;
    if (noticed) {
      raft.onUnreachable(other.id);
    }
    return noticed;
  }

  private void flush(int ofRun) {
    if (ofRun != run) {
      return;
    }
    flushDue = false;
    raft.flush();
    world.invariants.afterStep(id, raft, seen);
    while (applied < raft.log().applicable()) {
      apply(raft.log().get(++applied));
    }
    for (long index : reads.isEmpty() ? List.<Long>of() : List.copyOf(reads.keySet())) {
      if (index <= applied) {
        reads.removeAll(index).forEach(found -> found.accept(value));
      }
    }
    if (applied - image.point().index() >= world.snapshotEvery) {
      Image taken = new Image(raft.log().pointAt(applied), value, digest);
      later(world.random.nextInt(snapshotMillis / 2, snapshotMillis), () -> keep(taken));
    }
  }

  private void apply(LogEntry entry) {
    long found = value;
    if (entry.command().length > 0) {
      ByteBuffer swap = ByteBuffer.wrap(entry.command());
      value = swap.getLong() == found ? swap.getLong() : found;
    }
    digest = digest * 31 + entry.term() + 7 * value;
    world.invariants.onApplied(applied, digest);
    Proposal proposal = proposals.remove(applied);
    if (proposal != null && proposal.entry().equals(entry)) {
      proposal.found().accept(found);
    }
  }

  private void keep(Image taken) {
    long covered = taken.point().index() - image.point().index();
    if (covered > 0) {
      image = taken;
      raft.trim(taken.point().index());
      write(
          () -> {
            diskImage = taken;
            diskLog.subList(0, (int) covered).clear();
          },
          () -> {});
    }
  }

  private void restore(Image from) {
    image = from;
    applied = from.point().index();
    value = from.value();
    digest = from.digest();
    world.invariants.onApplied(applied, digest);
  }

  void swap(long expected, long update, LongConsumer found) {
    run(
        () -> {
          if (raft.canPropose()) {
            Linearizability.Call call = world.history.swap(expected, update);
            byte[] command = ByteBuffer.allocate(16).putLong(expected).putLong(update).array();
            long index = raft.propose(command);
            proposals.put(index, new Proposal(raft.log().get(index), answering(call, found)));
          }
        });
  }

  void read(LongConsumer found) {
    run(
        () -> {
          if (raft.canRead()) {
            LongConsumer answer = answering(world.history.read(), found);
            raft.read(index -> reads.put(index, answer));
          }
        });
  }

  private LongConsumer answering(Linearizability.Call call, LongConsumer found) {
    return found.andThen(result -> world.history.answer(call, result));
  }

  private void write(Runnable change, Runnable onDurable) {
    unsynced.add(change);
    diskFreeAt = Math.max(diskFreeAt, world.now + world.random.nextInt(world.maxSync + 1));
    syncs.add(onDurable);
    later(
        diskFreeAt - world.now,
        () -> {
          unsynced.remove().run();
          syncs.remove().run();
        });
  }

  @Override
  public String toString() {
    Log log = raft.log();
    return "%n%d%s: term %d, leader %d%s, log %d..%d of term %d, commit %d, voters %s"
        .formatted(
            id,
            wiped ? " (wiped)" : up ? "" : " (down)",
            raft.term(),
            raft.leader(),
            raft.isQuiet() ? ", quiet" : "",
            log.base(),
            log.last(),
            log.lastTerm(),
            log.commit(),
            log.roster().voters().stream().map(Seat::id).toList());
  }

  @Override
  public long clock() {
    return world.now;
  }

  @Override
  public void send(long to, Message message) {
    Server other = world.server(to);
    int thisRun = run;
    world.carry(this, other, () -> other.receive(id, thisRun, message));
  }

  private void receive(long from, int itsRun, Message message) {
    watchedRuns.putIfAbsent(from, itsRun);
    raft.step(from, message);
  }

  @Override
  public void save(Raft.Change change, Runnable onDurable) {
    for (int i = 0; i < change.entries().size(); i++) {
      world.invariants.onWrite(raft.log(), change.first() + i);
    }
    write(
        () -> {
          diskTerm = change.term();
          diskVote = change.vote();
          int kept = (int) (change.first() - diskImage.point().index() - 1);
          diskLog.subList(kept, diskLog.size()).clear();
          diskLog.addAll(change.entries());
        },
        onDurable);
  }

  @Override
  public void sendSnapshot(long to) {
    Server other = world.server(to);
    Image sent = image;
    Message install = new Message.Install(raft.term(), sent.point());
    int thisRun = run;
    world.carry(
        this,
        other,
        () -> {
          other.offered = sent;
          other.receive(id, thisRun, install);
        });
    later(world.random.nextInt(50, 500), () -> raft.onSnapshotEnded(to));
  }

  @Override
  public void install(Point point) {
    Image installed = offered;
    installs++;
    restore(installed);
    write(
        () -> {
          diskImage = installed;
          diskLog.clear();
        },
        () -> {});
  }
}
