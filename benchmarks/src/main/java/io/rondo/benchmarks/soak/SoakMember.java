package io.rondo.benchmarks.soak;

import io.rondo.bloom.SearchIndex;
import io.rondo.core.Node;
import io.rondo.pki.Repository;
import io.rondo.proxy.Gateway;
import io.rondo.proxy.Relay;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Hosting;
import io.rondo.vpn.FramePort;
import io.rondo.vpn.Mac;
import io.rondo.vpn.Vpn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * A member with all that {@code rondo node} runs, which also talks in a group and echoes frames.
 */
final class SoakMember {
  private SoakMember() {}

  /** Takes its number, and the file for the group's transcript. */
  public static void main(String[] args) {
    Orders.serve(() -> start(Integer.parseInt(args[0]), Path.of(args[1])));
  }

  private static Map<String, Callable<?>> start(int number, Path transcript) throws IOException {
    Path folder = Path.of("disks", Plan.name(number));
    Node.Builder builder =
        Plan.node(Plan.MEMBERS)
            .listen(Plan.endpoint(number))
            .dataDirectory(folder.resolve("data"))
            .rule(SearchIndex.rule());
    Repository.serve(builder);
    Node node = builder.start();
    Orders.log("listening");
    Databases.host(node, Hosting.in(folder.resolve("ranges")));
    Workload.insist(() -> node.ready().join());
    Orders.log("on the ring");

    Vpn vpn = (Plan.HUBS.contains(number) ? Vpn.hub(node) : Vpn.on(node)).join();
    FramePort port = new FramePort();
    Mac mac = vpn.join(Plan.lan(), port).join().mac();
    new Thread(() -> Frames.echo(port, mac), "echo").start();

    if (Plan.GATEWAYS.contains(number)) {
      Gateway.builder(node)
          .allow(Plan.ORIGIN.getHostString() + "/32:" + Plan.ORIGIN.getPort())
          .onlyAllowed()
          .start()
          .ready()
          .join();
    }
    Relay.start(node).ready().join();
    Orders.log("on the overlays");

    Talker talker = new Talker(node, transcript);
    Orders.log("in the group");
    return Map.of("audit", talker::awaitEveryone);
  }
}
