package io.rondo.vdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One of three members on disk and real sockets: in this process, or in one of its own. */
final class Member {
  private Member() {}

  /** Makes a network's secret in {@code folder}, and returns three addresses for its members. */
  static List<String> plan(Path folder) throws IOException {
    Secret.generate().write(folder.resolve("secret"));
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket a = new ServerSocket(0, 1, loopback);
        ServerSocket b = new ServerSocket(0, 1, loopback);
        ServerSocket c = new ServerSocket(0, 1, loopback)) {
      return Stream.of(a, b, c).map(socket -> "127.0.0.1:" + socket.getLocalPort()).toList();
    }
  }

  static Node.Builder builder(Path folder, List<String> addresses) {
    return Node.builder(Network.withSecret(folder.resolve("secret")), Chord.routing())
        .join(addresses.toArray(String[]::new));
  }

  static Node start(Path folder, List<String> addresses, int index) {
    return builder(folder, addresses)
        .listen(addresses.get(index))
        .minimumMembers(3)
        .dataDirectory(folder.resolve(index + "/data"))
        .start();
  }

  static Hosting hosting(Path folder, int index) {
    return Hosting.in(folder.resolve(index + "/ranges"));
  }

  static Process spawn(Path folder, List<String> addresses, int index) throws IOException {
    String path =
        Stream.of("java.class.path", "jdk.module.path")
            .map(System::getProperty)
            .filter(Objects::nonNull)
            .collect(joining(File.pathSeparator));
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-cp",
            path,
            Member.class.getName(),
            folder.toString(),
            String.join(",", addresses),
            "" + index)
        .redirectError(Redirect.INHERIT)
        .start();
  }

  /** Waits until a spawned member is ready. */
  static void await(Process member) throws IOException {
    assertThat(member.inputReader().readLine()).isEqualTo("ready");
  }

  /** Serves until its parent goes. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    int index = Integer.parseInt(args[2]);
    Node node = start(folder, List.of(args[1].split(",", -1)), index);
    Databases.host(node, hosting(folder, index));
    node.ready(Duration.ofMinutes(3)).join();
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
