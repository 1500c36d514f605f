package io.rondo.benchmarks.vpn;

import io.rondo.benchmarks.harness.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Sets up SoftEther and tinc between the lab's two hosts, each on a subnet of its own. */
@SuppressWarnings("InlineFormatString") // The files read best side by side.
final class Rivals {
  static final String TINC = "10.8.0.2";
  static final String SOFTETHER = "10.9.0.2";
  static final String SOFTETHER_BY_HUB = "10.10.0.2";

  /** Written before the first start, as by default it registers itself and keeps dialling out. */
  private static final String SERVER_CONFIG =
      """
      declare root
      {
      declare DDnsClient
      {
      bool Disabled true
      }
      declare ListenerList
      {
      declare Listener0
      {
      bool Enabled true
      uint Port 443
      }
      }
      declare ServerConfiguration
      {
      bool DisableNatTraversal true
      bool DisableGetHostNameWhenAcceptTcp true
      bool EnableVpnAzure false
      bool NoUdpAcceleration true
      bool UseKeepConnect false
      }
      declare VirtualHUB
      {
      }
      }
      """;

  private static final String CLIENT_CONFIG =
      """
      declare root
      {
      declare AccountDatabase
      {
      %s
      }
      declare Config
      {
      bool AllowRemoteConfig false
      bool UseKeepConnect false
      }
      }
      """;

  /** With "/tcp" and no UDP acceleration, it never asks its makers' NAT traversal service. */
  private static final String ACCOUNT =
      """
      declare Account%1$s
      {
      declare ClientAuth
      {
      uint AuthType 0
      string Username u
      }
      declare ClientOption
      {
      string AccountName %1$s
      uint AdditionalConnectionInterval 1
      string DeviceName %1$s
      string Hostname %2$s/tcp
      string HubName lan
      uint MaxConnection 1
      bool NoUdpAcceleration true
      uint NumRetry 100
      uint Port 443
      uint RetryInterval 1
      bool UseEncrypt true
      }
      }
      """;

  private final Lab lab;

  Rivals(Lab lab) {
    this.lab = lab;
  }

  void startTinc() throws IOException, InterruptedException {
    for (String host : List.of(Hosts.LEFT, Hosts.RIGHT)) {
      Path home = Files.createDirectory(lab.folder().resolve("tinc-" + host));
      Files.createSymbolicLink(
          home.resolve("hosts"), Files.createDirectories(lab.folder().resolve("hosts")));
      boolean left = host.equals(Hosts.LEFT);
      Files.writeString(
          home.resolve("tinc.conf"),
          "Name = %s\nMode = switch\nInterface = tinc\n%s"
              .formatted(host, left ? "ConnectTo = right\n" : ""));
      Files.writeString(
          home.resolve("hosts/" + host), left ? "" : "Address = " + Hosts.RIGHT_ADDRESS + "\n");
      lab.on(host, "tincd -c tinc-%s -K </dev/null".formatted(host)).finish();
    }
    for (String host : List.of(Hosts.RIGHT, Hosts.LEFT)) {
      lab.on(
          host,
          "exec tincd -D -c \"$PWD/tinc-%1$s\" --pidfile \"$PWD/tinc-%1$s/pid\"".formatted(host));
      address(host, "tinc", TINC);
    }
  }

  /** One server is on the right host, bridged to a TAP device, and the other on a hub. */
  void startSoftEther() throws Exception {
    for (String host : List.of(Hosts.RIGHT, "hub1")) {
      start(host, "server", SERVER_CONFIG);
      String admin = "localhost:443/tcp /SERVER";
      command(host, admin, "HubCreate lan /PASSWORD:");
      command(host, admin + " /ADMINHUB:lan", "UserCreate u /GROUP:none /REALNAME:none /NOTE:none");
      command(host, admin + " /ADMINHUB:lan", "UserAnonymousSet u");
    }
    command(Hosts.RIGHT, "localhost:443/tcp /SERVER", "BridgeCreate lan /DEVICE:near /TAP:yes");
    address(Hosts.RIGHT, "tap_near", SOFTETHER);
    String accounts =
        ACCOUNT.formatted("near", Hosts.RIGHT_ADDRESS) + ACCOUNT.formatted("far", Lab.address(1));
    for (String host : List.of(Hosts.LEFT, Hosts.RIGHT)) {
      start(host, "client", CLIENT_CONFIG.formatted(accounts));
      connect(host, "far", SOFTETHER_BY_HUB);
    }
    connect(Hosts.LEFT, "near", SOFTETHER);
  }

  /** Its folders are fixed, so each copy gets its own mounted over them. */
  private void start(String host, String role, String config) throws Exception {
    Path home = lab.folder().resolve(host + "-" + role);
    Files.writeString(
        Files.createDirectories(home.resolve("softether")).resolve("vpn_" + role + ".config"),
        config);
    lab.on(
        host,
        """
        mount --bind %s /var/lib
        for d in /run /var/log; do mount -t tmpfs none $d; mkdir $d/softether; done
        exec vpn%s execsvc"""
            .formatted(home.getFileName(), role));
    String port = role.equals("server") ? ":443 " : ":993";
    Lab.await("SoftEther's " + role, () -> lab.on(host, "ss -ltn").finish().contains(port));
  }

  private void connect(String host, String name, String subnet) throws Exception {
    String client = "localhost /CLIENT";
    command(host, client, "NicCreate " + name);
    command(host, client, "AccountNicSet %1$s /NICNAME:%1$s".formatted(name));
    command(host, client, "AccountConnect " + name);
    address(host, "vpn_" + name, subnet);
  }

  private void command(String host, String target, String command)
      throws IOException, InterruptedException {
    String own = "for d in /run /var/log /var/lib; do mount -t tmpfs none $d; done; ";
    lab.on(host, own + "vpncmd %s /CMD %s </dev/null".formatted(target, command)).finish();
  }

  /** The right host gets {@code far}, and the left the address before it. */
  private void address(String host, String device, String far)
      throws IOException, InterruptedException {
    String own = host.equals(Hosts.RIGHT) ? far : far.replaceFirst("2$", "1");
    lab.on(
            host,
            "until ip link set %1$s up; do sleep 0.1; done; ip address add %2$s/24 dev %1$s"
                .formatted(device, own))
        .finish();
  }
}
