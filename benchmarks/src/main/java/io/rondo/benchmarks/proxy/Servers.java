package io.rondo.benchmarks.proxy;

import io.rondo.benchmarks.harness.Jvm;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.proxy.Gateway;
import io.rondo.proxy.LocalProxy;
import io.rondo.proxy.Relay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** The origin, Squid, and Rondo's four processes. The namespace is ours, so ports are fixed. */
final class Servers {
  static final int ORIGIN = 8000;
  static final int SQUID = 3128;
  static final int HTTP = 8118;
  static final int SOCKS = 1080;
  static final int BULK_KILOBYTES = 32_768;

  private static final String SEED = "127.0.0.1:7400";

  private Servers() {}

  /** Returns the file that the origin serves under this size. */
  static byte[] content(int kilobytes) {
    byte[] bytes = new byte[kilobytes << 10];
    new SplittableRandom(kilobytes).nextBytes(bytes);
    return bytes;
  }

  static void startOrigin(Stage stage) throws IOException, InterruptedException {
    for (int kilobytes : List.of(1, 100, BULK_KILOBYTES)) {
      Files.write(stage.write("site/" + kilobytes, ""), content(kilobytes));
    }
    String settings =
        """
        daemon off; master_process off; user root; pid nginx.pid; error_log stderr notice;
        events {}
        http {
          access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000000;
          open_file_cache max=9;
          client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
          uwsgi_temp_path .; scgi_temp_path .;
          server {
            listen 127.0.0.1:%d;
            location /cached/ { alias site/; add_header Cache-Control max-age=3600; }
            location /live/ { alias site/; add_header Cache-Control no-store; }
          }
        }
        """;
    Path file = stage.write("nginx.conf", settings.formatted(ORIGIN));
    stage.start("nginx", "nginx", "-e", "stderr", "-p", stage.folder, "-c", file);
    stage.await("nginx", "getrlimit");
  }

  static void startSquid(Stage stage) throws IOException, InterruptedException {
    String settings =
        """
        http_port 127.0.0.1:%d
        http_access allow all
        visible_hostname localhost
        dns_nameservers 127.0.0.1
        pinger_enable off
        access_log none
        cache_log /dev/null
        pid_filename none
        """;
    Path file = stage.write("squid.conf", settings.formatted(SQUID));
    stage.start("squid", "squid", "-N", "-d", 1, "-n", "rondobench", "-f", file);
    stage.await("squid", "Accepting HTTP");
  }

  static void startRondo(Stage stage) throws IOException, InterruptedException {
    for (String role : List.of("seed", "relay", "gateway", "local")) {
      stage.start(role, Jvm.command(Servers.class, List.of("-Xmx256m"), role).toArray());
    }
    stage.await("local", "ready to serve");
  }

  /** Runs one of Rondo's processes, with default settings, until it is killed. */
  public static void main(String[] args) {
    String role = args[0];
    Node.Builder builder =
        Node.builder(Network.withSecret(Secret.generate(new SplittableRandom(1))), Chord.routing())
            .timeout(Duration.ofMinutes(2));
    if (role.equals("local")) {
      builder.client();
    }
    Node node = (role.equals("seed") ? builder.listen(SEED) : builder.join(SEED)).start();
    node.ready().join();
    CompletableFuture<Void> ready =
        switch (role) {
          case "gateway" -> Gateway.builder(node).allow("127.0.0.1:" + ORIGIN).start().ready();
          case "local" ->
              LocalProxy.builder(node)
                  .http("127.0.0.1:" + HTTP)
                  .socks("127.0.0.1:" + SOCKS)
                  .start()
                  .ready();
          default -> Relay.start(node).ready();
        };
    ready.join();
    System.out.println("ready to serve");
  }
}
