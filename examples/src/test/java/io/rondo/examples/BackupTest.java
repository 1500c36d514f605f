package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rondo.examples.home.FolderSocket;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NodeFolders;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
final class BackupTest {
  @TempDir Path scratch;
  private User old;
  private User fresh;
  private String backup;

  @BeforeEach
  void makeUsers() {
    old = new User(scratch.resolve("a path too long for a socket's address ".repeat(3)));
    fresh = new User(scratch.resolve("fresh"));
    backup = scratch.resolve("backup").toString();
  }

  @AfterEach
  void stopNodes() {
    fresh.close();
    old.close();
  }

  @Test
  void nodeComesBackInAFreshHomeOnAnotherPort() throws IOException {
    List<String> before =
        old.node("127.0.0.1:0", "--routing", "symphony", "--http", "127.0.0.1:0").ready();
    old.ok("put", "k", "backed up");
    old.ok("backup", backup);
    old.ok("put", "k", "later");
    assertThat(old.fails(2, "backup", backup)).contains("already exists");
    assertThat(old.fails(2, "restore", backup)).contains("already holds data");
    assertThat(old.ok("get", "k")).isEqualTo("later");
    old.close();

    fresh.ok("restore", backup);
    assertThat(fresh.fails(2, "restore", backup)).contains("already holds data");
    assertThat(fresh.node(User.freeAddress()).ready()).endsWith(before.get(2), "routing=symphony");
    assertThat(fresh.ok("get", "k")).isEqualTo("backed up");
    assertThat(tokenIn(fresh)).hasSameTextualContentAs(tokenIn(old));
  }

  @Test
  void oneNodeOfThreeBringsBackEveryKeyOnceTheLossIsAccepted() throws IOException {
    String seed = User.freeAddress();
    old.node(seed).ready();
    old.node("127.0.0.1:0", "--join", seed).ready();
    old.node("127.0.0.1:0", "--join", seed).ready();
    old.ok("status", "--wait-healthy");
    old.ok("put", "k", "v");
    await().atMost(User.LIMIT).until(() -> !old.ok("status", "--json").contains("\"entries\":0"));
    assertThat(old.ok("backup", backup)).hasLineCount(3);
    old.close();

    fresh.ok("restore", backup, "--port", seed.replaceAll(".*:", ""));
    fresh.node(seed).ready();
    assertThat(fresh.ok("get", "k")).isEqualTo("v");
    User.Result status = fresh.run("status");
    assertThat(status.status()).isOne();
    assertThat(status.out()).contains("degraded", "rondo accept-loss");
    assertThat(fresh.ok("accept-loss")).contains("Accepted");
    fresh.ok("status", "--wait-healthy");
    assertThat(fresh.ok("accept-loss")).contains("nothing was accepted");
  }

  @Test
  void casAndIdentitiesComeBackAndReplaceNone() throws IOException {
    old.node("127.0.0.1:0").ready();
    old.ok("pki", "init");
    old.ok("pki", "intermediate", "servers");
    old.ok(
        "pki", "issue", "web", "--ca", "servers", "--out", scratch.resolve("web.pem").toString());
    old.ok("pki", "revoke", "web");
    old.ok("trust", "id");
    old.ok("backup", backup);

    assertThat(fresh.run("restore", backup).err()).contains("revoke again");
    assertThat(fresh.ok("pki", "list")).contains("revoked").isEqualTo(old.ok("pki", "list"));
    assertThat(fresh.ok("trust", "id")).isEqualTo(old.ok("trust", "id"));

    try (User third = new User(scratch.resolve("third"))) {
      String own = third.ok("trust", "id");
      String root = third.ok("pki", "init", "Another", "--no-network").strip();
      String before = Files.readString(Path.of(root));
      assertThat(third.run("restore", backup).err())
          .contains("Keeping the home's own trust-identity", "Keeping the home's own ca;");
      assertThat(third.ok("trust", "id")).isEqualTo(own);
      assertThat(Path.of(root)).hasContent(before);
    }
  }

