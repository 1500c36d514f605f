package io.rondo.benchmarks.vpn;

import io.rondo.benchmarks.harness.Lab;
import java.io.IOException;

/** The two ends of every tunnel, and the hubs between them. */
final class Hosts {
  static final String LEFT = "left";
  static final String RIGHT = "right";
  static final String RIGHT_ADDRESS = Lab.address(12);
  static final int HUBS = 3;

  private Hosts() {}

  static void addTo(Lab lab) throws IOException, InterruptedException {
    lab.arrange("add", LEFT, "11", "public");
    lab.arrange("add", RIGHT, "12", "public");
    for (int i = 1; i <= HUBS; i++) {
      lab.arrange("add", "hub" + i, String.valueOf(i), "public");
    }
  }
}
