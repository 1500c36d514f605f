package io.rondo.sns;

import static io.rondo.sns.Town.PATIENCE;
import static io.rondo.sns.Town.befriend;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static io.rondo.sns.Town.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.rondo.core.Node;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole story on real sockets and disks, with each device on a client of its own. */
class SocketsTest {
  @AutoClose private final Loopback ring = new Loopback();

  @Test
  void aFriendOfAFriendReadsWithTheAuthorOffAndNoDiskHoldsTheText(@TempDir Path folder)
      throws IOException {
    Path disks = folder.resolve("disks");
    for (String name : List.of("a", "b", "c")) {
      ring.start(builder -> builder.dataDirectory(disks.resolve(name)));
    }
    try (Town town =
        new Town(() -> ring.start(Node.Builder::client), folder, Governance.OPERATOR)) {
      Member nao = town.founder();
      Node naosNode = Iterables.getLast(ring.nodes);
      Member tomo = town.add("Tomo");
      Member today = town.add("P2P Today");
      Member stranger = town.add("Stranger");
      befriend(today, tomo, nao);
      await().atMost(PATIENCE).until(() -> tomo.people().friends().join().size() == 2);
      assertThat(tomo.posts().timeline(1).join().posts()).isEmpty();
      Queue<String> live = new ConcurrentLinkedQueue<>();
      tomo.watch(
          event -> {
            if (event instanceof Event.PostChanged) {
              live.addAll(texts(tomo.posts().timeline(10)));
            }
          });

      byte[] picture = "restricted-picture ".repeat(20_000).getBytes(UTF_8);
      Draft draft =
          new Draft(
              Audience.friendsOfFriends(),
              "restricted-title",
              "restricted-text",
              List.of(new Upload("restricted-name", "image/png", picture)));
      PostId post = nao.posts().publish(draft).join().id();
      PostId far = post(nao, Audience.within(3), "restricted-far");
      post(nao, Audience.everyone(), "public-text");
      await().atMost(PATIENCE).until(() -> live.contains("restricted-text"));
      nao.close();
      naosNode.halt();

      assertThat(read(today, post)).contains("restricted-text");
      assertThat(today.posts().download(post, 0).join().orElseThrow().content()).isEqualTo(picture);
      today.posts().comment(post, "restricted-comment").join();
      assertThat(read(stranger, post)).isEmpty();
      assertThat(stranger.posts().download(post, 0).join()).isEmpty();
      assertThat(stranger.posts().comments(post).join()).isEmpty();
      assertThat(texts(stranger.posts().by(nao.id(), 10))).containsExactly("public-text");

      befriend(stranger, today);
      await().atMost(PATIENCE).until(() -> read(stranger, far).isPresent());
      assertThat(read(stranger, post)).isEmpty();
    }
    ring.close();

    StringBuilder stored = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        stored.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    assertThat(stored.indexOf("public-text")).as("the search can find text").isNotNegative();
    assertThat(stored.indexOf("restricted")).isNegative();
  }
}
