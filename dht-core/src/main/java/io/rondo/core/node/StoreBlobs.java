package io.rondo.core.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.io.FileBackedOutputStream;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.BlobId;
import io.rondo.core.Blobs;
import io.rondo.core.async.Futures;
import io.rondo.core.error.QuotaExceededException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.store.BlobPart;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Offload;
import io.rondo.core.store.Referee;
import io.rondo.core.store.Rule;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Blobs, as walks of a {@link HashTree}. The walks run on the loop, and all reading, writing and
 * hashing off it.
 *
 * <p>A put walks its content twice, first for the id that every part's key starts with. Both it and
 * a removal go from the leaves up, so that the root appears last and goes last, and either can be
 * repeated after a failure.
 */
final class StoreBlobs implements Blobs {
  /** How many leaves are under way at once. */
  private static final int WINDOW = 16;

  private static final int MAX_UNSPOOLED_BYTES = 4 << 20;
  private static final CompletableFuture<Boolean> NOTHING_TO_DO = completedFuture(true);

  private final BlobParts parts;
  private final Records records;
  private final Offload offload;
  private final Referee referee;

  StoreBlobs(BlobParts parts, Records records) {
    this.parts = parts;
    this.records = records;
    referee = records.referee(parts.rule());
    offload = referee.offload();
  }

  @Override
  public CompletableFuture<BlobId> put(byte[] content) {
    ByteSource source = ByteSource.wrap(content);
    return records.run(() -> upload(source, stored -> {}));
  }

  @Override
  public CompletableFuture<BlobId> put(Path file, LongConsumer progress) {
    ByteSource source = MoreFiles.asByteSource(file);
    // A pipe can be read only once, and the kernel's files do not know their size.
    return Files.isRegularFile(file) && file.toFile().length() > MAX_UNSPOOLED_BYTES
        ? records.run(() -> upload(source, progress))
        : spool(source::copyTo, progress);
  }

  @Override
  public CompletableFuture<BlobId> put(InputStream content) {
    return spool(content::transferTo, stored -> {});
  }

  private interface Content {
    long copyTo(OutputStream out) throws IOException;
  }

  private CompletableFuture<BlobId> spool(Content content, LongConsumer progress) {
    FileBackedOutputStream spool = new FileBackedOutputStream(MAX_UNSPOOLED_BYTES);
    return records
        .run(
            () ->
                offLoop(() -> content.copyTo(spool))
                    .thenCompose(copied -> upload(spool.asByteSource(), progress)))
        .whenComplete(
            (id, failure) ->
                unchecked(
                    () -> {
                      spool.reset();
                      return true;
                    }));
  }

  private CompletableFuture<BlobId> upload(ByteSource source, LongConsumer progress) {
    return offLoop(source::size)
        .thenApply(HashTree::new)
        .thenCompose(
            tree ->
                new Upload(source, null, stored -> {})
                    .send(tree, 0)
                    .thenCompose(id -> new Upload(source, id, progress).sendRoot(tree, id)));
  }

  /** One walk over the content. Until the blob's id is known, it only hashes. */
  private final class Upload {
    private final ByteSource source;
    private final @Nullable HashCode blob;
    private final LongConsumer progress;
    private final Map<HashCode, CompletableFuture<Boolean>> sent = new LinkedHashMap<>();
    private boolean failed;

    Upload(ByteSource source, @Nullable HashCode blob, LongConsumer progress) {
      this.source = source;
      this.blob = blob;
      this.progress = progress;
    }

    CompletableFuture<BlobId> sendRoot(HashTree tree, HashCode id) {
      return send(tree, 0)
          .thenApply(
              root -> {
                if (!root.equals(id)) {
                  throw new UncheckedIOException(
                      new IOException("the content changed while it was being stored"));
                }
                return new BlobId(id.toString());
              })
          .exceptionallyCompose(
              failure ->
                  takeBack(id, failure)
                      .handle((done, another) -> true)
                      .thenCompose(done -> failedFuture(failure)));
    }

    /**
     * Erases what a put that cannot succeed has stored, unless the blob is there from an earlier
     * one. After other failures the parts stay: the root may yet arrive, and the ring is in no
     * state to erase them.
     */
    private CompletableFuture<?> takeBack(HashCode id, Throwable failure) {
      failed = true;
      Throwable cause = Futures.cause(failure);
      if (!(cause instanceof QuotaExceededException || cause instanceof UncheckedIOException)) {
        return NOTHING_TO_DO;
      }
      List<HashCode> hashes = List.copyOf(sent.keySet());
      return Attempts.gather(sent.values(), write -> write)
          .thenCompose(settled -> root(id))
          .thenCompose(
              root ->
                  root.isPresent() || records.operations().mayBeDegraded(keyOf(id, id))
                      ? NOTHING_TO_DO
                      : inOrder(
                              hashes.size(),
                              WINDOW,
                              part -> erase(id, hashes.get(part)),
                              (part, done) -> NOTHING_TO_DO)
                          .thenApply(done -> true));
    }

    CompletableFuture<HashCode> send(HashTree tree, long offset) {
      ByteBuffer index = tree.newIndex();
      return inOrder(
              tree.children(),
              tree.hasLeaves() ? WINDOW : 1,
              child -> {
                long start = offset + tree.offsetOf(child);
                return tree.hasLeaves()
                    ? sendPart(() -> read(start, (int) tree.sizeOf(child)))
                    : send(new HashTree(tree.sizeOf(child)), start);
              },
              (child, hash) -> {
                index.put(hash.asBytes());
                long stored = offset + tree.offsetOf(child) + tree.sizeOf(child);
                return blob == null
                    ? NOTHING_TO_DO
                    : offLoop(
                        () -> {
                          progress.accept(stored);
                          return true;
                        });
              })
          .thenCompose(done -> sendPart(index::array));
    }

