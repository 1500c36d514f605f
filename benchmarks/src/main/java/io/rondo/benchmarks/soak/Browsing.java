package io.rondo.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.proxy.LocalProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Reads from and writes to an origin in this process, through two relays and a gateway. */
final class Browsing extends Workload {
  private static final int PAGES = 40;

  private static final InetSocketAddress PROXY =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 8118);

  private final HttpClient http =
      HttpClient.newBuilder().proxy(ProxySelector.of(PROXY)).executor(Runnable::run).build();
  private final AtomicLong starts = new AtomicLong();
  private Registration proxy = startProxy();
  private final AtomicLong lastWriteAtOrigin = new AtomicLong();
  private long writes;

  Browsing(SplittableRandom random) throws IOException {
    super("proxy", Duration.ofMillis(300), random);
    HttpServer origin = HttpServer.create(Plan.ORIGIN, 0);
    origin.createContext("/", this::serve);
    origin.start();
  }

  /** A proxy never uses a gateway that its node has met, so it has a node of its own. */
  private Registration startProxy() {
    starts.incrementAndGet();
    Node node = Plan.node(List.of(1)).client().start();
    LocalProxy local =
        LocalProxy.builder(node)
            .http(PROXY.getAddress().getHostAddress() + ":" + PROXY.getPort())
            .folder(Path.of("proxy"))
            .start();
    return () -> {
      local.close();
      node.close();
    };
  }

  @Override
  String tally() {
    return super.tally() + " proxy-starts," + starts + ",-";
  }

  private static byte[] content(int page) {
    return Plan.content(page, 100 + page * 1000);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      int page = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
      if (exchange.getRequestMethod().equals("POST")) {
        long write = Long.parseLong(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        demand(lastWriteAtOrigin.getAndSet(write) != write, "write %s arrived twice", write);
      }
      exchange.getResponseHeaders().add("Cache-Control", page % 2 == 0 ? "max-age=5" : "no-store");
      byte[] body = content(page);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  /** A cache could answer the read, but only the origin can answer the write. */
  @Override
  void step() throws Exception {
    fetch(HttpRequest.newBuilder());
    fetch(
        HttpRequest.newBuilder()
            .POST(HttpRequest.BodyPublishers.ofString(Long.toString(++writes))));
    demand(lastWriteAtOrigin.get() == writes, "write %s was answered, and never arrived", writes);
  }

  private void fetch(HttpRequest.Builder request) throws Exception {
    int page = random.nextInt(PAGES);
    request.uri(
        URI.create(
            "http://%s:%d/%d".formatted(Plan.ORIGIN.getHostString(), Plan.ORIGIN.getPort(), page)));
    HttpResponse<byte[]> response;
    try {
      response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw new TimeoutException("the response was cut: " + e);
    }
    int status = response.statusCode();
    String trouble = response.headers().firstValue("Proxy-Status").orElse("");
    if (trouble.contains("would see both ends; restart")) {
      // A node that loses its seed may meet every gateway. Unless told to wait, it is restarted.
      proxy.close();
      proxy = startProxy();
    }
    awaiting(status < 502 || status > 504, "a circuit: " + trouble);
    demand(
        status == 200 && Arrays.equals(response.body(), content(page)),
        "page %s came as %s with %s other bytes",
        page,
        status,
        response.body().length);
  }
}
