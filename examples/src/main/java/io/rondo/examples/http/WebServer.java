package io.rondo.examples.http;

import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import com.google.common.net.InetAddresses;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** A member's HTTP side. All of its handlers run on one event loop, which is not the node's. */
public final class WebServer implements AutoCloseable {
  /** Room for the longest key and bucket name, at the three characters that a byte may take. */
  private static final int MAX_REQUEST_LINE = 32 << 10;

  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(5);

  private final Vertx vertx;
  private final Limits limits;
  private final Router router;
  private final HttpServer server;
  private final Address listen;

  /** The connections that have not shown the token, the oldest first. */
  private final Set<HttpConnection> strangers = new LinkedHashSet<>();

  private final Set<HttpConnection> connections = new HashSet<>();

  private WebServer(Node node, Address listen, Secret token, Limits limits) {
    this.limits = limits;
    this.listen = listen;
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    router = Router.router(vertx);
    server =
        vertx
            .createHttpServer(
                new HttpServerOptions()
                    .setHttp2ClearTextEnabled(false)
                    .setMaxInitialLineLength(MAX_REQUEST_LINE)
                    .setWriteIdleTimeout(Math.toIntExact(limits.patience().toMillis()))
                    .setIdleTimeoutUnit(TimeUnit.MILLISECONDS))
            .connectionHandler(this::admit)
            .requestHandler(this::take);
    route(node, new Gate(token, listen, strangers::remove));
  }

  static WebServer start(Node node, Address listen, Secret token, Limits limits) {
    WebServer web = new WebServer(node, listen, token, limits);
    try {
      String host = InetAddress.getByName(listen.host()).getHostAddress();
      web.server.listen(listen.port(), host).toCompletionStage().toCompletableFuture().join();
      return web;
    } catch (UnknownHostException | CompletionException e) {
      web.vertx.close().await();
      throw new Failure(
              Exit.COULD_NOT_ASK,
              "cannot listen on %s: %s%nName another address with --http HOST:PORT.",
              listen,
              Throwables.getRootCause(e).getMessage())
          .causedBy(e);
    }
  }

  private void route(Node node, Gate gate) {
    Budget budget = new Budget(limits.bytes());
    Reads reads = new Reads(limits.reads());
    StoreRoutes store = new StoreRoutes(node, budget, reads);
    WatchRoute watches = new WatchRoute(node, budget, reads, limits);
    RingRoutes ring = new RingRoutes(node);
    Readiness readiness = new Readiness(node);
    Traffic traffic = new Traffic();
    Metrics metrics = new Metrics(node, readiness, traffic, connections::size, watches::count);

    router
        .route()
        .useNormalizedPath(false)
        .handler(gate::checkOrigin)
        .failureHandler(Answers::failure);
    keyed("/v1/kv/", HttpMethod.GET, traffic.counted("get", gate.withToken(store::get)));
    keyed("/v1/kv/", HttpMethod.HEAD, traffic.counted("get", gate.withToken(store::get)));
    keyed("/v1/kv/", HttpMethod.PUT, traffic.counted("put", gate.withToken(store::put)));
    keyed("/v1/kv/", HttpMethod.DELETE, traffic.counted("remove", gate.withToken(store::remove)));
    keyed("/v1/watch/", HttpMethod.GET, gate.withToken(watches::open));
    keyed("/v1/lookup/", HttpMethod.GET, gate.withToken(ring::lookUp));
    router.get("/v1/ring").handler(gate.withToken(ring::survey));
    router.get("/metrics").handler(gate.withoutToken(metrics::serve));
    router.get("/ready").method(HttpMethod.HEAD).handler(gate.withoutToken(readiness::serve));
    file("/", "index.html", "text/html");
    file("/dashboard.css", "dashboard.css", "text/css");
    file("/dashboard.js", "dashboard.js", "text/javascript");
    file("/drawing.js", "drawing.js", "text/javascript");
    file("/icon.svg", "icon.svg", "image/svg+xml");
    router.errorHandler(
        400, context -> Answers.error(context, 400, "the request's URL or Host is malformed"));
    router.errorHandler(
        404,
        context -> Answers.error(context, 400, "no such path; a value is at /v1/kv/BUCKET/KEY"));
  }

  /**
   * The path is taken as it came, since {@code a//b} and {@code a/../b} are keys like any other.
   */
  private void keyed(String prefix, HttpMethod method, Handler<RoutingContext> handler) {
    router.route(method, prefix + "*").useNormalizedPath(false).handler(handler);
  }

  private void file(String path, String name, String type) {
    try {
      Buffer content =
          Buffer.buffer(Resources.toByteArray(Resources.getResource(WebServer.class, name)));
      router
          .get(path)
          .handler(
              context ->
                  context
                      .response()
                      .putHeader(HttpHeaders.CONTENT_TYPE, type + "; charset=utf-8")
                      .end(content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Strangers displace each other, so they can keep out neither a token's holder nor a probe. */
  private void admit(HttpConnection connection) {
    connections.add(connection);
    strangers.add(connection);
    connection.closeHandler(closed -> forget(connection));
    connection.exceptionHandler(routine -> {}); // A client that goes away is no news.
    if (connections.size() > limits.connections()) {
      HttpConnection oldest = strangers.iterator().next();
      forget(oldest);
      oldest.close();
    }
  }

  private void forget(HttpConnection connection) {
    connections.remove(connection);
    strangers.remove(connection);
  }

  /** A client that sends requests and reads no answers is made to wait, or they would pile up. */
  private void take(HttpServerRequest request) {
    HttpServerResponse response = request.response();
    if (!response.writeQueueFull()) {
      router.handle(request);
      return;
    }
    request.pause();
    response.drainHandler(
        drained -> {
          response.drainHandler(null);
          router.handle(request);
          request.resume();
        });
  }

  /** Returns the URL to give a client, with no slash at its end. */
  public String url() {
    String host = listen.host();
    boolean anywhere =
        InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isAnyLocalAddress();
    return "http://" + new Address(anywhere ? "127.0.0.1" : host, server.actualPort());
  }

  /** Ends the watches, lets other requests in hand finish, and stops. */
  @Override
  public void close() {
    server.shutdown(TIME_TO_FINISH.toMillis(), TimeUnit.MILLISECONDS).await();
    vertx.close().await();
  }
}
