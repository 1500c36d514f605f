package io.rondo.sns.record;

import io.rondo.core.Registration;
import io.rondo.core.Signed;
import io.rondo.core.SignedBucket;
import io.rondo.core.identity.NodeId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A local copy of one signed record, which a watch keeps current. It never goes back, so an old
 * version that the replicas replay changes nothing. A record that is followed is emptied rather
 * than removed, since a removal shows no sequence.
 *
 * @param <T> what the record decodes to
 */
public final class Mirror<T> implements Registration {
  private final SignedBucket<byte[]> bucket;
  private final NodeId owner;
  private final String key;
  private final Function<byte[], Optional<T>> decoder;
  private final Runnable onChange;

  private volatile Optional<T> value = Optional.empty();
  private long sequence = Long.MIN_VALUE;
  private boolean loaded;
  private boolean closed;
  private @Nullable CompletableFuture<Void> loading;
  private @Nullable CompletableFuture<Registration> watch;

  /** Makes one that reads nothing yet. {@code onChange} runs for all but the first reading. */
  public Mirror(
      SignedBucket<byte[]> bucket,
      NodeId owner,
      String key,
      Function<byte[], Optional<T>> decoder,
      Runnable onChange) {
    this.bucket = bucket;
    this.owner = owner;
    this.key = key;
    this.decoder = decoder;
    this.onChange = onChange;
  }

  /** Returns the value, which is read from the ring if it must be or {@code fresh} says so. */
  public CompletableFuture<Optional<T>> get(boolean fresh) {
    return load(fresh).thenApply(ready -> value);
  }

  private synchronized CompletableFuture<Void> load(boolean fresh) {
    boolean unwatched = watch != null && watch.isCompletedExceptionally();
    if (loading == null || loading.isCompletedExceptionally() || unwatched) {
      watch = null;
      loading = read();
      return loading;
    }
    return fresh ? read() : loading;
  }

  private CompletableFuture<Void> read() {
    return bucket
        .get(owner, key)
        .thenAccept(
            found -> {
              found.ifPresent(this::offer);
              follow();
            });
  }

  private synchronized void follow() {
    loaded = true;
    if (watch == null && !closed) {
      watch = bucket.watch(owner, key, change -> change.value().ifPresent(this::offer));
    }
  }

  /** Takes a version whose signature has been checked, if it is newer. */
  public void offer(Signed<byte[]> version) {
    synchronized (this) {
      if (version.sequence() <= sequence) {
        return;
      }
      sequence = version.sequence();
      value = decoder.apply(version.value());
      if (!loaded || closed) {
        return;
      }
    }
    onChange.run();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (watch != null) {
      Tasks.background("ending a watch", watch.thenAccept(Registration::close));
    }
  }
}
