package io.rondo.proxy.http;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;

/** Sets of URLs or nodes that are remembered for a while, in bounded memory. */
public final class Recent {
  private static final int MAX_CHARS = 1 << 20;
  private static final int OVERHEAD = 100;

  private Recent() {}

  /** Returns a set whose members leave after {@code time}. */
  public static <T> Set<T> members(Duration time, Ticker ticker) {
    return Collections.newSetFromMap(
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(time)
            .<T, Boolean>build()
            .asMap());
  }

  /** Returns a set whose members leave after {@code time}, or sooner if there are many. */
  public static Set<String> urls(Duration time, Ticker ticker) {
    return Collections.newSetFromMap(
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .concurrencyLevel(1)
            .maximumWeight(MAX_CHARS)
            .<String, Boolean>weigher((url, present) -> url.length() + OVERHEAD)
            .expireAfterWrite(time)
            .<String, Boolean>build()
            .asMap());
  }
}
