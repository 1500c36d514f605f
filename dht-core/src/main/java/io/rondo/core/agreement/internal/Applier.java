package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.agreement.Snapshot;
import io.rondo.core.agreement.raft.Log;
import io.rondo.core.agreement.raft.Point;
import io.rondo.core.async.Futures;
import io.rondo.core.error.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Feeds a replica's committed entries to its machine, and takes and loads its snapshots. On a
 * member without a disk an image would die with the machine, so the state is copied only for
 * others.
 */
final class Applier {
  private static final long USUAL_LOG_BYTES = 4 << 20;
  private static final long FLEETING_LOG_BYTES = 1 << 20;
  private static final long LEAST_LOG_BYTES = 128 << 10;
  private static final long MOST_LOG_BYTES = 64 << 20;

  /** Long enough that a member which restarts is mostly caught up from the log. */
  private static final long LOG_LIFETIME_NANOS = Duration.ofMinutes(2).toNanos();

  private final Replica replica;
  private final Surroundings around;
  private final Archive archive;
  private final Log log;
  private final Runner runner;
  private final List<CompletableFuture<Image>> wantingWhole = new ArrayList<>();
  private CompletableFuture<?> writing = completedFuture(true);
  private boolean capturing;
  private boolean loading;
  private boolean durable;
  private boolean closed;
  private long handed;
  private long known;
  private long imageNanos;
  private int loads;
  private int pins;

  Applier(Replica replica, Runner runner) {
    this.replica = replica;
    this.runner = runner;
    around = replica.around;
    archive = replica.archive;
    log = replica.raft.log();
    imageNanos = around.loop().nanoTime();
  }

  /** Returns the index that work given to the runner from now on will see, or -1 while loading. */
  long handed() {
    return loading ? -1 : handed;
  }

  boolean isLoading() {
    return loading;
  }

  /** Has the machine start from the replica's image, once it has stopped writing any other. */
  void load() {
    Image image = archive.image();
    long lastIndex = log.last();
    loading = true;
    loads++;
    handed = image.index();
    replica.haltUnless(
        writing
            .handle((pages, failure) -> image)
            .thenCompose(next -> archive.readPages(next, 0))
            .thenAccept(
                first ->
                    runner.load(
                        image,
                        new PageReader(around, archive, image, first),
                        lastIndex,
                        this::onLoaded)));
  }

  private void onLoaded(Runner.Loaded loaded) {
    loading = false;
    durable = loaded.durable();
    known = loaded.appliedIndex();
    replica.touch();
  }

  void flush() {
    if (loading || archive.image().index() == 0) {
      return;
    }
    // What a durable machine has applied was committed, though Raft forgets that at a restart.
    long upTo = Math.max(known, log.applicable());
    if (upTo > handed) {
      long previous = handed;
      handed = upTo;
      runner.apply(
          previous, log.between(previous, upTo), answers -> replica.onApplied(previous, answers));
    }
    if (!wantingWhole.isEmpty() && !isBusy()) {
      if (archive.image().isWhole()) {
        List<CompletableFuture<Image>> waiting = List.copyOf(wantingWhole);
        wantingWhole.clear();
        waiting.forEach(each -> each.complete(archive.image()));
      } else {
        snapshot(true);
      }
    }
    // Where compacting is free, a short log spares the collector from copying its entries.
    compactAbove(isFleeting() ? FLEETING_LOG_BYTES : USUAL_LOG_BYTES);
  }

  /** Says whether the running machine may have the only copy of the state on this member. */
  boolean isFleeting() {
    return !durable && !around.isOnDisk();
  }

  /** Frees what memory is worth a snapshot. */
  void economize() {
    compactAbove(LEAST_LOG_BYTES);
  }

  /** Waiting for a log as large as the image keeps the work of writing images linear. */
  private void compactAbove(long bytes) {
    long imageBytes = durable ? 0 : (archive.image().pages() - 1L) * Image.PAGE_BYTES;
    long due = Math.max(bytes, Math.min(imageBytes, MOST_LOG_BYTES));
    if (isFree() && log.weightBetween(archive.image().index(), handed) > due) {
      snapshot(!durable && !isFleeting());
    }
  }

  /**
   * Drops a needless second copy of the machine's state, the old part of a log that grows slowly,
   * and entries that were kept for others.
   */
  void tidy() {
    Image image = archive.image();
    boolean needless = durable || (isFleeting() && image.pages() > 1);
    if (isFree() && needless && image.content() == Image.Content.STATE) {
      snapshot(false);
    } else if (around.loop().nanoTime() - imageNanos > LOG_LIFETIME_NANOS) {
      economize();
    }
    replica.raft.trim(archive.image().index());
  }

  private boolean isBusy() {
    return loading || capturing || !writing.isDone();
  }

  private boolean isFree() {
    return !isBusy() && pins == 0;
  }

  /** Returns an image that has the machine's state, and keeps it until {@link #unpin}. */
  CompletableFuture<Image> pin() {
    CompletableFuture<Image> whole = new CompletableFuture<>();
    pins++;
    wantingWhole.add(whole);
    replica.touch();
    return whole;
  }

  void unpin() {
    pins--;
    replica.touch();
  }

  private void snapshot(boolean whole) {
    Point point = log.pointAt(handed);
    int load = loads;
    capturing = true;
    runner.capture(whole, capture -> write(point, capture, () -> !closed && loads == load));
  }

  private void write(Point point, Runner.Capture capture, BooleanSupplier wanted) {
    long serial = archive.nextSerial();
    PageWriter.Sink sink =
        (number, page) ->
            wanted.getAsBoolean()
                ? archive.writePage(serial, number, page)
                : failedFuture(new UnavailableException("the snapshot is no longer wanted"));
    Snapshot closing =
        out -> {
          try (Snapshot state = capture.state()) {
            if (wanted.getAsBoolean()) {
              state.writeTo(out);
            }
          }
        };
    capturing = false;
    writing =
        PageWriter.write(around, capture.sessions(), closing, sink)
            .whenComplete(
                (pages, failure) -> {
                  if (failure == null && wanted.getAsBoolean()) {
                    adopt(new Image(point, capture.content(), serial, pages), false);
                    replica.raft.trim(point.index());
                  } else {
                    archive.dropPages(serial, Integer.MAX_VALUE);
                    if (wanted.getAsBoolean()) {
                      replica.halt(Futures.cause(requireNonNull(failure)));
                    }
                  }
                  replica.touch();
                });
  }

  /** Takes the leader's image in the place of the log and of any snapshot under way. */
  void install(Image image) {
    adopt(image, true);
    load();
  }

  private void adopt(Image image, boolean replacesLog) {
    Image old = archive.image();
    imageNanos = around.loop().nanoTime();
    archive.adopt(image, replacesLog);
    archive.dropPages(old.serial(), old.pages());
  }

  CompletableFuture<?> close(boolean destroy) {
    closed = true;
    wantingWhole.forEach(
        each -> each.completeExceptionally(new UnavailableException("the replica has stopped")));
    return runner.close(writing, destroy);
  }
}
