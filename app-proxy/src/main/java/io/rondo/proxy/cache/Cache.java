package io.rondo.proxy.cache;

import com.google.common.base.Ticker;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Forwarder;
import io.rondo.proxy.http.Recent;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.http.Target;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * A shared cache by RFC 9111, in memory. The local end and the gateway each have one.
 *
 * <p>It is stricter than the RFC about what is personal: a request with credentials or a cookie
 * passes it by, and a response that sets a cookie is not kept, whatever its directives allow.
 */
public final class Cache implements Service {
  final Service next;
  final Shelf shelf;
  final ScheduledExecutorService timers;
  final LongSupplier wallMillis;
  final int hotHitsASecond;
  final Map<Target, Fetch> fetches = new HashMap<>();

  /** Requests for these do not wait for each other, as the last answer could not be shared. */
  final Set<String> unshared;

  /** These were written to, which a cache further on may not have seen. */
  final Set<String> written;

  long hits;

  /** Creates a cache before {@code next}, which calls a URL hot at so many hits in one second. */
  public Cache(
      Service next,
      long bytes,
      int hotHitsASecond,
      ScheduledExecutorService timers,
      LongSupplier wallMillis) {
    this.next = next;
    this.hotHitsASecond = hotHitsASecond;
    this.timers = timers;
    this.wallMillis = wallMillis;
    shelf = new Shelf(bytes);
    Ticker ticker =
        new Ticker() {
          @Override
          public long read() {
            return wallMillis.getAsLong() * 1_000_000;
          }
        };
    unshared = Recent.urls(Duration.ofMinutes(2), ticker);
    written = Recent.urls(Duration.ofDays(1), ticker);
  }

  /** Returns the size that suits this JVM. */
  public static long defaultBytes() {
    return Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);
  }

  @Override
  public End open(Request request, Caller caller) {
    HttpHeaders headers = request.headers();
    if (!request.isRead()
        || headers.contains(HttpHeaderNames.AUTHORIZATION)
        || headers.contains(HttpHeaderNames.COOKIE)
        || headers.contains(HttpHeaderNames.IF_MATCH)
        || headers.contains(HttpHeaderNames.IF_UNMODIFIED_SINCE)) {
      return next.open(request, watching(request, caller));
    }
    Lookup lookup = new Lookup(this, request, caller);
    lookup.run();
    return lookup;
  }

  /** Returns a caller that also drops what a successful write makes stale (section 4.4). */
  public Caller watching(Request request, Caller caller) {
    if (!request.isWrite()) {
      return caller;
    }
    return new Forwarder(caller) {
      @Override
      public void head(Response response) {
        if (response.code() >= 200 && response.code() < 400) {
          invalidate(request.target());
          Stream.of(HttpHeaderNames.LOCATION, HttpHeaderNames.CONTENT_LOCATION)
              .flatMap(name -> response.headers().getAll(name).stream().limit(1))
              .forEach(reference -> invalidate(request.target(), reference));
        }
        super.head(response);
      }
    };
  }

  private void invalidate(Target base, String reference) {
    try {
      Target named = Target.ofUrl(new URI(base.toString()).resolve(new URI(reference)).toString());
      if (named.authority().equals(base.authority())) {
        invalidate(named);
      }
    } catch (URISyntaxException | Refusal expected) {
      // It names nothing that could be stored.
    }
  }

  private void invalidate(Target url) {
    shelf.removeIf(url, entry -> true);
    written.add(url.toString());
    Fetch overtaken = fetches.remove(url);
    if (overtaken != null) {
      overtaken.spoil();
    }
  }

  /** Returns how many requests were answered without asking further. */
  public long hits() {
    return hits;
  }

  /** Returns the memory that is taken. */
  public long bytes() {
    return shelf.used();
  }
}
