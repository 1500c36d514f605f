package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
@EnabledOnOs({OS.LINUX, OS.MAC})
final class AtomicCommandsTest {
  @TempDir Path scratch;
  private User user;

  @BeforeEach
  void startNode() throws IOException {
    user = new User(scratch.resolve("home"));
    user.node(User.freeAddress()).ready();
  }

  @AfterEach
  void stopNode() {
    user.close();
  }

  @Test
  void values() {
    assertThat(user.fails(3, "atomic", "get", "jobs", "k")).contains("rondo atomic create");
    String id = user.ok("atomic", "create", "jobs");
    assertThat(user.ok("atomic", "create", "jobs")).isEqualTo(id).startsWith("jobs#");
    user.fails(1, "atomic", "get", "jobs", "k");
    user.ok("atomic", "cas", "jobs", "k", "", "100%s");
    user.fails(1, "atomic", "cas", "jobs", "k", "", "b");
    assertThat(user.ok("atomic", "get", "jobs", "k")).isEqualTo("100%s\n");
    assertThat(user.fails(3, "atomic", "increment", "jobs", "k")).contains("not a whole number");
    user.ok("atomic", "set", "jobs", "k", "");
    assertThat(user.ok("atomic", "increment", "jobs", "k", "--by", "-5")).isEqualTo("-5\n");
    assertThat(user.ok("atomic", "status", "jobs")).contains(id.strip(), "\nleader ");
    assertThat(user.ok("atomic", "recover", "jobs")).isEqualTo(id);
    user.fails(2, "atomic", "create", "");
    user.fails(3, "atomic", "delete", "jobs#0123456789abcdef");
    user.ok("atomic", "delete", id.strip());
    user.fails(3, "atomic", "get", "jobs", "k");
  }

  @Test
  void locks() throws IOException {
    Path fences = scratch.resolve("fences");
    String note = "echo $RONDO_FENCE >> \"$0\"; ";
    user.fails(7, "lock", "jobs", "k", "--", "sh", "-c", note + "exit 7", fences.toString());
    User.Running holder =
        user
        .new Running(
            "lock", "jobs", "k", "--", "sh", "-c", note + "exec sleep 300", fences.toString());
    await().atMost(User.LIMIT).until(() -> Files.readAllLines(fences).size() == 2);
    assertThat(user.fails(1, "lock", "jobs", "k", "--wait", "0s", "--", "true")).contains("taken");
    assertThat(holder.stop()).isEqualTo(3);
    user.ok("lock", "jobs", "k", "--wait", "0s", "--", "sh", "-c", note, fences.toString());
    assertThat(Files.readAllLines(fences).stream().map(Long::valueOf).toList())
        .hasSize(3)
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(user.fails(2, "lock", "jobs", "k", "--", scratch + "/none")).contains("cannot run");
    assertThat(user.fails(2, "lock", "jobs", "k", "--lease", "5ms", "--", "true"))
        .contains("a second");

    user.environment.putAll(Map.of("LC_ALL", "C.UTF-8", "RONDO_LC_ALL", "POSIX"));
    user.ok("lock", "jobs", "k", "--", "sh", "-c", "test $LC_ALL$RONDO_LC_ALL = POSIX");
  }
}
