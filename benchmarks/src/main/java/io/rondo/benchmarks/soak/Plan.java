package io.rondo.benchmarks.soak;

import io.rondo.benchmarks.harness.Lab;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.vpn.LanSpec;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** What the soak's processes agree on: who is where, and who has which role. */
final class Plan {
  /** Hosts are known by their numbers in the lab. */
  static final List<Integer> MEMBERS = List.of(1, 2, 3, 4, 5);

  static final int CLIENT = 10;

  /** The others run from start to end, so that a leak has time to show. */
  static final List<Integer> MORTAL = List.of(3, 4, 5);

  static final List<Integer> HUBS = List.of(1, 3, 4);
  static final List<Integer> GATEWAYS = List.of(2, 5);
  static final InetSocketAddress ORIGIN = new InetSocketAddress(Lab.address(CLIENT), 8000);
  static final String SECRET = "secret";

  /** How long anything may take to work again after a heal. */
  static final Duration RECOVERY = Duration.ofSeconds(60);

  private Plan() {}

  static String name(int host) {
    return host == CLIENT ? "client" : "member" + host;
  }

  static String endpoint(int member) {
    return Lab.address(member) + ":7400";
  }

  static Node.Builder node(List<Integer> seeds) {
    return Node.builder(Network.withSecret(Path.of(SECRET)), Chord.routing())
        .join(seeds.stream().map(Plan::endpoint).toArray(String[]::new));
  }

  static LanSpec lan() {
    return LanSpec.withSecret("soak", Secret.read(Path.of(SECRET)));
  }

  /** Returns bytes that anyone can make again from {@code seed}, to check them. */
  static byte[] content(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }
}