  @Test
  void deskAndCharterComeBack() throws IOException {
    old.node("127.0.0.1:0", "--in-memory").ready();
    String charter = old.ok("trustees", "name", "--needed", "1", old.ok("trustees", "id").strip());
    old.ok("trustees", "accept", Files.writeString(scratch.resolve("c"), charter).toString());
    List<String> kept = List.of("ticket-desk/banned", "proxy/first-relays", "vpn-office/vlans");
    for (String file : kept) {
      Files.createDirectories(old.home.resolve(file).getParent());
      Files.writeString(old.home.resolve(file), file);
    }
    old.ok("backup", backup);
    String shown = old.ok("trustees", "show");

    fresh.ok("restore", backup);
    assertThat(fresh.ok("trustees", "show")).isEqualTo(shown).contains("charter");
    User.Running desk = fresh.new Running("trustees", "serve");
    assertThat(shown).contains(desk.ready().get(2));
    assertThat(desk.stop()).isZero();
    kept.forEach(file -> assertThat(fresh.home.resolve(file)).hasContent(file));
  }

  private static Path tokenIn(User user) throws IOException {
    return NodeFolders.all(new Home(user.home)).get(0).resolve("http-token");
  }

  @Test
  void aClubComesBackFromItsFoundersHome() throws IOException {
    old.ok("sns", "found", "Walkers", "--name", "Aiko Sato");
    User.Running client = old.new Running("sns", "serve");
    Path live = scratch.resolve("live");
    try {
      client.ready();
      old.ok("sns", "invite");
      old.ok("backup", live.toString());
    } finally {
      client.stop();
    }
    old.ok("backup", backup);
    for (String file : List.of("account/device.secret", "data/store/CURRENT", "data/backup")) {
      assertThat(live.resolve("sns").resolve(file)).exists();
      assertThat(Path.of(backup, "sns", file)).exists();
    }

    assertThat(fresh.fails(2, "sns", "invite")).contains("no account");
    fresh.ok("restore", backup);
    Path archive = scratch.resolve("mine.zip");
    fresh.ok("sns", "export", archive.toString(), "--listen", User.freeAddress());
    try (FileSystem zip = FileSystems.newFileSystem(archive)) {
      assertThat(Files.readString(zip.getPath("foaf.rdf"))).contains("Aiko Sato");
    }
    fresh.ok("sns", "invite");
  }

  @Test
  void aHomeWithNoNetworkBringsBackItsKeys() {
    String id = old.ok("trustees", "id");
    old.ok("backup", backup);
    fresh.ok("restore", backup);
    assertThat(fresh.ok("trustees", "id")).isEqualTo(id);
  }

  @Test
  void aNodeThatCannotSeeTheBackupsFolderMakesNoneOfItsOwn() throws IOException {
    old.node("127.0.0.1:0").ready();
    Path socket = NodeFolders.all(new Home(old.home)).get(0).resolve("backup.socket");
    assertThat(FolderSocket.ask(socket, "data " + Path.of(backup, "node-7400", "data")))
        .contains("cannot see or write", "ReadWritePaths");
    assertThat(Path.of(backup)).doesNotExist();
  }

  @Test
  void damagedBackupIsRefused() throws IOException {
    old.node("127.0.0.1:0").ready();
    old.ok("backup", backup);
    Files.writeString(Path.of(backup, "seeds"), "changed");
    assertThat(fresh.fails(2, "restore", backup)).contains("damaged", "seeds");
    assertThat(fresh.fails(2, "restore", old.home.toString())).contains("no backup");
    assertThat(fresh.home).doesNotExist();
  }

  @Test
  void backupNeedsARunningNodeOnDisk() {
    assertThat(old.fails(3, "backup", backup)).contains("`rondo node`");
    old.node("127.0.0.1:0", "--in-memory").ready();
    assertThat(old.fails(3, "backup", backup)).contains("in memory");
    assertThat(Path.of(backup)).doesNotExist();
  }

  @Test
  void backupWhoseListOfFilesIsCutShortIsRefused() throws IOException {
    old.node("127.0.0.1:0").ready();
    old.ok("backup", backup);
    Path sums = Path.of(backup, "SHA256SUMS");
    List<String> lines = Files.readAllLines(sums);
    Files.write(sums, lines.subList(0, 3));
    assertThat(fresh.fails(2, "restore", backup)).contains("damaged", "does not list");
    assertThat(fresh.home).doesNotExist();

    Files.writeString(sums, "\uFEFF" + String.join("\r\n", lines) + "\r\n\r\n");
    Files.createFile(Path.of(backup, ".DS_Store"));
    fresh.ok("restore", backup);
  }
}
