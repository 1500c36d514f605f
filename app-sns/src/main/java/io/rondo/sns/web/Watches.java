package io.rondo.sns.web;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.rondo.core.Registration;
import io.rondo.sns.Member;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Watches the things that pages showed last, so that an open page hears of their changes. */
final class Watches implements AutoCloseable {
  private static final int MOST = 32;

  private final Runnable onChange;
  private final Cache<Key, Registration> watched =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MOST)
          .<Key, Registration>removalListener(
              gone -> Objects.requireNonNull(gone.getValue()).close())
          .build();

  private record Key(Member member, Object thing) {}

  Watches(Runnable onChange) {
    this.onChange = onChange;
  }

  /** Returns once {@code thing} is watched, so that no change after a later read is missed. */
  void keep(
      Member member, Object thing, Function<Runnable, CompletableFuture<Registration>> watch) {
    Key key = new Key(member, thing);
    if (watched.getIfPresent(key) == null) {
      watched.put(key, watch.apply(onChange).join());
    }
  }

  @Override
  public void close() {
    watched.invalidateAll();
  }
}
