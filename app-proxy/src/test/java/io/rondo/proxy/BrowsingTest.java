package io.rondo.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a browser and a site see of each other, and what each is refused. */
class BrowsingTest {
  private static final String FRESH = "Cache-Control: max-age=600\r\n";

  private static Town town;
  private static Site site;
  private static LocalProxy ann;
  private static LocalProxy bob;

  @BeforeAll
  static void start() throws Exception {
    town = new Town();
    site = town.site;
    town.relays(2);
    for (int i = 0; i < 3; i++) {
      town.gateway(
          it ->
              it.hotAt(3)
                  .deny("*.denied.test:*")
                  .deny("11.9.0.0/16:*")
                  .allow("named.test:8080")
                  .allow("0.0.0.0/0:8081"));
    }
    ann = town.proxy(it -> it);
    bob = town.proxy(it -> it.cacheBytes(0));
    for (LocalProxy proxy : List.of(ann, bob)) {
      Town.await(() -> proxy.status().join().circuits().size() == 3);
    }
  }

  @AfterAll
  static void stop() throws IOException {
    town.close();
  }

  @Test
  void theSiteSeesTheRequestAndNothingOfTheWay() throws IOException {
    String url = site.page("/a|b?c=%C3%A9", (head, line) -> line.send(Site.ok("", head)));
    String request =
        "GET %s HTTP/1.1\r\nHost: elsewhere\r\nProxy-Connection: keep-alive\r\nConnection: X-Hop\r\nX-Hop: 1\r\nProxy-Authorization: Basic eA==\r\nX-Own: 2\r\n\r\n";
    assertThat(Line.ask(ann, request.formatted(url.replace("%C3%A9", "\u00c3\u00a9"))))
        .endsWith(
            "\r\n\r\nGET /a|b?c=%C3%A9 HTTP/1.1\r\nHost: "
                + site.authority()
                + "\r\nX-Own: 2\r\n\r\n");
    assertThat(ann.status().join().circuits())
        .allSatisfy(path -> assertThat(path).hasSize(3).doesNotHaveDuplicates())
        .extracting(path -> path.get(0))
        .containsOnly(ann.status().join().circuits().get(0).get(0));
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrderOnOneConnection() throws IOException {
    String one = site.page("/one", Site.ok(FRESH, "first"));
    String two = site.page("/two", Site.ok("", "second"));
    try (Line line = Line.to(ann.httpAddress())) {
      line.send(
          "GET %s HTTP/1.1\r\n\r\n".repeat(3).formatted(one, two, one)
              + "HEAD "
              + one
              + " HTTP/1.1\r\n\r\n");
      assertThat(List.of(line.response(), line.response(), line.response(), line.head()))
          .extracting(response -> response.substring(response.indexOf("\r\n\r\n") + 4))
          .containsExactly("first", "second", "first", "");
      assertThat(line.send("GET " + two + " HTTP/1.0\r\n\r\n").until("never"))
          .startsWith("HTTP/1.1 200")
          .endsWith("second");
    }
  }

  @Test
  void writesOneAfterAnotherDoNotPileUpConnectionsToTheSite() throws IOException {
    String url = site.page("/form", Site.ok("", "thanks"));
    long before = site.openConnections();
    for (int i = 0; i < 30; i++) {
      assertThat(Line.ask(ann, "POST " + url + " HTTP/1.1\r\nContent-Length: 0\r\n\r\n"))
          .endsWith("thanks");
    }
    assertThat(site.openConnections()).isLessThan(before + 10);
  }

  @Test
  void bodiesStreamBothWaysAtOnce() throws IOException {
    String url =
        site.page(
            "/talk",
            (head, line) -> {
              line.until("ping\r\n");
              line.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npong\r\n");
              line.until("0\r\n\r\n");
              line.send("0\r\n\r\n");
            });
    try (Line line = Line.to(ann.httpAddress())) {
      line.send(
          "POST "
              + url
              + " HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
      assertThat(line.head()).startsWith("HTTP/1.1 100");
      assertThat(line.send("4\r\nping\r\n").until("pong\r\n")).startsWith("HTTP/1.1 200");
      assertThat(line.send("0\r\n\r\n").head()).isEqualTo("0\r\n\r\n");
    }
  }

  @Test
  void aLargeBodyGoesUpAndComesBackIntactThroughTheJavaApi() throws Exception {
    byte[] bytes = new byte[12 << 20];
    new Random(1).nextBytes(bytes);
    String url =
        site.page("/echo", (head, line) -> line.send(Site.ok("", line.read(bytes.length))));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .PUT(HttpRequest.BodyPublishers.ofByteArray(bytes))
            .build();
    HttpClient http = HttpClient.newBuilder().proxy(ann.selector()).build();
    assertThat(
            Arrays.mismatch(
                http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body(), bytes))
        .isEqualTo(-1);
  }

  @Test
  void aReaderThatStallsHoldsBackItsSiteAndNobodyElse() throws Exception {
    AtomicLong sent = new AtomicLong();
    CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
    String url =
        site.page(
            "/endless",
            (head, line) -> {
              try {
                line.send("HTTP/1.1 200 OK\r\n\r\n");
                for (byte[] block = new byte[65_536]; ; sent.addAndGet(block.length)) {
                  line.socket.getOutputStream().write(block);
                }
              } finally {
                hungUp.complete(true);
              }
            });
    String other = site.page("/other", Site.ok("", "through"));
    try (Line stalled = Line.to(ann.httpAddress())) {
      stalled.send("GET " + url + " HTTP/1.1\r\nCookie: a\r\n\r\n").head();
      for (long before = -1; before != sent.get(); Thread.sleep(200)) {
        before = sent.get();
        assertThat(before).isLessThan(100 << 20);
      }
      assertThat(Line.ask(ann, "GET " + other + " HTTP/1.1\r\nCookie: a\r\n\r\n"))
          .endsWith("through");
    }
    assertThat(hungUp).succeedsWithin(Duration.ofSeconds(60));
  }

  @Test
  void connectSocksAndWebSocketCarryRawBytesAndHalfCloses() throws IOException {
    String url =
        site.page(
            "/raw",
            (head, line) -> {
              line.send(
                  "HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\nhello ");
              line.send(line.until("never")).close();
            });
    String inner = "GET /raw HTTP/1.1\r\n\r\n";
    town.names.put("far.test", List.of("11.1.1.1"));
    try (Line connect = Line.to(ann.httpAddress());
        Line socks = Line.to(ann.socksAddress());
        Line upgrade = Line.to(ann.httpAddress())) {
      assertThat(connect.send("CONNECT " + site.authority() + " HTTP/1.1\r\n\r\n" + inner).head())
          .isEqualTo("HTTP/1.1 200 OK\r\n\r\n");
      assertThat(socks.send("\5\1\0").read(2)).isEqualTo("\5\0");
      assertThat(socks.send("\5\1\0\3\10far.test\1\273" + inner).read(10)).startsWith("\5\0");
      assertThat(town.dialled).contains("11.1.1.1:443");
      upgrade.send("GET " + url + " HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
      for (Line line : List.of(connect, socks, upgrade)) {
        assertThat(line.head())
            .startsWith("HTTP/1.1 101")
            .containsIgnoringCase("upgrade: websocket");
        line.send("again").socket.shutdownOutput();
        assertThat(line.until("never")).isEqualTo("hello again");
      }
    }
  }

  @Test
  void aThousandRequestsOfSeveralUsersReachTheSiteOnce() throws Exception {
    CountDownLatch allAsked = new CountDownLatch(1);
    String url =
        site.page(
            "/crowd",
            (head, line) -> {
              allAsked.await();
              line.send(Site.ok(FRESH, "news"));
            });
    List<LocalProxy> users = List.of(ann, town.proxy(it -> it), town.proxy(it -> it));
    users.forEach(user -> user.ready().join());
    try (Closer closer = Closer.create()) {
      List<Line> lines = new ArrayList<>();
      for (int i = 0; i < 1000; i++) {
        lines.add(Line.to(users.get(i % users.size()).httpAddress()));
        closer.register(lines.get(i).socket);
      }
      for (Line line : lines) {
        line.send("GET " + url + " HTTP/1.1\r\n\r\n");
      }
      Town.await(() -> site.visits("/crowd") > 0);
      allAsked.countDown();
      for (Line line : lines) {
        assertThat(line.response()).endsWith("news");
      }
    }
    assertThat(site.visits("/crowd")).isOne();
  }

  @Test
  void aHotUrlSpreadsToOtherGatewaysButNotToTheSite() throws Exception {
    String url = site.page("/hot", Site.ok(FRESH, "hot"));
    List<Long> before = town.gateways.stream().map(it -> it.cacheHits().join()).toList();
    Town.await(
        () -> {
          assertThat(Line.get(bob, url)).endsWith("hot");
          return IntStream.range(0, 3)
              .allMatch(i -> town.gateways.get(i).cacheHits().join() > before.get(i));
        });
    assertThat(site.visits("/hot")).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Authorization: Basic eA==|Cache-Control: public, max-age=600",
        "Cookie: who=ann|Cache-Control: public, max-age=600",
        "X-Api-Key: ann|Cache-Control: public, max-age=600",
        "Accept: */*|Cache-Control: private, max-age=600",
        "Accept: */*|Set-Cookie: who=ann"
      })
  void nothingPersonalReachesAnotherUser(String asked, String answered) throws IOException {
    AtomicInteger visits = new AtomicInteger();
    String url =
        site.page(
            "/mine" + (asked + answered).hashCode(),
            (head, line) ->
                line.send(Site.ok(answered + "\r\n" + FRESH, "visit " + visits.incrementAndGet())));
    assertThat(Line.ask(ann, "GET " + url + " HTTP/1.1\r\n" + asked + "\r\n\r\n"))
        .endsWith("visit 1");
    assertThat(Line.get(bob, url)).endsWith("visit 2");
  }

  @Test
  void aWriterReadsItsOwnWriteThoughAnotherGatewayHoldsThePage() throws IOException {
    for (int i = 0; i < 6; i++) {
      AtomicInteger version = new AtomicInteger();
      String url =
          site.page(
              "/wiki" + i,
              (head, line) ->
                  line.send(
                      Site.ok(FRESH, "v" + version.addAndGet(head.startsWith("POST") ? 1 : 0))));
      assertThat(List.of(Line.get(ann, url), Line.post(ann, url), Line.get(ann, url)))
          .extracting(response -> response.substring(response.length() - 2))
          .containsExactly("v0", "v1", "v1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.31.0.1",
        "192.168.1.1",
        "169.254.7.7",
        "100.64.0.1",
        "168.63.129.16",
        "224.0.0.1",
        "11.0.0.1",
        "11.9.1.1",
        "::1",
        "::ffff:10.0.0.1",
        "fe80::1",
        "fd00::1",
        "64:ff9b::a00:1",
        "2002:a00:1::1"
      })
  void anAddressThatIsNotForStrangersIsNeverDialled(String address) throws IOException {
    town.names.put("named.test", List.of(address));
    town.dialled.clear();
    for (String where : List.of("named.test:80", "named.test:8080", "named.test:8081")) {
      assertThat(Line.get(ann, "http://" + where + "/"))
          .startsWith("HTTP/1.1 403")
          .contains("--gateway-allow");
    }
    assertThat(
            Line.ask(ann, "CONNECT " + HostAndPort.fromParts(address, 443) + " HTTP/1.1\r\n\r\n"))
        .startsWith("HTTP/1.1 403");
    assertThat(town.dialled).isEmpty();
  }

  @Test
  void onlyTheAddressThatWasJudgedIsDialledAndOnlyOnAllowedPorts() throws IOException {
    site.page("/public", Site.ok("", "public"));
    town.names.put("mixed.test", List.of("10.0.0.1", "11.2.2.2"));
    town.names.put("www.denied.test.", List.of("11.2.2.2"));
    town.dialled.clear();
    assertThat(Line.get(ann, "http://mixed.test/public")).endsWith("public");
    assertThat(Line.get(ann, "http://mixed.test:25/public")).contains("no gateway allows port 25");
    assertThat(Line.get(ann, "http://mixed.test:8080/public")).startsWith("HTTP/1.1 403");
    assertThat(Line.get(ann, "http://WWW.Denied.test./public")).startsWith("HTTP/1.1 403");
    assertThat(Line.get(ann, "http://unknown.test/"))
        .startsWith("HTTP/1.1 502")
        .contains("cannot resolve");
    assertThat(town.dialled).containsExactly("11.2.2.2:80");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 4\r\nTransfer-Encoding: chunked",
        "Content-Length: 4\r\nContent-Length: 5",
        "Content-Length: +4",
        "Transfer-Encoding: gzip, chunked",
        "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked",
        "Transfer-Encoding: identity"
      })
  void ambiguousFramingIsRefusedFromEitherSide(String framing) throws IOException {
    String path = "/framing" + framing.hashCode();
    String url = site.page(path, "HTTP/1.1 200 OK\r\n" + framing + "\r\n\r\n0\r\n\r\n");
    try (Line line = Line.to(ann.httpAddress())) {
      assertThat(
              line.send("POST " + url + " HTTP/1.1\r\n" + framing + "\r\n\r\n0\r\n\r\n")
                  .until("never"))
          .startsWith("HTTP/1.1 400");
    }
    assertThat(site.visits(path)).isZero();
    assertThat(Line.get(ann, url)).startsWith("HTTP/1.1 502");
  }

  @Test
  void spaceBeforeAColonIsRefusedInARequestAndRemovedFromAResponse() throws IOException {
    String url = site.page("/colon", "HTTP/1.1 200 OK\r\nContent-Length : 2\r\n\r\nok");
    assertThat(Line.ask(ann, "POST " + url + " HTTP/1.1\r\nContent-Length : 2\r\n\r\nok"))
        .startsWith("HTTP/1.1 400");
    assertThat(Line.get(ann, url)).endsWith("Content-Length: 2\r\n\r\nok");
  }

  @Test
  void bytesBeyondAResponseNeverBecomeTheNext() throws IOException {
    String url = site.page("/surplus", Site.ok("", "ok") + "HTTP/1.1 403 ");
    String head = site.page("/head", "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n");
    try (Line line = Line.to(ann.httpAddress())) {
      for (int i = 0; i < 3; i++) {
        assertThat(line.send("HEAD " + head + " HTTP/1.1\r\nCookie: a\r\n\r\n").head())
            .startsWith("HTTP/1.1 200");
        assertThat(line.send("GET " + url + " HTTP/1.1\r\nCookie: a\r\n\r\n").response())
            .startsWith("HTTP/1.1 200");
      }
    }
  }

  @Test
  void oversizedHeadsAreRefusedFromEitherSide() throws IOException {
    String large = "X: " + "x".repeat(60_000) + "\r\n";
    String url = site.page("/large", Site.ok(large, "fits"));
    assertThat(Line.ask(ann, "GET " + url + " HTTP/1.1\r\n" + large + "\r\n")).endsWith("fits");
    assertThat(Line.ask(ann, "GET " + url + " HTTP/1.1\r\n" + large + large))
        .startsWith("HTTP/1.1 431");
    String many = "GET " + url + " HTTP/1.1\r\n" + "A: b\r\n".repeat(256);
    assertThat(Line.ask(ann, many + "\r\n")).endsWith("fits");
    assertThat(Line.ask(ann, many + "A: b\r\n\r\n")).startsWith("HTTP/1.1 431");
    assertThat(Line.get(ann, url + "x".repeat(20_000))).startsWith("HTTP/1.1 414");
    assertThat(Line.get(ann, site.page("/larger", Site.ok(large + large, ""))))
        .startsWith("HTTP/1.1 502");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 9\r\n\r\nhalf",
        "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"
      })
  void aResponseThatIsCutShortNeverSeemsWholeAndIsNotKept(String rest) throws IOException {
    String path = "/cut" + rest.length();
    String url =
        site.page(path, (head, line) -> line.send("HTTP/1.1 200 OK\r\n" + FRESH + rest).close());
    for (int i = 0; i < 2; i++) {
      try (Line line = Line.to(ann.httpAddress())) {
        line.send("GET " + url + " HTTP/1.0\r\n\r\n");
        assertThatThrownBy(() -> line.until("never")).isInstanceOf(SocketException.class);
      }
    }
    assertThat(site.visits(path)).isEqualTo(2);
  }

  @Test
  void aClientThatStallsIsToldSo() throws IOException {
    LocalProxy hasty = town.proxy(it -> it.patience(Duration.ofMillis(600)));
    assertThat(Line.ask(hasty, "GET http://a.test/ HTTP/1.1\r\nX: ")).startsWith("HTTP/1.1 408");
    try (Line socks = Line.to(hasty.socksAddress())) {
      assertThat(socks.send("\5").read(1)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"localhost:8118,200", "127.0.0.1,200", "[::1]:8118,200", "rebound.test:8118,421"})
  void theStateIsNotShownUnderASitesName(String host, int status) throws IOException {
    assertThat(Line.ask(ann, "GET / HTTP/1.1\r\nHost: " + host + "\r\n\r\n"))
        .startsWith("HTTP/1.1 " + status);
  }

  @Test
  void thePacFileHasNoWayRoundTheProxy() throws IOException {
    assertThat(Line.get(ann, "/proxy.pac"))
        .contains("return \"PROXY 127.0.0.1:" + ann.httpAddress().getPort() + "\";");
    assertThat(Line.get(ann, "/")).contains("trustees: none; nothing is recorded");
  }
}
