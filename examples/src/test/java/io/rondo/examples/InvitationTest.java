package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
final class InvitationTest {
  @TempDir Path scratch;
  private User host;
  private User guest;

  @BeforeEach
  void makeUsers() {
    host = new User(scratch.resolve("host"));
    guest = new User(scratch.resolve("guest"));
  }

  @AfterEach
  void stopNodes() {
    guest.close();
    host.close();
  }

  @Test
  void guestReadsAndThenBecomesAMember() throws IOException {
    host.node("127.0.0.1:0").ready();
    host.ok("put", "k", "v");
    Path file = scratch.resolve("laptop.invite");
    host.ok("invite", "laptop", "--out", file.toString());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(host.fails(2, "invite", "laptop", "--out", file.toString()))
        .contains("already exists");

    Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
    guest.ok("join", file.toString());
    guest.ok("join", file.toString());
    Files.delete(file);
    assertThat(guest.ok("get", "k")).isEqualTo("v");
    guest.node("127.0.0.1:0").ready();
    assertThat(host.ok("ring")).hasLineCount(2);
  }

  @Test
  void guestNeverFoundsTheRingAnew() {
    User.Running member = host.node("127.0.0.1:0", "--open", "a club");
    member.ready();
    assertThat(join(host.ok("invite", "guest", "--out", "-")).status()).isZero();
    member.stop();
    User.Running waiting = guest.node("127.0.0.1:0");
    await().atMost(User.LIMIT).until(() -> waiting.err.toString(UTF_8).contains("still trying"));
    assertThat(waiting.out.size()).isZero();
  }

  @Test
  void badInvitationChangesNothing() throws IOException {
    User.Running member = host.node("127.0.0.1:0");
    member.ready();
    String text = host.ok("invite", "guest", "--out", "-");
    String secret = Files.readString(host.home.resolve("secret")).strip();
    for (String damaged :
        List.of(
            "",
            "null",
            "\0\0{\0",
            secret,
            text.substring(0, 100),
            text + text,
            text.replace(secret, secret.substring(1)))) {
      assertThat(join(damaged).err())
          .contains("not a whole invitation")
          .doesNotContain(secret.substring(1, 20));
    }
    assertThat(join(text.replace(secret, "0".repeat(64))).err()).contains("wrong network");
    member.stop();
    assertThat(join(text).err()).contains("unreachable");
    assertThat(guest.home).doesNotExist();

    guest.node("127.0.0.1:0").ready();
    assertThat(join(text).err()).contains("another network");
  }

  private User.Result join(String invitation) {
    return guest.pipe(invitation.getBytes(UTF_8), "join", "-");
  }
}
