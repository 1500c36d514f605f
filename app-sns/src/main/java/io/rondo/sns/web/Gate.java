package io.rondo.sns.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import com.google.common.net.InetAddresses;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets in only a browser that has opened the sign-in URL.
 *
 * <p>A browser sends a host's cookies to all its ports, and counts them as one site, so a cookie
 * alone would go to any server that another user runs on this machine. Ours is confined to a random
 * path, under which all pages lie: a server that does not know the path is never sent the cookie,
 * and the path without the cookie opens nothing.
 */
final class Gate {
  private static final String COOKIE = "rondo-sns";
  private static final SecureRandom RANDOM = new SecureRandom();

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                  + " connect-src 'self'; form-action 'self'; base-uri 'self'; frame-ancestors 'none'",
          "Cross-Origin-Opener-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Referrer-Policy", "same-origin",
          "X-Content-Type-Options", "nosniff",
          "X-DNS-Prefetch-Control", "off",
          "Cache-Control", "no-store");

  private final String key = token();
  private final String session = token();
  private final String root = "/" + token() + "/";
  private final String hostName;

  /** Admits requests for an IP address, {@code localhost} or {@code hostName}. */
  Gate(String hostName) {
    this.hostName = hostName;
  }

  /** Returns 128 random bits, in a form that can stand in a URL. */
  static String token() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return BaseEncoding.base32().lowerCase().omitPadding().encode(bytes);
  }

  String signInPath() {
    return "/sign-in?key=" + key;
  }

  /** Returns the path under which the pages lie, with a slash at each end. */
  String root() {
    return root;
  }

  /** Puts the checks before every route that is added to {@code router} later. */
  void guard(Router router) {
    router.route().handler(this::checkSender);
    router.get("/sign-in").handler(this::signIn);
    router.route().handler(this::checkSession);
  }

  static boolean hasAdmitted(RoutingContext context) {
    return context.get(COOKIE, false);
  }

  private void checkSender(RoutingContext context) {
    HttpServerRequest request = context.request();
    HEADERS.forEach(context.response()::putHeader);
    boolean ours =
        isOurs(request.authority())
            && (request.method().equals(HttpMethod.GET)
                || ("http://" + request.getHeader("Host")).equals(request.getHeader("Origin")));
    if (ours) {
      context.next();
    } else {
      context.fail(403);
    }
  }

  /** Any other name may be one that a foreign site has pointed at this machine. */
  private boolean isOurs(@Nullable HostAndPort authority) {
    return authority != null
        && (InetAddresses.isUriInetAddress(authority.host())
            || authority.host().equalsIgnoreCase("localhost")
            || authority.host().equalsIgnoreCase(hostName));
  }

  private void signIn(RoutingContext context) {
    if (!matches(key, context.request().getParam("key"))) {
      context.fail(401);
      return;
    }
    context
        .response()
        .addCookie(
            Cookie.cookie(COOKIE, session)
                .setPath(root)
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.LAX))
        .setStatusCode(303)
        .putHeader("Location", root)
        .end();
  }

  private void checkSession(RoutingContext context) {
    Cookie cookie = context.request().getCookie(COOKIE);
    if (cookie != null
        && matches(session, cookie.getValue())
        && context.normalizedPath().startsWith(root)) {
      context.put(COOKIE, true).next();
    } else {
      context.fail(401);
    }
  }

  private static boolean matches(String secret, @Nullable String given) {
    return given != null && MessageDigest.isEqual(secret.getBytes(UTF_8), given.getBytes(UTF_8));
  }
}