    private byte[] read(long offset, int length) throws IOException {
      try (InputStream in = source.slice(offset, length).openStream()) {
        byte[] bytes = new byte[length];
        ByteStreams.readFully(in, bytes);
        return bytes;
      }
    }

    private CompletableFuture<HashCode> sendPart(Io<byte[]> content) {
      record Part(HashCode hash, @Nullable Entry entry) {}
      return offLoop(
              () -> {
                byte[] bytes = content.run();
                HashCode hash = Hashing.sha256().hashBytes(bytes);
                return new Part(hash, blob == null ? null : Entry.of(keyOf(blob, hash), bytes));
              })
          .thenCompose(
              part -> {
                HashCode hash = part.hash();
                Entry entry = part.entry();
                return (entry == null || failed
                        ? NOTHING_TO_DO
                        : sent.computeIfAbsent(hash, first -> write(entry)))
                    .thenApply(done -> hash);
              });
    }
  }

  @Override
  public CompletableFuture<Boolean> get(BlobId id, OutputStream out) {
    HashCode blob = HashCode.fromString(id.hex());
    requireNonNull(out, "out");
    return records.run(
        () ->
            root(blob)
                .thenCompose(
                    root ->
                        root.isEmpty()
                            ? completedFuture(false)
                            : download(blob, root.get(), out).thenApply(done -> true)));
  }

  private CompletableFuture<?> download(HashCode blob, Entry index, OutputStream out) {
    HashTree tree = HashTree.of(index);
    return inOrder(
        tree.children(),
        WINDOW,
        child -> part(blob, HashTree.hashOf(index, child)),
        (child, found) -> {
          Entry part =
              found.orElseThrow(
                  () ->
                      new UnavailableException(
                          "a part of blob %s is missing: it is being removed, or must be put again"
                              .formatted(blob)));
          int length = part.bytes().length - part.valueOffset();
          Rule.require(
              tree.sizeOf(child) == (tree.hasLeaves() ? length : HashTree.of(part).size()),
              "the blob's parts do not add up to its size");
          return tree.hasLeaves()
              ? offLoop(
                  () -> {
                    out.write(part.bytes(), part.valueOffset(), length);
                    return true;
                  })
              : download(blob, part, out);
        });
  }

  @Override
  public CompletableFuture<Optional<Long>> size(BlobId id) {
    HashCode blob = HashCode.fromString(id.hex());
    return records.run(
        () -> root(blob).thenApply(root -> root.map(HashTree::of).map(HashTree::size)));
  }

  @Override
  public CompletableFuture<Void> remove(BlobId id) {
    HashCode blob = HashCode.fromString(id.hex());
    return records.run(() -> removeTree(blob, blob, root(blob)).thenAccept(done -> {}));
  }

  private CompletableFuture<?> removeTree(
      HashCode blob, HashCode hash, CompletableFuture<Optional<Entry>> index) {
    // An index that is not found may be across a partition, so it is erased all the same.
    return index
        .thenCompose(
            found ->
                found.isEmpty()
                    ? NOTHING_TO_DO
                    : removeChildren(blob, found.get()).thenApply(done -> true))
        .thenCompose(done -> erase(blob, hash));
  }

  private CompletableFuture<?> removeChildren(HashCode blob, Entry index) {
    HashTree tree = HashTree.of(index);
    return inOrder(
        tree.children(),
        tree.hasLeaves() ? WINDOW : 1,
        child -> {
          HashCode hash = HashTree.hashOf(index, child);
          return tree.hasLeaves()
              ? erase(blob, hash)
              : removeTree(blob, hash, part(blob, hash)).thenApply(done -> true);
        },
        (child, done) -> NOTHING_TO_DO);
  }

  private CompletableFuture<Boolean> erase(HashCode blob, HashCode hash) {
    return write(Entry.tombstone(keyOf(blob, hash)));
  }

  private CompletableFuture<Boolean> write(Entry entry) {
    return parts.writer().apply(entry).thenApply(stored -> true);
  }

  private CompletableFuture<Optional<Entry>> root(HashCode blob) {
    return records.operations().inquire(keyOf(blob, blob), referee).thenApply(records::ifLive);
  }

  private CompletableFuture<Optional<Entry>> part(HashCode blob, HashCode hash) {
    return records.operations().anyCopy(keyOf(blob, hash), referee);
  }

  private Key keyOf(HashCode blob, HashCode hash) {
    return BlobPart.keyOf(parts.prefix(), blob, hash);
  }

  /** Starts up to {@code window} steps ahead, and finishes them one at a time and in order. */
  private static <T> CompletableFuture<?> inOrder(
      int count,
      int window,
      IntFunction<CompletableFuture<T>> start,
      BiFunction<Integer, T, CompletableFuture<?>> finish) {
    List<CompletableFuture<?>> finished =
        new ArrayList<>(Collections.nCopies(window, NOTHING_TO_DO));
    for (int i = 0; i < count; i++) {
      int step = i;
      CompletableFuture<T> started = finished.get(step).thenCompose(room -> start.apply(step));
      finished.add(
          finished
              .get(step + window - 1)
              .thenCompose(turn -> started)
              .thenCompose(result -> finish.apply(step, result)));
    }
    return finished.get(finished.size() - 1);
  }

  private interface Io<T> {
    T run() throws IOException;
  }

  private <T> CompletableFuture<T> offLoop(Io<T> work) {
    return offload.run(() -> unchecked(work));
  }

  @CanIgnoreReturnValue
  private static <T> T unchecked(Io<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
