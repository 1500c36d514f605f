package io.rondo.sns.record;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Registration;
import io.rondo.core.SignedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Named values that belong to an account, though only its devices hold keys.
 *
 * <p>Each device signs a record of its own, and a reader merges those of the account's present
 * devices. So the storing nodes need know nothing of accounts, and a removed device can neither add
 * nor take away. A read gives every version that no other has replaced, the newest first: none,
 * one, or several if devices wrote at once. Whether the account is in good standing is not checked
 * here.
 */
public final class Documents {
  private static final byte[] REMOVED = {};

  /** One caller's change, which is refused without harm to the others of its batch. */
  private static final class Revision {
    final Function<List<byte[]>, CompletableFuture<Optional<byte[]>>> fold;
    final List<Sheet> adopted;
    CompletableFuture<Optional<byte[]>> outcome = Maybe.none();

    Revision(
        Function<List<byte[]>, CompletableFuture<Optional<byte[]>>> fold, List<Sheet> adopted) {
      this.fold = fold;
      this.adopted = adopted;
    }
  }

  private final Pen pen;
  private final Signers signers;
  private final Catalog catalog;
  private final SignedBucket<byte[]> bucket;
  private final Batches<String, Revision, Void> revisions = new Batches<>(this::apply);

  /** Opens them, to write as {@code pen}. */
  public Documents(Pen pen, Signers signers, Catalog catalog) {
    this.pen = pen;
    this.signers = signers;
    this.catalog = catalog;
    bucket = pen.node().signed("sns/documents/1", byte[].class);
  }

  /** Reads a document from the ring. A version that is not of {@code type} is left out. */
  public <T> CompletableFuture<List<T>> read(AccountId account, String name, Class<T> type) {
    return merged(account, name).thenApply(sheet -> Sheet.decode(sheet.values(), type));
  }

  private CompletableFuture<Sheet> merged(AccountId account, String name) {
    return signers
        .devicesOf(account)
        .thenCompose(devices -> Maybe.present(devices, device -> sheetOf(device, name)))
        .thenApply(Sheet::merge);
  }

  /**
   * As {@link #read}, for a document whose newest version is all that matters. A removal outweighs
   * what was written unaware of it.
   */
  public <T> CompletableFuture<Optional<T>> newest(AccountId account, String name, Class<T> type) {
    return merged(account, name)
        .thenApply(
            sheet ->
                sheet.versions().stream().anyMatch(it -> Arrays.equals(it.value(), REMOVED))
                    ? Optional.empty()
                    : Sheet.decode(sheet.values(), type).stream().findFirst());
  }

  /** Replaces one of this account's documents. */
  public CompletableFuture<Void> put(String name, Object value) {
    return write(name, Format.encode(value));
  }

  /** Removes one of this account's documents. For other devices' copies, see {@link Leftovers}. */
  public CompletableFuture<Void> remove(String name) {
    return write(name, REMOVED);
  }

  private CompletableFuture<Void> write(String name, byte[] value) {
    return Tasks.discard(
        submit(name, new Revision(old -> completedFuture(Optional.of(value)), List.of())));
  }

  /** Replaces a document by what {@code fold} makes of its versions, and returns that. */
  public <T> CompletableFuture<T> update(String name, Class<T> type, Function<List<T>, T> fold) {
    return revise(name, type, versions -> completedFuture(Optional.of(fold.apply(versions))))
        .thenApply(Optional::orElseThrow);
  }

  /**
   * As {@link #update}, with a fold that may wait, and may give nothing to leave the document be.
   * It starts after the versions were read, and what another device writes meanwhile is kept beside
   * its result. It must not itself change this document.
   */
  public <T> CompletableFuture<Optional<T>> revise(
      String name, Class<T> type, Function<List<T>, CompletableFuture<Optional<T>>> fold) {
    AtomicReference<Optional<T>> result = new AtomicReference<>();
    Revision revision =
        new Revision(
            values ->
                fold.apply(Sheet.decode(values, type))
                    .thenApply(
                        folded -> {
                          result.set(folded);
                          return folded.map(Format::encode);
                        }),
            List.of());
    return submit(name, revision).thenApply(written -> requireNonNull(result.get()));
  }

  private CompletableFuture<?> submit(String name, Revision revision) {
    return revisions.submit(name, revision).thenCompose(written -> revision.outcome);
  }

  private CompletableFuture<Void> apply(String name, List<Revision> batch) {
    NodeId self = pen.device().id();
    CompletableFuture<Optional<Sheet>> own = sheetOf(self, name);
    return signers
        .devicesOf(pen.account())
        .thenCompose(
            devices ->
                Maybe.present(devices, each -> each.equals(self) ? own : sheetOf(each, name)))
        .thenCompose(sheets -> own.thenCompose(mine -> fold(name, sheets, batch, mine.isEmpty())));
  }

  private CompletableFuture<Void> fold(
      String name, List<Sheet> sheets, List<Revision> batch, boolean first) {
    List<Sheet> adopted = batch.stream().flatMap(each -> each.adopted.stream()).toList();
    Sheet before = Sheet.merge(Stream.concat(sheets.stream(), adopted.stream()).toList());
    CompletableFuture<Sheet> after = completedFuture(before);
    for (Revision revision : batch) {
      after =
          after.thenCompose(
              sheet -> {
                revision.outcome = completedFuture(sheet.values()).thenCompose(revision.fold);
                return revision.outcome.handle(
                    (value, refusal) ->
                        refusal == null && value.isPresent()
                            ? sheet.replacedBy(value.get(), pen)
                            : sheet);
              });
    }
    return after.thenCompose(
        sheet ->
            sheet.equals(before) && adopted.isEmpty()
                ? Futures.done()
                : (first ? catalog.add(new Catalog.Item(name, false)) : Futures.done())
                    .thenCompose(listed -> bucket.put(pen.device(), name, Format.encode(sheet)))
                    .thenAccept(sequence -> {}));
  }

  /** Makes this device's copy hold whatever another's would be missed for. */
  CompletableFuture<Void> adopt(NodeId device, String name) {
    return sheetOf(device, name)
        .thenCompose(
            sheet -> submit(name, new Revision(old -> Maybe.none(), sheet.stream().toList())))
        .thenAccept(written -> {});
  }

  /** Empties this device's copy. */
  CompletableFuture<Void> erase(String name) {
    return Tasks.discard(bucket.put(pen.device(), name, REMOVED));
  }

  CompletableFuture<Boolean> isHeldBy(NodeId device, String name) {
    return sheetOf(device, name).thenApply(Optional::isPresent);
  }

  /** Tells {@code listener} of a document's versions now, and whenever they may have changed. */
  public <T> CompletableFuture<Registration> watch(
      AccountId account, String name, Class<T> type, Consumer<List<T>> listener) {
    Followed<T> followed = follow(account, name, type, listener);
    return followed
        .get()
        .whenComplete(
            (versions, failure) -> {
              if (failure != null) {
                followed.close();
              }
            })
        .thenApply(versions -> followed);
  }

  <T> Followed<T> follow(
      AccountId account, String name, Class<T> type, Consumer<List<T>> listener) {
    return new Followed<>(bucket, signers, account, name, type, listener);
  }

  private CompletableFuture<Optional<Sheet>> sheetOf(NodeId device, String name) {
    return bucket
        .get(device, name)
        .thenApply(found -> found.flatMap(it -> Sheet.parse(it.value())));
  }
}
