package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyCommandsTest {
  @TempDir Path folder;

  private String save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), "\uFEFF" + text.replace("\n", "\r\n"))
        .toString();
  }

  private static void soon(Callable<Boolean> condition) {
    await().pollDelay(Duration.ZERO).atMost(User.LIMIT).until(condition);
  }

  private static void awaitStatus(int status, HttpClient http, HttpRequest request) {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(User.LIMIT)
        .untilAsserted(
            () -> {
              HttpResponse<String> last = http.send(request, HttpResponse.BodyHandlers.ofString());
              assertThat(last.statusCode()).as(last.body()).isEqualTo(status);
            });
  }

  @Test
  void aPostThroughTheProxyIsReportedUnmaskedAndBanned() throws Exception {
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(201, -1);
          exchange.close();
        });
    site.start();
    String origin = "127.0.0.1:" + site.getAddress().getPort();
    List<User.Running> clients = new ArrayList<>();
    try (User user = new User(folder.resolve("user"));
        User ann = new User(folder.resolve("ann"));
        User bob = new User(folder.resolve("bob"))) {
      String charter =
          user.ok(
              "trustees",
              "name",
              "--needed",
              "2",
              ann.ok("trustees", "id"),
              bob.ok("trustees", "id"));
      assertThat(ann.ok("trustees", "accept", save("charter", charter)))
          .contains("any 2 of the trustees");
      String seed = user.node(User.freeAddress(), "--in-memory").ready().get(1);
      user.node(User.freeAddress(), "--in-memory", "--join", seed).ready();
      String gateway = User.freeAddress();
      user.node(
              gateway,
              "--in-memory",
              "--join",
              seed,
              "--gateway",
              "--gateway-only",
              "--gateway-allow",
              origin)
          .ready();
      assertThat(user.ok("trustees", "show")).contains("gateways: charter ");
      // Which of a home's nodes leads its seeds is a race.
      user.environment.put("RONDO_JOIN", gateway + "," + seed);
      try {
        clients.add(user.new Running("trustees", "serve"));
        clients.get(0).ready();

        clients.add(user.new Running("proxy", "--http", "127.0.0.1:0"));
        int port = URI.create(clients.get(1).ready().get(1)).getPort();
        HttpClient http =
            HttpClient.newBuilder()
                .proxy(
                    ProxySelector.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)))
                .build();
        HttpRequest post =
            HttpRequest.newBuilder(URI.create("http://" + origin + "/forum"))
                .POST(HttpRequest.BodyPublishers.ofString("spam"))
                .build();
        awaitStatus(201, http, post);

        soon(() -> user.run("trustees", "report", "/forum").status() == 0);
        String report = save("report", user.ok("trustees", "report", "/forum"));
        assertThat(ann.fails(1, "trustees", "consent", report)).contains("POST http://" + origin);
        String first = save("ann.consent", ann.ok("trustees", "consent", report, "--yes"));
        String second = save("bob.consent", bob.ok("trustees", "consent", report, "--yes"));
        assertThat(bob.fails(2, "trustees", "unmask", report, first)).contains("2 trustees, got 1");
        assertThat(bob.fails(2, "trustees", "unmask", first, report))
            .contains("is a consent, not a report");
        String id =
            bob.ok("trustees", "unmask", report, first, second).replace("opened by", "").strip();
        assertThat(clients.get(1).err.toString(UTF_8)).contains("recorded as " + id + "'s");

        user.ok("trustees", "ban", report);
        awaitStatus(403, http, post);
      } finally {
        clients.forEach(User.Running::stop);
      }
    } finally {
      site.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--gateway --gateway-allow nonsense,nonsense",
    "--gateway --gateway-bandwidth 0,--gateway-bandwidth must be at least 1",
    "--gateway --gateway-only,needs --gateway-allow",
    "--gateway-cache 1,need --gateway"
  })
  void badOptionsAreRefusedBeforeAnythingIsStarted(String options, String complaint) {
    try (User user = new User(folder.resolve("home"))) {
      assertThat(user.fails(2, ("node --listen 127.0.0.1:0 " + options).split(" ")))
          .contains(complaint);
      assertThat(user.home).doesNotExist();
    }
  }

  @Test
  void circuitsHideWhatGreedyRoutingTells() {
    try (User user = new User(folder)) {
      String csv =
          user.ok("sim", "figure", "anonymity", "--nodes", "100", "--out", folder.toString());
      List<Double> tenth =
          Splitter.on(',').splitToStream(csv.lines().toList().get(2)).map(Double::valueOf).toList();
      assertThat(tenth.subList(1, 3)).allMatch(greedy -> greedy > 500);
      assertThat(tenth.get(3)).isBetween(50.0, 150.0);
    }
  }
}
