package io.rondo.examples.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import io.rondo.examples.home.NetworkOptions;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which requests are served.
 *
 * <p>The token comes in a header and never in a cookie, so a browser sends it nowhere by itself:
 * not for another site's page, nor to another port of this host.
 */
final class Gate {
  private static final String SCHEME = "bearer ";

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                  + " connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
          "Cross-Origin-Resource-Policy", "same-origin",
          "X-Content-Type-Options", "nosniff",
          "Cache-Control", "no-store");

  private final byte[] credentials;
  private final boolean local;
  private final Consumer<HttpConnection> onToken;

  Gate(Secret token, Address listen, Consumer<HttpConnection> onToken) {
    this.onToken = onToken;
    credentials = (SCHEME + token.reveal()).getBytes(UTF_8);
    local = NetworkOptions.isLoopback(listen);
  }

  /** Refuses what a page of another site sends. */
  void checkOrigin(RoutingContext context) {
    HttpServerRequest request = context.request();
    HEADERS.forEach(context.response()::putHeader);
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin == null || origin.endsWith("://" + request.getHeader(HttpHeaders.HOST))) {
      context.next();
    } else {
      Answers.error(context, 403, "pages of other sites may not call this server");
    }
  }

  Handler<RoutingContext> withToken(Handler<RoutingContext> handler) {
    return context -> {
      String given = context.request().getHeader(HttpHeaders.AUTHORIZATION);
      if (given != null
          && MessageDigest.isEqual(credentials, Ascii.toLowerCase(given).getBytes(UTF_8))) {
        onToken.accept(context.request().connection());
        handler.handle(context);
      } else {
        context.response().putHeader("WWW-Authenticate", "Bearer");
        Answers.error(
            context,
            401,
            given == null
                ? "send the node's token as `Authorization: Bearer TOKEN`"
                : "that is not this node's token");
      }
    };
  }

  /**
   * On loopback, a host name may be one that a foreign site has pointed at this machine to read the
   * answer. Elsewhere, scrapers and probes come under names that the node cannot know.
   */
  Handler<RoutingContext> withoutToken(Handler<RoutingContext> handler) {
    Handler<RoutingContext> guarded = withToken(handler);
    return context ->
        (!local || isLiteral(context.request().authority()) ? handler : guarded).handle(context);
  }

  private static boolean isLiteral(@Nullable HostAndPort authority) {
    return authority == null
        || InetAddresses.isUriInetAddress(authority.host())
        || authority.host().equalsIgnoreCase("localhost");
  }
}
