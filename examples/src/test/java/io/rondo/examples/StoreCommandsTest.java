package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rondo.core.Bucket;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.symphony.Symphony;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
final class StoreCommandsTest {
  private static final int LIMIT = Bucket.MAX_VALUE_BYTES;

  @TempDir Path scratch;
  private Node member;
  private User user;

  @BeforeEach
  void startMember() {
    member = Node.builder(Network.open("test"), Symphony.routing()).start();
    user = new User(scratch.resolve("home"));
    user.ok("ring", "--open", "test", "--join", member.address());
  }

  @AfterEach
  void stopMember() {
    member.halt();
  }

  @Test
  void misspeltOptionIsNamedRatherThanItsValue(@TempDir Path home) {
    assertThat(new User(home).fails(2, "put", "key", "--bukcet", "towns", "value"))
        .contains("'--bukcet'");
  }

  @Test
  void valueIsStoredReadAndRemoved() {
    assertThat(user.ok("put", "tomo", "Saitama", "--bucket", "towns")).isEmpty();
    assertThat(member.bucket("towns", String.class).get("tomo").join()).contains("Saitama");
    assertThat(user.ok("get", "tomo", "--bucket", "towns")).isEqualTo("Saitama");
    user.fails(1, "get", "tomo");
    user.ok("remove", "tomo", "--bucket", "towns");
    assertThat(user.fails(1, "get", "tomo", "--bucket", "towns")).contains("absent");
  }

  @Test
  void watchShowsEachChangeAndAnExpiry() {
    user.ok("put", "k", "first");
    User.Running watch = user.new Running("watch", "k");
    await().atMost(User.LIMIT).until(() -> watch.out.toString(UTF_8).contains("first"));
    user.ok("put", "k", "two\nlines");
    await().atMost(User.LIMIT).until(() -> watch.out.toString(UTF_8).contains("base64"));
    user.ok("put", "k", "brief", "--ttl", "500ms");
    await().atMost(User.LIMIT).until(() -> watch.out.toString(UTF_8).contains("removed"));
    assertThat(watch.stop()).isZero();
    assertThat(watch.out.toString(UTF_8))
        .startsWith("ready\nvalue first\nbase64 dHdvCmxpbmVz\n")
        .endsWith("removed\n");
    user.fails(1, "get", "k");
  }

  @Test
  void statusHasEachMembersFigures() throws IOException {
    user.ok("put", "k", "v", "--ttl", "1d");
    JsonNode status = new ObjectMapper().readTree(user.ok("status", "--json", "--wait-healthy"));
    assertThat(status.get("health").asText()).isEqualTo("healthy");
    assertThat(status.at("/members/0/entries").asInt()).isOne();
    assertThat(status.at("/members/0/latencyMicros").isNumber()).isTrue();
    assertThat(user.ok("status")).contains(member.address(), "Add members");
    member.halt();
    assertThat(user.fails(3, "status", "--wait-healthy", "--timeout", "1s"))
        .contains("unreachable");
  }

  @Test
  void largestFileComesBackExactly() throws IOException {
    byte[] bytes = new byte[LIMIT];
    new Random(1).nextBytes(bytes);
    user.ok("put", "k", "--file", Files.write(scratch.resolve("value"), bytes).toString());
    assertThat(user.run("get", "k").bytes().toByteArray()).isEqualTo(bytes);
  }

  @Test
  void blobTakesWhatAValueCannot() throws IOException {
    byte[] bytes = new byte[LIMIT + 1];
    new Random(1).nextBytes(bytes);
    String id = user.ok("blob", "put", Files.write(scratch.resolve("film"), bytes).toString());
    assertThat(user.pipe(bytes, "blob", "put", "-").out()).isEqualTo(id);
    assertThat(user.run("blob", "get", id).bytes().toByteArray()).isEqualTo(bytes);
    user.ok("blob", "remove", id);
    assertThat(user.fails(1, "blob", "get", id)).contains("absent");
    assertThat(user.fails(2, "blob", "get", "film")).contains("64 hexadecimal digits");
  }

