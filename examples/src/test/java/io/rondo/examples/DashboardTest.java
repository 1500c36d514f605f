package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.Closer;
import io.rondo.chord.Chord;
import io.rondo.core.Bucket;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.transport.Address;
import io.rondo.examples.Browser.Window;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** {@code rondo node --http}, as an operator starts it and a browser shows it. */
@Timeout(300)
final class DashboardTest {
  private static final String SCRIPT = "<img src=x onerror=ran=1><script>ran=1</script>";

  @TempDir Path folder;
  private final Closer closer = Closer.create();

  @AfterEach
  void stop() throws IOException {
    closer.close();
  }

  @Test
  void showsTheRingALookupTheLoadAndAToken() throws IOException {
    Browser browser = new Browser(folder.resolve("profile"));
    closer.register(browser::close);
    User user = new User(folder.resolve("home"));
    closer.register(user::close);
    String seed = User.freeAddress();
    User.Running first = user.node(seed, "--in-memory", "--http", "127.0.0.1:0");
    String url = Iterables.getLast(first.ready()).replace("http=", "");
    Path tokenFile = user.home.resolve("node-" + Address.parse(seed).port()).resolve("http-token");
    assertThat(first.err.toString(UTF_8)).contains(url, tokenFile.toString());
    assertThat(Files.getPosixFilePermissions(tokenFile))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    String token = Files.readString(tokenFile).strip();

    Window page = browser.open(url).sees("Paste its token").look("sign-in");
    page.paste("[name=token]", "0".repeat(64))
        .type("[name=token]", Keys.ENTER)
        .sees("not this node's token");
    page.visit(url + "/#token=" + token)
        .sees("1 member")
        .sees("No member is in a group")
        .look("one-member");
    assertThat(page.url()).doesNotContain(token);

    Node second = member(user, seed);
    Node third = member(user, seed);
    Bucket<String> bucket = second.bucket("default", String.class);
    String key =
        IntStream.iterate(0, i -> i + 1)
            .mapToObj(i -> SCRIPT + "/?#" + i)
            .filter(
                each -> second.lookup(bucket.positionOf(each)).join().owner().equals(third.self()))
            .findFirst()
            .orElseThrow();
    bucket.put(key, SCRIPT + "埼玉").join();
    bucket.putAll(IntStream.range(0, 500).boxed().collect(toMap(i -> "key" + i, i -> ""))).join();
    page.finds(
        "[...document.querySelectorAll('.gauge')].filter(it => it.innerText > 500).length == 3");
    page.sees("3 members").finds("document.querySelectorAll('#ring .member.healthy').length == 3");
    page.paste("[name=key]", key).type("[name=key]", Keys.ENTER);
    page.sees(key + " lies at").sees("1 hop away, on " + third.address()).sees(SCRIPT + "埼玉");
    page.finds("document.querySelectorAll('#route .hop').length == 1").look("lookup");

    page.type("tr[data-id='" + third.id() + "'] button", Keys.ENTER);
    page.finds("document.querySelector('#ring .member.chosen').dataset.id == '" + third.id() + "'");
    page.sees("The token is at").finds("document.querySelectorAll('.group .seat').length == 2");
    assertThat(page.evaluate("document.querySelector('.group h3').textContent")).isEqualTo(SCRIPT);
    assertThat(page.evaluate("!!window.ran || !!document.querySelector('main img, main script')"))
        .isEqualTo(false);

    third.close();
    page.finds("document.querySelectorAll('#ring .member').length == 2");
    assertThat(first.stop()).isZero();
    page.sees("the node does not answer").look("stopped");
  }

  private Node member(User user, String seed) {
    Node node =
        Node.builder(Network.withSecret(user.home.resolve("secret")), Chord.routing())
            .join(seed)
            .start();
    closer.register(node::halt);
    node.ready().join();
    node.group(SCRIPT).join((sender, message) -> {}).join();
    return node;
  }

  @Test
  void badOptionsAreRefusedWithTheirCause() throws IOException {
    User user = new User(folder);
    String[] node = {"node", "--in-memory", "--listen", "127.0.0.1:0"};
    Function<String, String[]> with =
        options -> ObjectArrays.concat(node, options.split(" ", -1), String.class);
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(user.fails(3, with.apply("--http 127.0.0.1:" + taken.getLocalPort())))
          .contains("cannot listen", "--http HOST:PORT");
    }
    Path weak = Files.writeString(folder.resolve("weak"), "hunter2");
    assertThat(user.fails(2, with.apply("--http-token-file " + weak))).contains("needs --http");
    String http = "--http 127.0.0.1:0 --http-token-file ";
    assertThat(user.fails(2, with.apply(http + weak))).contains("rondo secret");
    assertThat(user.fails(2, with.apply(http + folder.resolve("secret"))))
        .contains("network's secret");
  }

  @Test
  void aNodeWithoutHttpLoadsNoWebServer() throws IOException {
    User user = new User(folder.resolve("home"));
    Path classes = folder.resolve("classes.log");
    user.environment.put("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + classes);
    try (Processes processes = new Processes(user, folder)) {
      processes.start("C", "node --in-memory --listen 127.0.0.1:0").awaitReady();
    }
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("HttpOptions"))
        .noneMatch(line -> line.contains("io.vertx."));
  }
}
