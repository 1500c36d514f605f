package io.rondo.core.agreement.raft;

import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * One seed's run: every kind of fault at random, then healing, after which there must be progress.
 */
final class Storm {
  private static final int MAX_SERVERS = 40;

  private final World world;
  private final SplittableRandom random;
  private long lastSeen;
  private long updates;

  private Storm(long seed, Rules rules) {
    random = new SplittableRandom(~seed);
    world = new World(seed, random.nextInt(1, 6), rules);
  }

  static World run(long seed, Rules rules) {
    try {
      Storm storm = new Storm(seed, rules);
      storm.rage();
      storm.calm();
      return storm.world;
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
    }
  }

  /** Each seed has weather of its own, since faults that are always mixed alike hide each other. */
  private void rage() {
    world.loss = sometimes(0.25);
    world.duplication = sometimes(0.3);
    world.straggling = sometimes(0.1);
    world.maxDelay = 1 << random.nextInt(1, 7);
    world.maxSync = 1 << random.nextInt(1, 9);
    world.snapshotEvery = 1 << random.nextInt(1, 9);
    double faults = random.nextDouble(0.02, 0.2);
    double changes = sometimes(0.4);
    for (int step = 0; step < 600; step++) {
      world.advance(random.nextInt(200) == 0 ? 3000 : random.nextInt(80));
      for (Server server : List.copyOf(world.servers)) {
        if (server.up && server.raft.isLeader()) {
          use(server, changes);
        } else if (server.up && random.nextInt(8) == 0) {
          server.read(found -> {});
        }
      }
      if (random.nextDouble() < faults) {
        strike();
      }
    }
  }

  private double sometimes(double most) {
    return random.nextInt(3) == 0 ? 0 : random.nextDouble(most);
  }

  private void use(Server leader, double changes) {
    switch (random.nextInt(4)) {
      case 0 -> leader.swap(lastSeen, ++updates, found -> lastSeen = leader.value);
      case 1 -> leader.read(found -> lastSeen = found);
      default -> {}
    }
    if (random.nextDouble() < changes) {
      leader.run(() -> changeRoster(leader.raft));
    }
  }

  private void changeRoster(Raft raft) {
    if (!raft.canChangeRoster()) {
      return;
    }
    Roster roster = raft.log().roster();
    Seat seat = roster.seats().get(random.nextInt(roster.seats().size()));
    if (random.nextInt(8) == 0) {
      raft.transferTo(seat.id());
    } else if (!seat.votes() && !world.server(seat.id()).wiped) {
      raft.changeRoster(roster.with(seat.promoted()));
    } else if (roster.seats().size() < random.nextInt(2, 7) && world.servers.size() < MAX_SERVERS) {
      raft.changeRoster(roster.with(World.seat(world.add(Point.NONE).id, false)));
    } else if (isViable(roster.without(seat.id()))) {
      raft.changeRoster(roster.without(seat.id()));
    }
  }

  private boolean isViable(Roster roster) {
    return new Rules().isQuorum(roster, id -> !world.server(id).wiped);
  }

  private void strike() {
    Server victim = random.nextBoolean() && world.leader() != null ? world.leader() : anyServer();
    switch (random.nextInt(12)) {
      case 0, 1 ->
          world.partition(
              new HashSet<>(List.of(victim, random.nextBoolean() ? victim : anyServer())));
      case 2 -> world.servers.forEach(other -> cutOneWay(victim, other));
      case 3 -> victim.pausedUntil = world.now + random.nextInt(3000);
      case 4, 5, 6 -> bounce(victim);
      case 7 ->
          List.copyOf(world.servers).stream()
              .filter(any -> random.nextBoolean())
              .forEach(this::bounce);
      case 8 -> wipe(victim);
      default -> world.heal();
    }
  }

  private void cutOneWay(Server victim, Server other) {
    switch (random.nextInt(3)) {
      case 0 -> world.cut(victim, other);
      case 1 -> world.cut(other, victim);
      default -> {}
    }
  }

  private Server anyServer() {
    List<Seat> seats =
        world.leader() == null ? List.of() : world.leader().raft.log().roster().seats();
    return seats.isEmpty()
        ? world.servers.get(random.nextInt(world.servers.size()))
        : world.server(seats.get(random.nextInt(seats.size())).id());
  }

  private void bounce(Server victim) {
    if (victim.up) {
      victim.crash();
      world.after(random.nextInt(random.nextBoolean() ? 20 : 2000), victim::start);
    }
  }

  /** A wiped disk takes its seat's id along. It spares a majority of any roster still in force. */
  private void wipe(Server victim) {
    if (victim.up) {
      victim.wiped = true;
      victim.wiped = world.servers.stream().allMatch(this::couldGoOn);
      if (victim.wiped) {
        victim.crash();
      }
    }
  }

  private boolean couldGoOn(Server server) {
    Log log = server.raft.log();
    return LongStream.rangeClosed(Math.max(log.base(), world.invariants.commitIndex()), log.last())
        .mapToObj(log::rosterAt)
        .allMatch(this::isViable);
  }

  private void calm() {
    world.heal();
    world.loss = 0;
    world.advance(3000);
    long before = world.invariants.commitIndex();
    long update = ++updates;
    world.await(
        "a write and a read after healing",
        30_000,
        () -> {
          Server leader = world.leader();
          if (leader != null && world.now % 100 < 10) {
            leader.swap(leader.value, update, found -> {});
            leader.read(found -> lastSeen = found);
          }
          return lastSeen == update;
        });
    world.await("every seat to catch up", 30_000, () -> world.leader() != null && isLevel(before));
    world.history.check();
  }

  private boolean isLevel(long past) {
    return world.leader().raft.log().roster().seats().stream()
        .map(seat -> world.server(seat.id()))
        .allMatch(server -> server.wiped || server.applied > past);
  }
}