  @Test
  void oversizedInputIsRefusedUnread() {
    ByteArrayInputStream input = new ByteArrayInputStream(new byte[2 * LIMIT]);
    User.Result result = user.pipe(input, "put", "k", "--file", "-");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("8 MiB");
    assertThat(input.available()).isEqualTo(LIMIT - 1);
    user.fails(1, "get", "k");
  }

  @Test
  void oddArgumentsStayText() throws IOException {
    String atFile = "@" + Files.writeString(scratch.resolve("words"), "expanded");
    for (String text :
        List.of(atFile, "@@x", "-5", "-h", "-x=1", "---", "${user.home}", "\"a\"", "%s", "")) {
      user.ok("put", text, text);
      assertThat(member.bucket("default", String.class).get(text).join()).contains(text);
    }
  }

  @Test
  void dashesAreTextOnlyAfterTheEndOfOptions() {
    assertThat(user.fails(2, "put", "k", "--fiel=x")).contains("--fiel=x", "put -- before");
    user.ok("put", "--", "--help", "-");
    assertThat(user.ok("get", "--", "--help")).isEqualTo("-");
    user.pipe("piped\n".getBytes(UTF_8), "put", "k", "-");
    assertThat(user.ok("get", "k")).isEqualTo("piped\n");
  }

  @Test
  void jsonIsOneObject() throws IOException {
    ObjectMapper json = new ObjectMapper();
    JsonNode listed = json.readTree(user.ok("ring", "--json")).at("/members/0");
    assertThat(listed.get("id").asText()).isEqualTo(member.id().toString());
    assertThat(listed.get("address").asText()).isEqualTo(member.address());

    User.Result put = user.pipe(new byte[] {-1}, "put", "k", "-", "--json");
    assertThat(json.readTree(put.out()).get("bytes").asInt()).isOne();
    assertThat(user.ok("get", "k", "--json")).contains("\"value\":null", "\"base64\":\"/w==\"");
    user.ok("remove", "k");
    User.Result absent = user.run("get", "k", "--json");
    assertThat(absent.status()).isOne();
    assertThat(absent.out()).contains("\"found\":false");
  }

  @Test
  void badInputNamesItsCause() {
    assertThat(user.fails(2, "put", "k")).contains("VALUE or --file");
    assertThat(user.fails(2, "put", "k", "v", "--file", "-")).contains("VALUE or --file");
    assertThat(user.fails(2, "put", "k", "--file", scratch + "/none")).contains("no such file");
    assertThat(user.fails(2, "put", "k", "--file", scratch.toString())).contains("directory");
    assertThat(user.fails(2, "put", "k".repeat(8193), "v")).contains("8192");
    assertThat(user.fails(2, "put", "k", "\uFFFD")).contains("UTF-8");
    assertThat(user.fails(2, "get", "k", "--join", "nowhere")).contains("HOST:PORT");
    assertThat(user.fails(2, "put", "k", "v", "--ttl", "30")).contains("30s");
    assertThat(user.fails(2, "put", "k", "v", "--ttl", "0s")).contains("TTL");
    assertThat(user.fails(2, "gte", "k")).contains("'gte' is no command");
  }

  @Test
  void failuresToGetInAreToldApart() throws IOException {
    assertThat(user.fails(3, "get", "k", "--join", User.freeAddress()))
        .contains("unreachable", "`rondo node`");
    assertThat(user.fails(2, "get", "k", "--open", "other")).contains("another network", "--home");

    User stranger = new User(scratch.resolve("stranger"));
    stranger.environment.put("RONDO_JOIN", member.address());
    assertThat(stranger.fails(2, "get", "k")).contains("no network", "--secret-file");
    assertThat(stranger.fails(3, "get", "k", "--open", "typo")).contains("wrong network");
    assertThat(stranger.run("get", "k", "--open", "typo", "--verbose").err()).contains("\tat ");
    assertThat(stranger.home).doesNotExist();
    stranger.ok("ring", "--open", "test");
  }
}
