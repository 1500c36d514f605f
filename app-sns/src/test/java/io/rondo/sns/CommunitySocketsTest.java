package io.rondo.sns;

import static io.rondo.sns.CommunitiesTest.BOARD;
import static io.rondo.sns.CommunitiesTest.NAME;
import static io.rondo.sns.Town.PATIENCE;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.Node;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Communities, messages and search on real sockets and disks. */
class CommunitySocketsTest {
  @AutoClose private final Loopback ring = new Loopback();

  @Test
  void allIsReadWithItsAuthorOffAndNoDiskHoldsWhatIsRestricted(@TempDir Path folder)
      throws IOException {
    ring.start(builder -> builder.rule(SearchIndex.rule()).dataDirectory(folder.resolve("disk")));
    try (Town town =
        new Town(() -> ring.start(Node.Builder::client), folder, Governance.OPERATOR)) {
      Member tomo = town.founder();
      Member nao = town.add("Nao");
      Node naosNode = Iterables.getLast(ring.nodes);
      CommunitiesTest.gather(Community.Access.CLOSED, nao, tomo);
      List<List<String>> live = new CopyOnWriteArrayList<>();
      tomo.communities()
          .watch(NAME, () -> live.add(texts(tomo.communities().board(NAME, 10))))
          .join();

      post(nao, BOARD, "restricted-post");
      post(nao, Audience.everyone(), "public-post");
      nao.communities().wiki(NAME).save("restricted-title", "restricted-page", List.of()).join();
      nao.messages().send(tomo.id(), "restricted-message").join();
      SharedSecrets secrets = nao.communities().secrets(NAME);
      PostId secret =
          secrets
              .deposit("restricted-name", "restricted-secret", 2, List.of(nao.id(), tomo.id()))
              .join()
              .id();
      secrets.release(secret, tomo.id()).join();
      await().atMost(PATIENCE).until(() -> live.contains(List.of("restricted-post")));
      nao.close();
      naosNode.halt();

      assertThat(tomo.communities().wiki(NAME).page("restricted-title").join().orElseThrow().text())
          .isEqualTo("restricted-page");
      assertThat(tomo.messages().conversations().join().get(0).latest().text())
          .isEqualTo("restricted-message");
      assertThat(tomo.communities().secrets(NAME).open(secret).join())
          .contains("restricted-secret");
      tomo.posts().comment(post(tomo, BOARD, "restricted-reply"), "restricted-comment").join();
      assertThat(tomo.search().posts("post", 10).join().items())
          .extracting(Post::text)
          .containsExactly("public-post");
    }
    ring.close();

    StringBuilder stored = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        stored.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    assertThat(stored.indexOf("public-post")).as("the scan can find text").isNotNegative();
    assertThat(stored.indexOf("restricted")).isNegative();
  }
}
