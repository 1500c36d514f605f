package io.rondo.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.primitives.Bytes;
import io.rondo.core.identity.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The real command and real devices: two hubs, and two hosts behind each kind of NAT. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class VpnLabTest {
  private static final List<String> KINDS = List.of("public", "cone", "symmetric", "no-udp");
  private static final String NETWORK = " --secret-file network.secret --join 203.0.113.1:7400";
  private static final String UP = "vpn up office --lan-secret office.lan" + NETWORK;

  private static final ObjectMapper JSON = new ObjectMapper();

  private record Host(String kind, int number) {
    String name() {
      return "h" + number;
    }

    String address() {
      return "10.7.0." + number;
    }
  }

  private final List<Host> hosts =
      IntStream.range(0, 8).mapToObj(i -> new Host(KINDS.get(i / 2), 10 + i)).toList();
  private final Host tun = hosts.get(3);
  private final Map<String, Lab.Job> hubs = new LinkedHashMap<>();
  private final Map<Host, Lab.Job> peers = new LinkedHashMap<>();
  private final Map<Host, JsonNode> ids = new ConcurrentHashMap<>();
  private Path folder;
  private Lab lab;

  @BeforeAll
  void build(@TempDir Path temporary) {
    folder = temporary;
    lab = new Lab(folder);
    Secret.generate().write(folder.resolve("network.secret"));
    Secret.generate().write(folder.resolve("office.lan"));
    for (int i = 1; i <= 2; i++) {
      String address = "203.0.113." + i + ":7400";
      String node = "node --hub --in-memory --listen " + address + NETWORK;
      lab.arrange("add", "hub" + i, "" + i, "public");
      hubs.put(address, lab.on("hub" + i, "exec " + Lab.rondo("hub" + i, node)));
    }
    hosts.forEach(host -> lab.arrange("add", host.name(), "" + host.number(), host.kind()));
    hubs.values().forEach(hub -> hub.awaitOutput("ready "));
    for (Host host : hosts) {
      String options =
          " --address %s/24 --address fd07::%d/64%s"
              .formatted(host.address(), host.number(), host.equals(tun) ? " --tun" : "");
      peers.put(host, lab.on(host.name(), "exec " + Lab.rondo(host.name(), UP + options)));
    }
    peers.values().forEach(peer -> peer.awaitOutput("ready rondo0 "));
    until(() -> hosts.stream().allMatch(host -> status(host).get("peers").size() == 7));
  }

  @AfterAll
  void remove() {
    if (lab != null) {
      lab.close();
    }
  }

  private static void until(Callable<Boolean> condition) {
    Lab.SOON.until(condition);
  }

  private User user(Host host) {
    return new User(folder.resolve(host.name()));
  }

  private JsonNode status(Host host) {
    return assertDoesNotThrow(() -> JSON.readTree(user(host).ok("vpn", "status", "--json")));
  }

  private JsonNode tunnel(Host from, Host to) {
    JsonNode id = ids.computeIfAbsent(to, host -> status(host).get("id"));
    return status(from)
        .get("peers")
        .valueStream()
        .filter(peer -> peer.get("id").equals(id))
        .findAny()
        .orElseThrow();
  }

  private void awaitPath(Host from, Host to, String path) {
    Lab.SOON
        .alias("%s is %s to %s".formatted(from, path, to))
        .until(() -> tunnel(from, to).get("path").asText().equals(path));
  }

  private static String ping(Host to) {
    return "ping -c1 -w30 -M do -s 1352 " + to.address();
  }

  @Test
  @Order(1)
  void everyPairConnectsAndIsDirectWhereAPunchCanWork() {
    for (Host one : hosts) {
      for (Host other : hosts.subList(hosts.indexOf(one) + 1, hosts.size())) {
        boolean punchable =
            !other.kind().equals("no-udp")
                && (one.kind().equals("public") || other.kind().equals("cone"));
        awaitPath(one, other, punchable ? "direct" : "relayed");
        awaitPath(other, one, punchable ? "direct" : "relayed");
        lab.on(one.name(), ping(other)).ok();
      }
    }
    until(
        () ->
            user(hosts.get(2)).ok("vpn", "status").matches("(?s).*NAT: cone.*NAT is symmetric.*"));
  }

  @Test
  @Order(2)
  void iperfRunsBetweenEveryTwoKinds() {
    for (int to = 1; to < hosts.size(); to += 2) {
      List<Lab.Job> clients = new ArrayList<>();
      for (int from = 0; from < to; from += 2) {
        int port = 5200 + from;
        lab.on(hosts.get(to).name(), "exec iperf3 -s -1 --forceflush -p " + port)
            .awaitOutput("listening");
        String client = "exec iperf3 -R -n 1M -c %s -p %d".formatted(hosts.get(to).address(), port);
        clients.add(lab.on(hosts.get(from).name(), client));
      }
      clients.forEach(client -> assertThat(client.ok()).contains("receiver"));
    }
  }

  @Test
  @Order(3)
  void dhcpNeighbourDiscoveryAndMulticastCross() throws IOException {
    Files.writeString(
        folder.resolve("dhcp.conf"),
        "interface rondo0\nstart 10.7.0.100\nend 10.7.0.100\nlease_file leases\npidfile dhcp.pid\n");
    lab.on(hosts.get(0).name(), "exec busybox udhcpd -f -a 50 dhcp.conf").awaitOutput("started");
    assertThat(
            lab.on(hosts.get(6).name(), "busybox udhcpc -i rondo0 -f -n -q -T 1 -t 30 -s /bin/true")
                .ok())
        .contains("lease of 10.7.0.100 obtained");

    lab.on(tun.name(), "ping -c1 -w30 fd07::16").ok();
    lab.on(hosts.get(4).name(), "ping -c1 -w30 fd07::" + tun.number()).ok();
    lab.on(hosts.get(5).name(), "ping -c1 -w30 -L ff02::1%rondo0").ok();
  }

  @Test
  @Order(4)
  void standardStunClientAcceptsTheHubsAnswer() {
    assertThat(lab.on(hosts.get(2).name(), "turnutils_stunclient -p 7400 203.0.113.1").ok())
        .contains("reflexive addr: 203.0.113." + hosts.get(2).number());
  }

  @Test
  @Order(5)
  void forgedSourceAndOtherVlanGetNothingThrough() {
    Host forger = hosts.get(1);
    Host target = hosts.get(0);
    String once = "ping -c1 -W0.3 " + target.address();
    String own = status(forger).get("mac").asText();
    String setMac = "ip link set rondo0 address ";
    assertThat(
            lab.on(forger.name(), setMac + status(hosts.get(2)).get("mac").asText() + "; " + once)
                .exit())
        .isOne();
    assertThat(status(forger).at("/dropped/forged").asInt()).isPositive();
    lab.on(forger.name(), setMac + own + "; " + ping(target)).ok();

    user(target).ok("vpn", "vlan", "office", own, "20");
    assertThat(lab.on(forger.name(), once).exit()).isOne();
    user(target).ok("vpn", "vlan", "office", own, "1");
    lab.on(forger.name(), ping(target)).ok();
    assertThat(user(target).fails(2, "vpn", "vlan", "office", own, "4095")).contains("1 and 4094");
  }

  @Test
  @Order(6)
  void missingPrivilegeOrDeviceSaysWhatToDo() {
    String up = Lab.rondo("spare", UP);
    Lab.Job powerless = lab.on("hub1", "setpriv --bounding-set -net_admin " + up);
    Lab.Job bare = lab.on("hub1", "mount -t tmpfs none /dev/net && " + up.replace("spare", "bare"));
    assertThat(List.of(powerless.exit(), bare.exit())).containsOnly(3);
    assertThat(powerless.output()).contains("CAP_NET_ADMIN", "sudo");
    assertThat(bare.output()).contains("/dev/net/tun is missing", "modprobe tun");
  }

  @Test
  @Order(7)
  void hubSeesNoPlaintextAndItsDeathLosesNothing() throws IOException {
    Host sender = hosts.get(6);
    Host receiver = hosts.get(7);
    byte[] half = "the plans are in the safe ".repeat(40_000).getBytes(UTF_8);
    String hub = tunnel(sender, receiver).get("via").asText();
    Lab.Job capture =
        lab.on(
            "backbone",
            "exec tcpdump -i switch -B 16384 -U -Z root -w hub.pcap host "
                + hub.replace(":7400", ""));
    capture.awaitOutput("listening");
    Lab.Job sink = lab.on(receiver.name(), "exec busybox nc -l -p 9000 >received");
    until(() -> lab.on(receiver.name(), "ss -ltn").ok().contains(":9000"));
    Lab.Job source = lab.on(sender.name(), "exec busybox nc " + receiver.address() + " 9000");
    Lab.Job direct = lab.on(hosts.get(2).name(), "exec ping -c 200 -i 0.01 -W 30 " + tun.address());

    try (OutputStream out = source.process().getOutputStream()) {
      out.write(half);
      until(() -> Files.size(folder.resolve("received")) > half.length / 2);
      hubs.get(hub).process().destroyForcibly();
      out.write(half);
    }
    source.ok();
    sink.process().getOutputStream().close();
    sink.ok();

    assertThat(folder.resolve("received")).hasBinaryContent(Bytes.concat(half, half));
    assertThat(tunnel(sender, receiver).get("via").asText()).isNotEqualTo(hub);
    assertThat(direct.ok()).contains("200 received");
    until(() -> Files.size(folder.resolve("hub.pcap")) > half.length / 2);
    assertThat(Files.readString(folder.resolve("hub.pcap"), ISO_8859_1).indexOf("the plans"))
        .isNegative();
  }

  @Test
  @Order(8)
  void signalRemovesTheDeviceAndTellsThePeers() {
    Host leaving = hosts.get(1);
    peers.get(leaving).process().destroy();
    peers.get(leaving).ok();
    assertThat(lab.on(leaving.name(), "ip link").ok()).doesNotContain("rondo0");
    until(() -> status(hosts.get(0)).get("peers").size() == 6);
    assertThat(user(leaving).fails(3, "vpn", "status")).contains("rondo vpn up");
  }
}
