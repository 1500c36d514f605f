package io.rondo.benchmarks.vpn;

import io.rondo.benchmarks.harness.Lab;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.datagram.Channel;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import io.rondo.vpn.DevicePort;
import io.rondo.vpn.DeviceSpec;
import io.rondo.vpn.Lan;
import io.rondo.vpn.LanSpec;
import io.rondo.vpn.LanStatus;
import io.rondo.vpn.Vpn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A hub or a peer with default settings, as {@code rondo node --hub} and {@code rondo vpn up} run
 * them. A peer keeps its present path in a file.
 */
public final class VpnProcess {
  private static final int PORT = 7400;

  private VpnProcess() {}

  /** Takes {@code hub ADDRESS}, or a host's name and its device's {@code CIDR}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Network network = Network.withSecret(Path.of("network.secret"));
    Node.Builder builder = Node.builder(network, Chord.routing()).join(Lab.address(1) + ":" + PORT);
    if (args[0].equals("hub")) {
      Vpn.hub(builder.listen(args[1] + ":" + PORT).start()).join();
      System.out.println("ready");
      return;
    }
    LanSpec spec = LanSpec.withSecret("bench", Secret.read(Path.of("lan.secret")));
    Vpn vpn = Vpn.on(builder.client().start()).join();
    Lan lan = vpn.join(spec, DevicePort.tap(DeviceSpec.addressed(args[1]))).join();
    while (!lan.ended().isDone()) {
      for (LanStatus.Tunnel peer : lan.status().join().peers()) {
        Channel.Status path = peer.path();
        String via = path.via().map(Address::host).orElse("");
        Path draft =
            Files.writeString(
                Path.of(args[0] + ".new"), (path.direct() ? "direct " : "relayed ") + via);
        Files.move(draft, Path.of(args[0] + ".path"), StandardCopyOption.ATOMIC_MOVE);
      }
      Thread.sleep(200);
    }
  }
}
