package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaNetworkTest {
  private final List<User.Running> servers = new ArrayList<>();
  @TempDir Path folder;
  private User office;
  private User laptop;
  private String address;

  @BeforeEach
  void moveIn() throws IOException {
    office = new User(folder.resolve("office"));
    laptop = new User(folder.resolve("laptop"));
    address = User.freeAddress();
  }

  @AfterEach
  void stop() {
    servers.forEach(User.Running::stop);
    laptop.close();
    office.close();
  }

  private User.Running serve() {
    User.Running server = office.new Running("pki", "serve");
    servers.add(server);
    server.ready();
    return server;
  }

  private String invite(String file) {
    String path = folder.resolve(file).toString();
    office.ok("invite", "laptop", "--out", path, "--hub", "--lan", "office");
    return path;
  }

  @Test
  void aClubsMachinesHaveNamesAndARevokedOneIsOut() throws IOException {
    office.ok("pki", "init", "Acme");
    office.node(address).ready();
    serve();
    office.ok("sns", "found", "Walkers", "--name", "Aiko", "--endorsements");
    assertThat(office.fails(2, "sns", "invite")).contains("--machine NAME");
    assertThat(office.fails(2, "sns", "invite", "--machine", "a b")).contains("not 'a b'");
    byte[] invitation = office.ok("sns", "invite", "--machine", "ben").getBytes(UTF_8);
    assertThat(laptop.pipe(invitation, "sns", "join", "-", "--name", "Ben").err())
        .contains("Certified as 'ben'");
    byte[] fromBen = laptop.ok("sns", "invite").getBytes(UTF_8);
    assertThat(
            new User(folder.resolve("cho")).pipe(fromBen, "sns", "join", "-", "--name", "C").err())
        .contains("rondo join FILE")
        .doesNotContain("secret");

    User.Running client = laptop.new Running("sns", "serve", "--listen", User.freeAddress());
    servers.add(client);
    client.ready();
    await().atMost(User.LIMIT).until(() -> Files.exists(laptop.home.resolve("sns/listen")));
    office.ok("pki", "revoke", "ben");
    await().atMost(User.LIMIT).until(() -> laptop.run("sns", "invite").err().contains("revoked"));
    assertThat(client.end()).isEqualTo(3);
    assertThat(laptop.fails(3, "sns", "invite")).contains("revoked");
  }

  @Test
  void aMachineIsInvitedWorksIsRevokedAndIsInvitedAgain() throws IOException {
    office.ok("pki", "init", "Acme");
    office.node(address).ready();
    User.Running server = serve();
    String invitation = invite("first.invite");

    String text = Files.readString(Path.of(invitation));
    Path cut = Files.writeString(folder.resolve("cut.invite"), text.replaceFirst(".{40}\\.", "."));
    assertThat(laptop.fails(2, "join", cut.toString()))
        .contains("cut.invite", "not a whole invitation");
    Files.writeString(Path.of(invitation), "\uFEFF" + text.replace("\n", "\r\n"));
    assertThat(laptop.run("join", invitation).err()).contains("'laptop'", "[hub, lan:office]");
    assertThat(new User(folder.resolve("thief")).fails(3, "join", invitation))
        .contains("been used");
    assertThat(laptop.fails(2, "invite", "friend")).contains("CA is not in the home");
    User.Running member = laptop.node(User.freeAddress(), "--in-memory");
    member.ready();
    laptop.ok("put", "tomo", "Saitama");
    assertThat(office.ok("get", "tomo")).isEqualTo("Saitama");

    String backup = folder.resolve("backup").toString();
    office.ok("backup", backup);
    User spare = new User(folder.resolve("spare"));
    spare.ok("restore", backup);
    assertThat(spare.ok("ring").lines()).hasSize(2);

    User.Running watch = laptop.new Running("watch", "tomo");
    servers.add(watch);
    await().atMost(User.LIMIT).until(() -> watch.out.size() > 0);
    server.stop();
    office.ok("pki", "revoke", "laptop");
    await().atMost(User.LIMIT).until(() -> member.err.toString(UTF_8).contains("is revoked"));
    assertThat(member.stop()).isEqualTo(3);
    await().atMost(User.LIMIT).until(() -> watch.err.toString(UTF_8).contains("is revoked"));
    assertThat(laptop.fails(3, "get", "tomo")).contains("'laptop' is revoked", "rondo join");

    serve();
    laptop.ok("join", invite("second.invite"));
    assertThat(laptop.ok("ring").lines()).hasSize(1);
  }

  @Test
  void aNetworkWhoseCrlsExpiredRecoversWhenTheCaServes() {
    office.ok("pki", "init", "--crl-lifetime", "2s");
    User.Running node = office.node(address, "--in-memory");
    node.ready();
    await().atMost(User.LIMIT).until(() -> node.err.toString(UTF_8).contains("Cut off"));
    assertThat(office.fails(3, "ring")).contains("unknown status", "rondo pki serve");

    serve();

    await().atMost(User.LIMIT).until(() -> office.run("ring").status() == 0);
  }

  @Test
  void inASecretNetworkTheCaOnlyPublishes() {
    office.node(address, "--in-memory").ready();
    office.ok("pki", "init");
    serve();

    assertThat(office.ok("pki", "find", "--subject", "CN=Rondo CA")).contains("BEGIN CERTIFICATE");
    assertThat(Files.exists(office.home.resolve("machine"))).isFalse();
    assertThat(office.fails(2, "invite", "laptop", "--hub")).contains("a network that a CA runs");
    assertThat(office.fails(2, "pki", "init")).contains("already a CA");
  }
}
