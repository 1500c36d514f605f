package io.rondo.benchmarks.vpn;

import static java.util.Objects.requireNonNull;

import io.rondo.benchmarks.harness.Lab;
import io.rondo.core.identity.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rondo between the lab's two hosts, with a hub on each of the others. */
final class RondoLan {
  static final String FAR = "10.7.0.2";

  private final Lab lab;
  private final Map<String, Lab.Job> hubs = new HashMap<>();

  RondoLan(Lab lab) {
    this.lab = lab;
  }

  void start(List<String> flags) throws Exception {
    Secret.generate().write(lab.folder().resolve("network.secret"));
    Secret.generate().write(lab.folder().resolve("lan.secret"));
    String java =
        "exec \"$JAVA\" %s %s ".formatted(String.join(" ", flags), VpnProcess.class.getName());
    for (int i = 1; i <= Hosts.HUBS; i++) {
      hubs.put(Lab.address(i), lab.on("hub" + i, java + "hub " + Lab.address(i)));
    }
    for (Lab.Job hub : hubs.values()) {
      hub.awaitOutput("ready");
    }
    lab.on(Hosts.LEFT, java + Hosts.LEFT + " 10.7.0.1/24");
    lab.on(Hosts.RIGHT, java + Hosts.RIGHT + " " + FAR + "/24");
    awaitPath("direct");
  }

  private String pathOf(String host) throws IOException {
    Path file = lab.folder().resolve(host + ".path");
    return Files.exists(file) ? Files.readString(file) : "";
  }

  /** Waits until both ends are {@code direct}, or {@code relayed}. */
  void awaitPath(String kind) throws Exception {
    Lab.await("a " + kind + " path", () -> isOn(kind));
  }

  boolean isOn(String kind) throws IOException {
    return pathOf(Hosts.LEFT).startsWith(kind) && pathOf(Hosts.RIGHT).startsWith(kind);
  }

  /** Sends SIGKILL to the hub that carries what the right host sends. */
  void killHubInUse() throws IOException {
    requireNonNull(hubs.remove(pathOf(Hosts.RIGHT).replace("relayed ", "")))
        .process()
        .destroyForcibly();
  }
}
