package io.rondo.sns.record;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Registration;
import io.rondo.core.SignedBucket;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A local copy of a document, which follows the account's devices as they come and go. */
final class Followed<T> implements Registration {
  private final SignedBucket<byte[]> bucket;
  private final Signers signers;
  private final AccountId account;
  private final String name;
  private final Class<T> type;
  private final Consumer<List<T>> listener;
  private final Registration devices;
  private final Map<NodeId, Mirror<Sheet>> mirrors = new HashMap<>();
  private final Supplier<CompletableFuture<List<T>>> refresh = Batches.shared(this::merge);

  private @Nullable List<Sheet> sheets;
  private volatile @Nullable List<T> versions;
  private volatile boolean closed;

  Followed(
      SignedBucket<byte[]> bucket,
      Signers signers,
      AccountId account,
      String name,
      Class<T> type,
      Consumer<List<T>> listener) {
    this.bucket = bucket;
    this.signers = signers;
    this.account = account;
    this.name = name;
    this.type = type;
    this.listener = listener;
    devices =
        signers.watch(
            changed -> {
              if (changed.equals(account)) {
                onChange();
              }
            });
  }

  /** Returns the versions, with no round trip once they have been read. */
  CompletableFuture<List<T>> get() {
    return sheets()
        .thenCompose(
            now -> isCurrent(now) ? completedFuture(requireNonNull(versions)) : refresh.get());
  }

  private synchronized boolean isCurrent(List<Sheet> now) {
    return now.equals(sheets);
  }

  private void onChange() {
    Tasks.background("following " + name, refresh.get());
  }

  private CompletableFuture<List<T>> merge() {
    return sheets()
        .thenApply(
            now -> {
              if (isCurrent(now)) {
                return requireNonNull(versions);
              }
              List<T> merged = Sheet.decode(Sheet.merge(now).values(), type);
              synchronized (this) {
                sheets = now;
                versions = merged;
              }
              if (!closed) {
                listener.accept(merged);
              }
              return merged;
            });
  }

  private CompletableFuture<List<Sheet>> sheets() {
    return signers
        .devicesOf(account)
        .thenCompose(ids -> Maybe.present(mirrorsOf(ids), mirror -> mirror.get(false)));
  }

  private synchronized List<Mirror<Sheet>> mirrorsOf(List<NodeId> ids) {
    return closed
        ? List.of()
        : ids.stream().map(id -> mirrors.computeIfAbsent(id, this::mirror)).toList();
  }

  private Mirror<Sheet> mirror(NodeId device) {
    return new Mirror<>(bucket, device, name, Sheet::parse, this::onChange);
  }

  @Override
  public void close() {
    List<Mirror<Sheet>> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(mirrors.values());
    }
    devices.close();
    open.forEach(Mirror::close);
  }
}
