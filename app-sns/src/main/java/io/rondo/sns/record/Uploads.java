package io.rondo.sns.record;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.BlobId;
import io.rondo.core.BlobSource;
import io.rondo.core.Blobs;
import io.rondo.core.async.Futures;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.Upload;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Files, each under a key of its own, in blobs that only the device that stored them can remove.
 */
public final class Uploads {
  private static final String BUCKET = "sns/files/1";
  private static final String CONTEXT = "file";

  private final Pen pen;
  private final Signers signers;
  private final Catalog catalog;
  private final Blobs own;

  /** Opens them, to write as {@code pen}. */
  public Uploads(Pen pen, Signers signers, Catalog catalog) {
    this.pen = pen;
    this.signers = signers;
    this.catalog = catalog;
    own = pen.node().blobs(BUCKET, pen.device());
  }

  /** Encrypts and stores a file. */
  public CompletableFuture<StoredFile> put(Upload file) {
    ContentKey key = ContentKey.generate();
    int size = file.content().length;
    return store(key.encrypt(CONTEXT, file.content()))
        .thenApply(blob -> new StoredFile(file.name(), file.mediaType(), size, blob, key));
  }

  private CompletableFuture<BlobId> store(byte[] sealed) {
    return own.put(sealed)
        .thenCompose(blob -> catalog.add(new Catalog.Item(blob.hex(), true)).thenApply(in -> blob));
  }

  /** Fetches a file from whichever of its owner's devices has it. */
  public CompletableFuture<Optional<Upload>> get(AccountId owner, StoredFile file) {
    return signers
        .devicesOf(owner)
        .thenCompose(
            devices -> {
              CompletableFuture<Optional<byte[]>> found = Maybe.none();
              for (NodeId device : devices) {
                found = Maybe.orElse(found, () -> fetch(device, file.blob()));
              }
              return found;
            })
        .thenApply(
            found ->
                found
                    .flatMap(bytes -> file.key().decrypt(CONTEXT, bytes))
                    .map(content -> new Upload(file.name(), file.mediaType(), content)));
  }

  private CompletableFuture<Optional<byte[]>> fetch(NodeId device, BlobId blob) {
    BlobSource source = pen.node().blobs(BUCKET, device);
    return Maybe.ifPresent(
        source.size(blob),
        size -> {
          if (size > Upload.MAX_BYTES + ContentKey.OVERHEAD) {
            return Maybe.none();
          }
          ByteArrayOutputStream out = new ByteArrayOutputStream(size.intValue());
          return source
              .get(blob, out)
              .thenApply(found -> found ? Optional.of(out.toByteArray()) : Optional.empty());
        });
  }

  CompletableFuture<Boolean> isHeldBy(NodeId device, BlobId blob) {
    return pen.node().blobs(BUCKET, device).size(blob).thenApply(Optional::isPresent);
  }

  CompletableFuture<Void> erase(BlobId blob) {
    return own.remove(blob);
  }

  /** Copies another device's blob. One that a thief has broken must not prevent the removal. */
  CompletableFuture<Void> adopt(NodeId device, BlobId blob) {
    return fetch(device, blob)
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof InvalidRecordException
                        || Futures.cause(failure) instanceof UnavailableException
                    ? Maybe.none()
                    : failedFuture(failure))
        .thenCompose(found -> found.isEmpty() ? Futures.done() : Tasks.discard(store(found.get())));
  }
}
