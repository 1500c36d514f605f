package io.rondo.examples.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import com.google.common.reflect.Reflection;
import io.rondo.chord.Chord;
import io.rondo.core.Bucket;
import io.rondo.core.Group;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The gateway as other programs use it, and as careless ones do. */
@Timeout(180)
final class WebServerTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Secret TOKEN = Secret.generate();
  private static final Network NETWORK = Network.withSecret(Secret.generate());
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static Node node;
  private final Bucket<byte[]> bucket = node.bucket("b", byte[].class);
  private WebServer web;

  @BeforeAll
  static void startNode() {
    node = Node.builder(NETWORK, Chord.routing()).start();
    node.ready().join();
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @AfterEach
  void stopServer() {
    web.close();
  }

  private void serve(Limits limits) {
    web = WebServer.start(node, new Address("127.0.0.1", 0), TOKEN, limits);
  }

  @Test
  void valuesKeepTheirBytesAndKeysTheirSpelling() throws Exception {
    serve(Limits.USUAL);
    byte[] largest = new byte[Bucket.MAX_VALUE_BYTES];
    new Random(1).nextBytes(largest);
    assertThat(
            send(request("PUT", "/v1/kv/b/large", BodyPublishers.ofByteArray(largest))
                    .expectContinue(true))
                .statusCode())
        .isEqualTo(204);
    HttpResponse<byte[]> got =
        CLIENT.send(
            request("GET", "/v1/kv/b/large", BodyPublishers.noBody()).build(),
            BodyHandlers.ofByteArray());
    assertThat(Arrays.equals(got.body(), largest)).isTrue();
    assertThat(got.headers().map())
        .containsEntry("content-type", List.of("application/octet-stream"))
        .containsEntry("content-disposition", List.of("attachment"))
        .containsEntry("x-content-type-options", List.of("nosniff"));
    assertThat(call("HEAD", "/v1/kv/b/large").headers().firstValue("content-length"))
        .hasValue("8388608");

    Map<String, String> spellings =
        Map.of(
            "a//b/../c/",
            "a//b/../c/",
            "../../../ready",
            "../../../ready",
            "1+1%20%3F%25",
            "1+1 ?%",
            "%E5%9F%BC%E7%8E%89",
            "埼玉",
            "%2F".repeat(8192),
            "/".repeat(8192));
    for (var spelling : spellings.entrySet()) {
      String path = "/v1/kv/b/" + spelling.getKey();
      assertThat(put(path, "x=1&y").statusCode()).isEqualTo(204);
      assertThat(bucket.get(spelling.getValue()).join().orElseThrow())
          .asString(UTF_8)
          .isEqualTo("x=1&y");
      assertThat(call("DELETE", path).statusCode()).isEqualTo(204);
      assertThat(call("GET", path).statusCode()).isEqualTo(404);
    }
    put("/v1/kv/b/empty", "");
    assertThat(call("GET", "/v1/kv/b/empty").statusCode()).isEqualTo(200);
    assertThat(put("/v1/kv/b/empty?ttl=1ms", "soon gone").statusCode()).isEqualTo(204);
    await().atMost(LIMIT).until(() -> bucket.get("empty").join().isEmpty());
  }

  @Test
  void badRequestsNameTheirCauseAndStoreNothing() throws Exception {
    serve(Limits.USUAL);
    Map<String, String> causes =
        Map.of(
            "/v1/kv/b/bad?ttl=soon",
            "no length of time",
            "/v1/kv/b/bad?ttl=0s",
            "between 1 ms and a century",
            "/v1/kv/b/bad?tll=5s",
            "means nothing here",
            "/v1/kv/b/%E9",
            "not percent-encoded UTF-8",
            "/v1/kv/b/",
            "needs a bucket and a key",
            "/v1/kv//bad",
            "a bucket needs a name",
            "/v1/bad",
            "no such path",
            "/v1/kv/b/" + "k".repeat(8193),
            "over the limit of 8192 bytes");
    for (var cause : causes.entrySet()) {
      HttpResponse<String> refusal = put(cause.getKey(), "value");
      assertThat(refusal.body()).contains(cause.getValue());
      assertThat(refusal.statusCode()).isEqualTo(400);
    }
    assertThat(call("POST", "/v1/kv/b/bad").statusCode()).isEqualTo(405);
    assertThat(firstLine(connect("GET /ready HTTP/1.1", "Host: a b"))).contains("400");
    assertThat(statusLine("PUT /v1/kv/b/100% HTTP/1.1", "Content-Length: 0")).contains("400");
    assertThat(statusLine("PUT /v1/kv/b/bad HTTP/1.1", "Content-Length: 8388609")).contains("413");
    BodyPublisher unannounced =
        BodyPublishers.ofInputStream(
            () -> new ByteArrayInputStream(new byte[Bucket.MAX_VALUE_BYTES + 1]));
    assertThat(send(request("PUT", "/v1/kv/b/bad", unannounced)).statusCode()).isEqualTo(413);
    try (Socket cutShort = raw("PUT /v1/kv/b/bad HTTP/1.1", "Content-Length: 10")) {
      cutShort.getOutputStream().write('x');
      cutShort.shutdownOutput();
      assertThat(cutShort.getInputStream().readAllBytes()).asString(UTF_8).doesNotContain("204");
    }
    assertThat(bucket.get("bad").join()).isEmpty();
  }

  @Test
  void dataAndChangesNeedTheToken() throws Exception {
    serve(Limits.USUAL);
    bucket.put("kept", "private".getBytes(UTF_8)).join();
    for (String line :
        List.of(
            "GET /v1/kv/b/kept",
            "HEAD /v1/kv/b/kept",
            "PUT /v1/kv/b/kept",
            "DELETE /v1/kv/b/kept",
            "GET /v1/watch/b/kept",
            "GET /v1/lookup/b/kept",
            "GET /v1/ring")) {
      String[] words = line.split(" ", 2);
      HttpRequest.Builder bare =
          HttpRequest.newBuilder(URI.create(web.url() + words[1]))
              .method(words[0], BodyPublishers.noBody());
      assertThat(send(bare).statusCode()).as(line).isEqualTo(401);
      bare.setHeader("Authorization", "Bearer " + Secret.generate().reveal());
      assertThat(send(bare).statusCode()).as(line).isEqualTo(401);
      bare.setHeader("Authorization", "Bearer " + TOKEN.reveal())
          .header("Origin", "http://other.test");
      assertThat(send(bare).statusCode()).as(line).isEqualTo(403);
    }
    assertThat(call("GET", "/v1/kv/b/kept").body()).isEqualTo("private");
    for (String path : List.of("/metrics", "/ready")) {
      assertThat(firstLine(connect("GET " + path + " HTTP/1.1", "Host: localhost")))
          .contains("200");
      assertThat(firstLine(connect("GET " + path + " HTTP/1.1", "Host: other.test")))
          .contains("401");
    }
  }

  @Test
  void aWatchTellsEachChangeAndThatTheNodeStops() throws Exception {
    serve(Limits.USUAL);
    put("/v1/kv/b/watched", "one\n\ndata: two");
    Iterator<JsonNode> events = events(watch("watched"));
    assertThat(events.next().get("value").asText()).isEqualTo("one\n\ndata: two");
    bucket.put("watched", new byte[] {-1}).join();
    assertThat(events.next())
        .hasToString("{\"found\":true,\"value\":null,\"base64\":\"/w==\",\"afterGap\":false}");
    call("DELETE", "/v1/kv/b/watched");
    assertThat(events.next().get("found").asBoolean()).isFalse();
    web.close();
    assertThat(events.next().get("error").asText()).isEqualTo("the node is stopping");
    assertThat(events.hasNext()).isFalse();
    serve(Limits.USUAL);
  }

  @Test
  void aWatcherThatFallsBehindIsToldOfTheGapAndGetsTheLastValue() throws Exception {
    serve(Limits.USUAL);
    HttpResponse<InputStream> unread = watch("busy");
    byte[] notText = new byte[512 << 10];
    Arrays.fill(notText, (byte) -1);
    int puts = 48;
    for (int i = 0; i < puts; i++) {
      notText[0] = (byte) i;
      bucket.put("busy", notText).join();
    }
    bucket.put("busy", "last".getBytes(UTF_8)).join();

    List<Boolean> gaps = new ArrayList<>();
    Iterator<JsonNode> events = events(unread);
    for (boolean last = false; !last; ) {
      JsonNode event = events.next();
      gaps.add(event.get("afterGap").asBoolean());
      last = event.get("value").asText().equals("last");
    }
    assertThat(gaps).contains(true).hasSizeLessThan(puts);
  }

  @Test
  void watchersOfAKeyShareOneCopyOfItsValue() throws Exception {
    serve(new Limits(64, 64, 1 << 20, 1, LIMIT));
    String text = "\"é埼\uD83D\uDE00\n\0x".repeat(20_000);
    List<Iterator<JsonNode>> watchers = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      if (i == 15) {
        put("/v1/kv/b/shared", text);
      }
      watchers.add(events(watch("shared")));
    }
    for (Iterator<JsonNode> events : watchers) {
      JsonNode event = events.next();
      assertThat(event.path("value").asText().equals(text)).isTrue();
      assertThat(Arrays.equals(event.get("base64").binaryValue(), text.getBytes(UTF_8))).isTrue();
    }
  }

  @Test
  void aWatchThatJoinsOthersBeginsWithTheLastWrite() throws Exception {
    serve(Limits.USUAL);
    try (InputStream earlier = watch("joined").body()) {
      for (int round = 0; round < 20; round++) {
        CompletableFuture<?> last = null;
        for (int i = 0; i < 50; i++) {
          last = bucket.put("joined", (round + "/" + i).getBytes(UTF_8));
        }
        last.join();
        String present = new String(bucket.get("joined").join().orElseThrow(), UTF_8);
        HttpResponse<InputStream> later = watch("joined");
        assertThat(events(later).next().get("value").asText()).isEqualTo(present);
        later.body().close();
      }
    }
  }

  @Test
  @Timeout(30)
  void aWatchBeginsThoughTheValueThatItReadExpiredUntold() throws Exception {
    bucket.put("renewed", "lasting".getBytes(UTF_8)).join();
    AtomicBoolean firstRead = new AtomicBoolean(true);
    Bucket<?> fleeting =
        Reflection.newProxy(
            Bucket.class,
            (proxy, method, arguments) ->
                method.getName().equals("get") && firstRead.getAndSet(false)
                    ? CompletableFuture.completedFuture(Optional.of("brief".getBytes(UTF_8)))
                    : method.invoke(bucket, arguments));
    Node around =
        Reflection.newProxy(
            Node.class,
            (proxy, method, arguments) ->
                method.getName().equals("bucket") ? fleeting : method.invoke(node, arguments));
    web = WebServer.start(around, new Address("127.0.0.1", 0), TOKEN, Limits.USUAL);
    assertThat(events(watch("renewed")).next().get("value").asText()).isEqualTo("lasting");
    assertThat(firstRead).isFalse();
  }

  @Test
  void readsPastTheirLimitWaitTheirTurn() throws Exception {
    serve(new Limits(64, 1, 1 << 20, 1, LIMIT));
    put("/v1/kv/b/popular", "v");
    HttpRequest get = request("GET", "/v1/kv/b/popular", BodyPublishers.noBody()).build();
    assertThat(
            Stream.generate(() -> CLIENT.sendAsync(get, BodyHandlers.ofString()))
                .limit(40)
                .toList())
        .allSatisfy(answer -> assertThat(answer.join().body()).isEqualTo("v"));
  }

  @Test
  void watchesAndConnectionsPastTheirLimitsAreRefusedUntilOneEnds() throws Exception {
    serve(new Limits(2, 1, 1 << 20, 1, LIMIT));
    try (Socket watcher = raw("GET /v1/watch/b/k HTTP/1.1")) {
      assertThat(watcher.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("200");
      assertThat(call("GET", "/v1/watch/b/k").body()).contains("at most 1 watches");
      try (Socket third =
          new Socket(InetAddress.getLoopbackAddress(), URI.create(web.url()).getPort())) {
        assertThat(third.getInputStream().read()).isEqualTo(-1);
      }
    }
    await().atMost(LIMIT).until(() -> metrics().contains("rondo_http_watches 0\n"));
    assertThat(watch("k").statusCode()).isEqualTo(200);
  }

  @Test
  void strangersWhoTakeEveryConnectionKeepNobodyOut() throws Exception {
    serve(new Limits(1, 1, 1 << 20, 1, LIMIT));
    try (Socket stranger = connect("GET /v1/ring HTTP/1.1", "Host: localhost")) {
      assertThat(stranger.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("401");
      assertThat(statusLine("GET /v1/kv/b/absent HTTP/1.1")).contains("404");
      assertThat(stranger.getInputStream().readAllBytes()).asString(UTF_8).contains("token");
    }
  }

  @Test
  void stalledClientsAreCutOffAndTheirMemoryIsFreed() throws Exception {
    bucket.put("heavy", new byte[Bucket.MAX_VALUE_BYTES]).join();
    serve(new Limits(16, 1, Bucket.MAX_VALUE_BYTES + (1 << 10), 1, Duration.ofSeconds(1)));
    try (Socket reader = raw("GET /v1/kv/b/heavy HTTP/1.1");
        Socket writer = raw("PUT /v1/kv/b/stalled HTTP/1.1", "Content-Length: 2000");
        Socket silent = connect()) {
      writer.getOutputStream().write(new byte[1 << 10]);
      assertThat(writer.getInputStream().read()).isEqualTo(-1);
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
      // It fits only once all that the others took is back.
      await()
          .atMost(LIMIT)
          .ignoreExceptions()
          .until(() -> call("HEAD", "/v1/kv/b/heavy").statusCode() == 200);
      await()
          .atMost(LIMIT)
          .ignoreExceptions()
          .until(() -> metrics().contains("rondo_http_connections 1\n"));
    }
  }

  @Test
  void valuesPastTheMemoryLimitAreRefused() throws Exception {
    serve(new Limits(16, 1, 1 << 20, 1, LIMIT));
    bucket.put("two", new byte[2 << 20]).join();
    assertThat(call("GET", "/v1/kv/b/two").statusCode()).isEqualTo(503);
    assertThat(put("/v1/kv/b/two", "x".repeat(2 << 20)).body()).contains("limit of 1 MiB");
    assertThat(call("GET", "/v1/watch/b/two").body()).contains("limit of 1 MiB");
    Iterator<JsonNode> events = events(watch("grows"));
    bucket.put("grows", new byte[2 << 20]).join();
    assertThat(events.next().get("error").asText()).contains("limit of 1 MiB");
    assertThat(events.hasNext()).isFalse();
    assertThat(put("/v1/kv/b/two", "x".repeat(1 << 20)).statusCode()).isEqualTo(204);
  }

  @Test
  void metricsGiveTheLibrarysFigures() throws Exception {
    serve(Limits.USUAL);
    try (Group<byte[]> group = node.group("a \"b\"\n\\")) {
      group.join((sender, message) -> {}).join();
      put("/v1/kv/b/counted", "1");
      call("GET", "/v1/kv/b/uncounted");
      await().atMost(LIMIT).until(() -> metrics().contains("rondo_ready 1\n"));
      assertThat(metrics().lines())
          .contains(
              "rondo_store_writes_total " + node.status().join().writes(),
              "rondo_group_members{group=\"a \\\"b\\\"\\n\\\\\"} 1",
              "rondo_http_requests_total{operation=\"get\",code=\"404\"} 1",
              "rondo_http_request_duration_seconds_count{operation=\"put\"} 1");
    }
  }

  @Test
  void aMemberIsReadyOnlyWhileItsRingIsLargeEnough() throws Exception {
    Network other = Network.withSecret(Secret.generate());
    try (Node first =
        Node.builder(other, Chord.routing())
            .minimumMembers(2)
            .timeout(Duration.ofSeconds(1))
            .start()) {
      web = WebServer.start(first, new Address("127.0.0.1", 0), TOKEN, Limits.USUAL);
      assertThat(call("GET", "/ready").statusCode()).isEqualTo(503);
      Node second =
          Node.builder(other, Chord.routing()).minimumMembers(2).join(first.address()).start();
      try {
        await().atMost(LIMIT).until(() -> call("GET", "/ready").statusCode() == 200);
      } finally {
        second.halt();
      }
      await().atMost(LIMIT).until(() -> metrics().contains("rondo_ready 0\n"));
      first.halt();
    }
  }

  private HttpRequest.Builder request(String method, String path, BodyPublisher body) {
    return HttpRequest.newBuilder(URI.create(web.url() + path))
        .header("Authorization", "Bearer " + TOKEN.reveal())
        .method(method, body);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return CLIENT.send(request.build(), BodyHandlers.ofString());
  }

  private HttpResponse<String> call(String method, String path) throws Exception {
    return send(request(method, path, BodyPublishers.noBody()));
  }

  /** With the type that curl gives a body unasked. */
  private HttpResponse<String> put(String path, String value) throws Exception {
    return send(
        request("PUT", path, BodyPublishers.ofString(value))
            .header("Content-Type", "application/x-www-form-urlencoded"));
  }

  private String metrics() throws Exception {
    return call("GET", "/metrics").body();
  }

  private HttpResponse<InputStream> watch(String key) throws Exception {
    return CLIENT.send(
        request("GET", "/v1/watch/b/" + key, BodyPublishers.noBody()).build(),
        BodyHandlers.ofInputStream());
  }

  private static Iterator<JsonNode> events(HttpResponse<InputStream> watch) {
    return new BufferedReader(new InputStreamReader(watch.body(), UTF_8))
        .lines()
        .filter(line -> line.startsWith("data: "))
        .map(line -> parse(line.substring("data: ".length())))
        .iterator();
  }

  private static JsonNode parse(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends the head of a request with the token, and reads nothing. */
  private Socket raw(String... lines) throws IOException {
    String[] usual = {"Host: localhost", "Authorization: Bearer " + TOKEN.reveal()};
    return connect(ObjectArrays.concat(lines, usual, String.class));
  }

  private Socket connect(String... lines) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout((int) LIMIT.toMillis());
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), URI.create(web.url()).getPort()));
    if (lines.length > 0) {
      socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    }
    return socket;
  }

  private String statusLine(String... lines) throws IOException {
    return firstLine(raw(lines));
  }

  private static String firstLine(Socket socket) throws IOException {
    try (socket) {
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }
}
