package io.rondo.benchmarks.soak;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** One thing that goes wrong for a while, and is then mended. */
record Fault(Kind kind, List<Integer> hosts, Duration length) {
  enum Kind {
    KILL,
    PAUSE,
    PARTITION,
    /** Every disk goes back to an earlier copy. Nothing survives that, so the checks must fail. */
    ROLL_BACK
  }

  /** Returns one fault of each sort, in any order. */
  static List<Fault> deal(Random random) {
    List<Integer> withClient = new ArrayList<>(some(2, Plan.MEMBERS, random));
    withClient.add(Plan.CLIENT);
    List<Fault> faults =
        Arrays.asList(
            of(Kind.KILL, some(1, Plan.MORTAL, random), random),
            of(Kind.KILL, some(2, Plan.MORTAL, random), random),
            of(Kind.PAUSE, some(1, Plan.MEMBERS, random), random),
            of(Kind.PAUSE, List.of(Plan.CLIENT), random),
            of(Kind.PARTITION, some(1, Plan.MEMBERS, random), random),
            of(Kind.PARTITION, some(2, Plan.MEMBERS, random), random),
            of(Kind.PARTITION, withClient, random));
    Collections.shuffle(faults, random);
    return faults;
  }

  private static Fault of(Kind kind, List<Integer> hosts, Random random) {
    // From less than a failure detector's patience to more than a call's.
    return new Fault(kind, hosts, Duration.ofSeconds(random.nextInt(1, 21)));
  }

  private static List<Integer> some(int count, List<Integer> hosts, Random random) {
    List<Integer> shuffled = new ArrayList<>(hosts);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, count);
  }

  /** Does it and mends it. */
  void strike(Fleet fleet) throws Exception {
    if (kind != Kind.ROLL_BACK && hosts.size() > 1) {
      // Two members are a majority of some keys' replicas.
      fleet.ask(Plan.CLIENT, "degrade");
    }
    switch (kind) {
      case KILL -> {
        fleet.kill(hosts);
        Thread.sleep(length.toMillis());
        fleet.startMembers(hosts);
      }
      case PAUSE -> {
        fleet.signal("STOP", hosts);
        Thread.sleep(length.toMillis());
        fleet.signal("CONT", hosts);
      }
      case PARTITION -> {
        fleet.cutOff(hosts);
        Thread.sleep(length.toMillis());
        fleet.reconnect();
      }
      case ROLL_BACK -> {
        fleet.signal("STOP", hosts);
        fleet.shell("cp -a disks earlier");
        fleet.signal("CONT", hosts);
        Thread.sleep(length.toMillis());
        fleet.kill(hosts);
        fleet.shell("rm -r disks; mv earlier disks");
        fleet.startMembers(hosts);
      }
    }
  }

  @Override
  public String toString() {
    return "%s %s for %d s"
        .formatted(
            Ascii.toLowerCase(kind.name()),
            hosts.stream().map(Plan::name).toList(),
            length.toSeconds());
  }
}
