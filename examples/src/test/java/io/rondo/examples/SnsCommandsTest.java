package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnsCommandsTest {
  private static final String FOAF =
      """
      @prefix : <http://xmlns.com/foaf/0.1/> .
      <#me> a :Person; :name "Aiko Sato"; :knows [ :name "Ben" ] .
      """;

  @TempDir Path folder;

  private User user(String name) {
    return new User(folder.resolve(name));
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static String firstPage(User.Running client) {
    return HttpClient.newBuilder()
        .cookieHandler(new CookieManager())
        .followRedirects(HttpClient.Redirect.NORMAL)
        .build()
        .sendAsync(
            HttpRequest.newBuilder(URI.create(client.ready().get(1))).build(),
            BodyHandlers.ofString())
        .join()
        .body();
  }

  @Test
  void theCommandsWorkWithTheClientRunningAndWithout() throws IOException {
    User aiko = user("aiko");
    assertThat(aiko.fails(2, "sns", "invite")).contains("no account");
    assertThat(aiko.ok("sns", "found", "Walkers", "--name", "Aiko"))
        .matches("(\\w{4}-){15}\\w{4}\n");
    String invitation =
        file("ben.txt", "\uFEFF" + aiko.ok("sns", "invite").replaceAll("(.{70})", "$1\r\n"));
    User ben = user("ben");
    assertThat(ben.fails(3, "sns", "join", invitation, "--name", "Ben")).contains("unreachable");

    User.Running client = aiko.new Running("sns", "serve");
    try {
      client.ready();
      assertThat(ben.fails(2, "sns", "link", invitation)).contains("is for `rondo sns join`");
      ben.ok("sns", "join", invitation, "--name", "Ben");
      assertThat(aiko.fails(2, "sns", "join", invitation, "--name", "Twice"))
          .contains("has an account");

      aiko.ok("sns", "import", file("me.ttl", FOAF));
      assertThat(firstPage(client)).contains("Walkers", "Aiko Sato");
      String archive = folder.resolve("mine.zip").toString();
      aiko.ok("sns", "export", archive);
      assertThat(aiko.fails(2, "sns", "export", archive)).contains("does not exist yet");
      assertThat(ben.ok("sns", "import", archive)).isEqualTo("Posts added: 0\n");

      assertThat(user("tablet").ok("sns", "link", file("code.txt", aiko.ok("sns", "link"))))
          .contains("linked");
      User.Running waiting = ben.new Running("sns", "link");
      await().atMost(User.LIMIT).until(() -> waiting.out.size() > 0);
      assertThat(user("laptop").ok("sns", "link", file("code.txt", waiting.out.toString(UTF_8))))
          .contains("linked");
      assertThat(waiting.stop()).isZero();
    } finally {
      assertThat(client.stop()).isZero();
    }
  }

  @Test
  void foafShowsWhatAnImportWouldTake() throws IOException {
    assertThat(user("aiko").ok("sns", "foaf", file("me.ttl", FOAF), "--json"))
        .contains("\"name\":\"Aiko Sato\"", "\"knows\":[\"Ben\"]");
    assertThat(user("aiko").fails(2, "sns", "foaf", file("notes.txt", "no RDF")))
        .contains("notes.txt");
  }

  @Test
  void theDemoIsAClubOfSampleAccounts() {
    User.Running demo = user("visitor").new Running("demo", "sns");
    try {
      assertThat(firstPage(demo)).contains("Sample Club", "Ben (sample)", "Sunrise from the ridge");
    } finally {
      assertThat(demo.stop()).isZero();
    }
  }
}
