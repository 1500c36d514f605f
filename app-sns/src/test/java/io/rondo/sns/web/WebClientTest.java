package io.rondo.sns.web;

import static io.rondo.sns.Town.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import io.rondo.bloom.SearchIndex;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Member;
import io.rondo.sns.Post;
import io.rondo.sns.Upload;
import io.rondo.sns.web.view.Links;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebClientTest {
  private static final Closer CLOSER = Closer.create();

  @TempDir static Path folders;
  private static Node node;
  private static Computer aiko;

  private record Computer(Seat seat, URI signInUrl, Tab tab) {
    static Computer blank() throws IOException {
      Path folder = Files.createTempDirectory(folders, "computer");
      Seat seat = new Seat(folder.resolve("account"), Uplink.of(node));
      CLOSER.register(seat::close);
      WebClient client = WebClient.start(seat, folder, "127.0.0.1:0");
      CLOSER.register(client::close);
      return new Computer(seat, client.signInUrl(), new Tab(client.signInUrl()));
    }

    /** Returns the recovery code. */
    String join(String name) throws IOException {
      String invitation = aiko.seat.invite("").reveal();
      tab.submit("welcome/join", "invitation", invitation, "name", name, "device", "Desk");
      String code = secretOn(tab.read("friends"));
      tab.submit("welcome/noted");
      return code;
    }

    Member member() throws IOException {
      return seat.member();
    }
  }

  private static String secretOn(String page) {
    return page.replaceFirst("(?s).*id=\"secret\"[^>]*>\n([^<]*)<.*", "$1");
  }

  @BeforeAll
  static void foundClub() throws IOException {
    node =
        Node.builder(Network.withSecret(Secret.generate()), Chord.routing())
            .rule(SearchIndex.rule())
            .timeout(PATIENCE)
            .start();
    CLOSER.register(node::halt);
    aiko = Computer.blank();
    aiko.tab.submit(
        "welcome/found",
        "club",
        "Walkers",
        "governance",
        "OPERATOR",
        "name",
        "Aiko",
        "device",
        "Desk");
    aiko.tab.submit("welcome/noted");
  }

  @AfterAll
  static void stop() throws IOException {
    CLOSER.close();
  }

  @Test
  void withoutTheSignInUrlNothingIsShownOrDone() throws IOException {
    Tab tab = aiko.tab;
    for (HttpRequest.Builder request :
        List.of(
            HttpRequest.newBuilder(tab.root.resolve("/")),
            HttpRequest.newBuilder(tab.root.resolve("/sign-in")),
            HttpRequest.newBuilder(tab.root.resolve("/sign-in?key=" + Gate.token())),
            HttpRequest.newBuilder(tab.root),
            HttpRequest.newBuilder(tab.root.resolve("changes")),
            tab.request("settings/export.zip").setHeader("Cookie", "rondo-sns=" + Gate.token()),
            tab.form("settings/profile", "name", "Changed").setHeader("Cookie", ""))) {
      HttpResponse<String> answer = Tab.send(request);
      assertThat(answer.statusCode()).isEqualTo(401);
      assertThat(answer.body() + answer.headers())
          .doesNotContain(tab.root.getPath(), "Aiko", "set-cookie");
    }
    assertThat(tab.read("settings")).contains("value=\"Aiko\"");
  }

  @Test
  void theCookieStaysUnderAPathThatItDoesNotReveal() {
    assertThat(aiko.tab.setCookie)
        .contains("Path=" + aiko.tab.root.getPath())
        .containsIgnoringCase("HttpOnly");
    HttpResponse<String> answer = aiko.tab.get("/");
    assertThat(answer.statusCode()).isEqualTo(401);
    assertThat(answer.body()).doesNotContain(aiko.tab.root.getPath());
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://example.org", "http://127.0.0.1:1", "null", ""})
  void aFormFromAnotherOriginIsRefusedEvenWithTheCookie(String origin) {
    var form = aiko.tab.form("settings/profile", "name", "Changed").setHeader("Origin", origin);
    assertThat(Tab.send(form).statusCode()).isEqualTo(403);
    assertThat(aiko.tab.read("settings")).contains("value=\"Aiko\"");
  }

  @ParameterizedTest
  @CsvSource({"localhost,200", "[::1],200", "example.org,403", "localhost.example.org,403"})
  void aNameThatWasPointedAtThisMachineIsRefused(String host, int status) throws IOException {
    URI root = aiko.tab.root;
    try (Socket socket = new Socket(root.getHost(), root.getPort())) {
      String request =
          "GET %s HTTP/1.1\r\nHost: %s:%d\r\nCookie: %s\r\nConnection: close\r\n\r\n"
              .formatted(root.getPath(), host, root.getPort(), aiko.tab.cookie());
      socket.getOutputStream().write(request.getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status);
    }
  }

  @Test
  void pagesMayLoadOnlyTheClientsOwnFiles() {
    assertThat(aiko.tab.get("").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains(
            "default-src 'none'",
            "script-src 'self';",
            "img-src 'self';",
            "frame-ancestors 'none'");
  }

  @ParameterizedTest
  @CsvSource({
    "text/html,<script>run()</script>",
    "image/svg+xml,<svg onload='run()'/>",
    "image/png,<html>"
  })
  void aFileIsOnlySavedWhateverItsAuthorCallsIt(String type, String content) throws IOException {
    Upload file = new Upload("a\";.html", type, content.getBytes(UTF_8));
    Post post = aiko.member().posts().publish(Draft.of(Audience.onlyMe(), "").with(file)).join();
    HttpResponse<String> answer = aiko.tab.get("posts/" + post.id() + "/files/0");
    assertThat(answer.body()).isEqualTo(content);
    assertThat(answer.headers().map())
        .containsEntry("content-type", List.of("application/octet-stream"))
        .containsEntry("content-disposition", List.of("attachment; filename*=UTF-8''a%22%3B.html"))
        .containsEntry("x-content-type-options", List.of("nosniff"));
  }

  @Test
  void oneNodeIsTooFewInEitherLanguage() {
    await().atMost(PATIENCE).until(() -> aiko.tab.read("").contains("holds only one copy"));
    assertThat(
            Tab.send(aiko.tab.request("").header("Accept-Language", "fr, ja-JP;q=0.8, en;q=0.5"))
                .body())
        .contains("lang=\"ja\"", "複製が1部しかありません");
  }

  @Test
  void theLongestPostFitsAFormAndALongerOneIsToldWhy() {
    String longest = "山".repeat(Draft.MAX_CHARS);
    assertThat(aiko.tab.read(aiko.tab.submit("posts", "audience", "steps/0", "text", longest)))
        .contains(longest);
    var tooLong = Tab.send(aiko.tab.form("posts", "audience", "steps/0", "text", longest + "!"));
    assertThat(tooLong.statusCode()).isEqualTo(400);
    assertThat(tooLong.body()).contains("up to 200000 characters");
  }

  @Test
  void aLostDeviceIsReplacedWithTheRecoveryCodeAndRemoved() throws IOException {
    Computer lost = Computer.blank();
    String code = lost.join("Ben");
    NodeId old = lost.member().account().devices().join().get(0).id();
    Computer fresh = Computer.blank();
    String way = aiko.seat.invite("").reveal();

    assertThat(
            fresh.tab.read(
                fresh.tab.submit(
                    "welcome/recover", "code", code, "invitation", way, "device", "New")))
        .contains("value=\"Ben\"", old.toString());
    assertThat(
            fresh.tab.read(fresh.tab.submit("settings/devices/" + old + "/remove", "code", code)))
        .doesNotContain(old.toString());

    await()
        .atMost(PATIENCE)
        .until(
            () ->
                Tab.send(lost.tab.form("posts", "audience", "everyone", "text", "x"))
                    .body()
                    .contains("has been removed"));
    assertThat(lost.tab.submit("settings/forget")).isEqualTo("welcome");
    assertThat(lost.seat.isTaken()).isFalse();
  }

  @Test
  void whoLeavesTakesPostsAndProfileToANewAccount() throws IOException {
    Computer chie = Computer.blank();
    chie.join("千絵");
    chie.tab.submit("posts", "audience", "steps/1", "text", "Kept for later");
    byte[] archive = chie.tab.download("settings/export.zip");
    byte[] foaf = chie.tab.download("settings/foaf.ttl");
    assertThat(chie.tab.read(chie.tab.submit("settings/leave", "sure", "on")))
        .contains("You have left");
    assertThat(aiko.tab.read("members")).doesNotContain("千絵");

    chie.join("Someone");
    String preview = chie.tab.upload("settings/foaf", foaf);
    assertThat(chie.tab.read(preview)).contains("千絵");
    assertThat(chie.tab.read(chie.tab.submit("settings/foaf/take", "back", preview)))
        .contains("value=\"千絵\"");
    assertThat(chie.tab.read(chie.tab.upload("settings/import", archive)))
        .contains("Imported one post");
    await().atMost(PATIENCE).until(() -> chie.tab.read("").contains("Kept for later"));
  }

  @Test
  void anInvitationWorksOnceAndAnExpelledMemberIsToldSo() throws IOException {
    String invitation = secretOn(aiko.tab.read(aiko.tab.submit("invitations")));
    Computer dev = Computer.blank();
    String[] fields = {"invitation", invitation, "name", "Dev", "device", "Desk"};
    dev.tab.submit("welcome/join", fields);
    dev.tab.submit("welcome/noted");
    assertThat(Tab.send(Computer.blank().tab.form("welcome/join", fields)).body())
        .contains("Ask for a new one");

    assertThat(aiko.tab.read(aiko.tab.submit("people/" + dev.member().id() + "/expel")))
        .contains("is expelled")
        .doesNotContain("Dev");
    await().atMost(PATIENCE).until(() -> dev.tab.get("").body().contains("has been expelled"));
    for (String page : List.of("friends", "members", "communities", "messages", "settings")) {
      assertThat(dev.tab.read(page)).contains("has been expelled");
    }
  }

  @Test
  void aSecretOpensWithEnoughShares() throws IOException {
    Computer emma = Computer.blank();
    emma.join("Emma");
    String name = "../Hut & keys";
    aiko.tab.submit("communities", "name", name, "access", "OPEN");
    emma.tab.submit(Links.in(name, "join"));
    String aikoId = aiko.member().id().toString();
    aiko.tab.submit(
        Links.in(name, "secrets/deposit"),
        "title",
        "Box",
        "text",
        "4711",
        "needed",
        "2",
        "holder",
        aikoId,
        "holder",
        emma.member().id().toString());
    String id = aiko.member().communities().secrets(name).list().join().get(0).id().toString();
    assertThat(Tab.send(aiko.tab.form(Links.in(name, "secrets/open"), "secret", id)).statusCode())
        .isEqualTo(404);

    aiko.tab.submit(Links.in(name, "secrets/ask"), "secret", id);
    assertThat(emma.tab.read(Links.in(name, "secrets"))).contains("Give my share");
    emma.tab.submit(Links.in(name, "secrets/release"), "secret", id, "person", aikoId);

    assertThat(
            secretOn(aiko.tab.read(aiko.tab.submit(Links.in(name, "secrets/open"), "secret", id))))
        .isEqualTo("4711");
  }
}
