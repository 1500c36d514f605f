package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import io.rondo.examples.cli.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Someone with a home, who runs commands in this process. */
final class User implements AutoCloseable {
  static final Duration LIMIT = Duration.ofSeconds(90);

  final Path home;
  final Map<String, String> environment = new HashMap<>();
  private final List<Running> started = new ArrayList<>();

  record Result(int status, ByteArrayOutputStream bytes, String err) {
    String out() {
      return bytes.toString(UTF_8);
    }
  }

  final class Running {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final FutureTask<Integer> status;
    private final Thread thread;

    Running(String... args) {
      Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, environment);
      status = new FutureTask<>(() -> Rondo.run(terminal, args));
      thread = new Thread(status);
      thread.start();
    }

    /** Returns the words of the ready line. */
    List<String> ready() {
      await().atMost(LIMIT).until(() -> status.isDone() || out.size() > 0);
      assertThat(out.toString(UTF_8)).as(err.toString(UTF_8)).startsWith("ready ");
      return List.of(out.toString(UTF_8).strip().split(" "));
    }

    /** Waits for it to end by itself. */
    int end() {
      await().atMost(LIMIT).until(status::isDone);
      return Futures.getUnchecked(status);
    }

    int stop() {
      thread.interrupt();
      return Futures.getUnchecked(status);
    }
  }

  User(Path home) {
    this.home = home;
    environment.put("RONDO_HOME", home.toString());
  }

  static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  Result run(String... args) {
    return pipe(new byte[0], args);
  }

  Result pipe(byte[] input, String... args) {
    return pipe(new ByteArrayInputStream(input), args);
  }

  Result pipe(InputStream input, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Rondo.run(new Terminal(input, out, err, environment), args);
    return new Result(status, out, err.toString(UTF_8));
  }

  /** Runs a command that must succeed, and returns its output. */
  String ok(String... args) {
    Result result = run(args);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  /** Runs a command that must end with {@code status} and no result, and returns its complaint. */
  String fails(int status, String... args) {
    Result result = run(args);
    assertThat(result.status()).as(result.err()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).doesNotContain("\tat ");
    return result.err();
  }

  Running node(String listen, String... options) {
    Running node =
        new Running(
            Stream.concat(Stream.of("node", "--listen", listen), Stream.of(options))
                .toArray(String[]::new));
    started.add(node);
    return node;
  }

  @Override
  public void close() {
    started.forEach(Running::stop);
  }
}
