package io.rondo.core;

import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * Byte strings of any size, each named by its hash. Any thread may use it.
 *
 * <p>A blob moves in parts of 256 KiB, a few megabytes at a time, and each part has the node's
 * timeout to itself. Replicas and readers check every part against the id, so a reader gets the
 * right bytes or a failure. Trouble with a file or a stream fails the call with an {@link
 * UncheckedIOException}.
 */
public interface Blobs extends BlobSource {
  /** Stores {@code content}, which must stay as it is until the call ends. */
  CompletableFuture<BlobId> put(byte[] content);

  /** Stores a file. The blob appears once all of it is stored; after a failure, put it again. */
  default CompletableFuture<BlobId> put(Path file) {
    return put(file, stored -> {});
  }

  /** Stores a file, and tells {@code progress} from time to time how many bytes are stored. */
  CompletableFuture<BlobId> put(Path file, LongConsumer progress);

  /**
   * Stores the rest of {@code content}, and leaves it open. Parts are placed by the blob's id, so
   * more than 4 MiB waits in a temporary file until the stream has ended.
   */
  CompletableFuture<BlobId> put(InputStream content);

  /**
   * Removes a blob, if it is there. No two blobs share a part, so this harms no other. After a
   * failure, remove it again.
   */
  CompletableFuture<Void> remove(BlobId id);
}
