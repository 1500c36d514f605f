package io.rondo.sns.record;

import io.rondo.core.BlobId;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Erases what the account's other devices still store of something that was deleted or edited. Only
 * the device that signed a record can change it, so each finds its share in a list when it runs.
 */
public final class Leftovers {
  private static final String DOCUMENT = "leftovers";

  record Leftover(NodeId device, Catalog.Item item) {}

  record Listing(List<Leftover> all) {}

  private final Pen pen;
  private final Signers signers;
  private final Documents documents;
  private final Uploads files;
  private final Supplier<CompletableFuture<Void>> sweeps = Batches.shared(this::sweep);

  /** Puts the parts together. */
  public Leftovers(Pen pen, Signers signers, Documents documents, Uploads files) {
    this.pen = pen;
    this.signers = signers;
    this.documents = documents;
    this.files = files;
  }

  /** Has the other devices give up their versions of a document that this one has just changed. */
  public CompletableFuture<Void> eraseEarlier(String name) {
    return list(new Catalog.Item(name, false), device -> documents.isHeldBy(device, name));
  }

  /** Erases a file, whichever devices have stored it. */
  public CompletableFuture<Void> erase(StoredFile file) {
    Catalog.Item item = new Catalog.Item(file.blob().hex(), true);
    return files
        .erase(file.blob())
        .thenCompose(erased -> list(item, device -> files.isHeldBy(device, file.blob())));
  }

  /** Erases what is listed for this device, now and from now on. */
  public CompletableFuture<Registration> start() {
    return documents.watch(
        pen.account(),
        DOCUMENT,
        Listing.class,
        versions -> {
          if (entriesOf(versions).anyMatch(this::isOwn)) {
            Tasks.background("erasing leftovers", sweeps.get());
          }
        });
  }

  private CompletableFuture<Void> list(
      Catalog.Item item, Function<NodeId, CompletableFuture<Boolean>> holds) {
    return signers
        .devicesOf(pen.account())
        .thenCompose(
            devices ->
                Maybe.present(
                    devices.stream().filter(it -> !it.equals(pen.device().id())).toList(),
                    device ->
                        holds
                            .apply(device)
                            .thenApply(
                                held ->
                                    Optional.of(new Leftover(device, item)).filter(it -> held))))
        .thenCompose(found -> found.isEmpty() ? Futures.done() : add(found));
  }

  private CompletableFuture<Void> add(List<Leftover> found) {
    return Tasks.discard(
        documents.update(
            DOCUMENT,
            Listing.class,
            versions ->
                new Listing(
                    Stream.concat(entriesOf(versions), found.stream()).distinct().toList())));
  }

  /** An entry that a concurrent version brings back is merely erased again. */
  private CompletableFuture<Void> sweep() {
    return Tasks.discard(
        documents.revise(
            DOCUMENT,
            Listing.class,
            versions -> {
              List<Leftover> own = entriesOf(versions).filter(this::isOwn).toList();
              Listing rest = new Listing(entriesOf(versions).filter(it -> !isOwn(it)).toList());
              return own.isEmpty()
                  ? Maybe.none()
                  : Futures.map(own, 8, it -> eraseOwn(it.item))
                      .thenApply(erased -> Optional.of(rest));
            }));
  }

  /** Adopting its own copy leaves a device with just the versions that none has replaced. */
  private CompletableFuture<Void> eraseOwn(Catalog.Item item) {
    if (item.blob()) {
      return files.erase(new BlobId(item.name()));
    }
    return item.name().equals(DOCUMENT) // A thief's entry, which would wait for this very sweep.
        ? Futures.done()
        : documents.adopt(pen.device().id(), item.name());
  }

  private boolean isOwn(Leftover leftover) {
    return leftover.device.equals(pen.device().id());
  }

  private static Stream<Leftover> entriesOf(List<Listing> versions) {
    return versions.stream().flatMap(listing -> listing.all.stream()).distinct();
  }
}
