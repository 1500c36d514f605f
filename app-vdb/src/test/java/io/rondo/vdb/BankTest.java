package io.rondo.vdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.chord.Chord;
import io.rondo.core.Node;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Peer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Transfers under faults, in the simulator. That has one thread, so whatever else happens is set
 * off from within a transfer, at a random point of it: other transfers and audits as well as
 * faults.
 */
class BankTest {
  private static final int SEEDS = Integer.getInteger("rondo.seeds", 24);
  private static final int FIRST = Integer.getInteger("rondo.firstSeed", 1);
  private static final int ROUNDS = 14;

  @Test
  void noMoneyAndNoCommitIsLost(@TempDir Path folder) {
    AtomicInteger restored = new AtomicInteger();
    AtomicInteger acknowledged = new AtomicInteger();
    int seeds = SEEDS <= 24 ? 8 : SEEDS;
    for (long seed = FIRST; seed < FIRST + seeds; seed++) {
      Simulation.run(
          seed,
          Chord.routing(),
          0,
          sim -> {
            Run run = new Run(sim, folder);
            run.play();
            acknowledged.addAndGet(run.bank.acknowledged.size());
            restored.addAndGet(run.backups.size());
          });
    }
    assertThat(acknowledged.get()).isGreaterThan(seeds * ROUNDS / 2);
    assertThat(restored.get()).isGreaterThanOrEqualTo(seeds / 2);
  }

  private record Teller(Node node, Database db) {}

  private static final class Run {
    final Simulation sim;
    final RandomGenerator random;
    final List<Node> members = new ArrayList<>();
    final List<Node> down = new ArrayList<>();
    final Node clock;
    final Teller other;
    final Bank bank;
    final Path folder;
    final List<Consumer<Node>> backups = new ArrayList<>();
    Teller teller;

    Run(Simulation sim, Path folder) {
      this.folder = folder;
      this.sim = sim;
      random = sim.random();
      for (int i = 0; i < 4; i++) {
        Node.Builder builder =
            sim.builder().dataDirectory(Path.of("member-" + i)).minimumMembers(3);
        members.add(
            builder.join(members.stream().map(Node::address).toArray(String[]::new)).start());
        Databases.host(members.get(i), Twins.BY_HAND);
      }
      members.forEach(member -> member.ready().join());
      clock = sim.addClient();
      teller = teller();
      other = teller();
      bank = new Bank(teller.db);
    }

    Teller teller() {
      Node node = sim.addClient();
      return new Teller(node, Databases.create(node, "bank", 3));
    }

    void play() {
      for (int round = 0; round < ROUNDS; round++) {
        CompletableFuture<?> meanwhile = clock.lookup(0).exceptionally(e -> null);
        for (int trips = random.nextInt(14); trips > 0; trips--) {
          meanwhile = meanwhile.thenCompose(x -> clock.lookup(0).exceptionally(e -> null));
        }
        meanwhile = meanwhile.thenRun(this::interfere);
        Teller before = teller;
        switch (random.nextInt(8)) {
          case 2 -> backUp(before);
          case 0 -> bank.audit(before.db);
          case 1 -> split(before);
          default -> bank.transfer(before.db, random);
        }
        meanwhile.join();
        if (teller == null || random.nextInt(3) == 0) {
          mend();
        }
      }
      mend();
      bank.close(other.db);
      backups.forEach(check -> check.accept(other.node));
    }

    void backUp(Teller by) {
      try {
        backups.add(bank.backUp(by.node, folder.resolve("backup-" + backups.size())));
      } catch (SqlException e) {
        Bank.expect(e);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void interfere() {
      switch (random.nextInt(12)) {
        case 0 -> crash(members.get(random.nextInt(members.size())));
        case 1 -> {
          members.forEach(this::crash);
          restart();
        }
        case 2 -> sim.partition(List.of(members.get(random.nextInt(members.size()))));
        case 3 -> sim.partition(List.of(members.get(random.nextInt(members.size())), teller.node));
        case 4, 5 -> {
          teller.node.halt();
          teller = null;
        }
        case 6 -> split(other);
        case 7 -> move();
        case 8 -> bank.audit(other.db);
        case 9 -> balance();
        default -> bank.transfer(other.db, random);
      }
    }

    void crash(Node member) {
      if (!down.contains(member)) {
        sim.crash(member);
        down.add(member);
      }
    }

    void restart() {
      for (Node member : down) {
        Node again = sim.restart(member);
        Databases.host(again, Twins.BY_HAND);
        members.set(members.indexOf(member), again);
      }
      down.clear();
    }

    void split(Teller by) {
      try {
        by.db.split(random.nextBoolean() ? "accounts" : "ledger", random.nextInt(1, 5));
      } catch (SqlException e) {
        Bank.expect(e);
      }
    }

    /** The second round forgets the decisions that the first has found. */
    void balance() {
      try {
        other.db.balance();
        other.db.balance();
      } catch (SqlException e) {
        Bank.expect(e);
      }
    }

    void move() {
      try {
        List<Peer> voters = new ArrayList<>(members.stream().map(Node::self).toList());
        voters.remove(random.nextInt(voters.size()));
        var unused =
            other.node.agreements().open(other.db.ranges("accounts").get(0).group()).moveTo(voters);
      } catch (SqlException e) {
        Bank.expect(e);
      }
    }

    void mend() {
      sim.heal();
      restart();
      sim.advanceUntil(sim::isOneRing, Duration.ofMinutes(2));
      sim.advance(Duration.ofSeconds(10));
      for (int attempt = 0; teller == null; attempt++) {
        try {
          teller = teller();
        } catch (SqlException e) {
          assertThat(attempt).as("attempts to open the database: %s", e).isLessThan(5);
        }
      }
    }
  }
}
