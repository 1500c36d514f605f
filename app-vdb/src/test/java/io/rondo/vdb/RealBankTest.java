package io.rondo.vdb;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rondo.core.Node;
import io.rondo.core.Registration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Transfers from many threads, on real sockets and disks, while ranges split and members die. */
@Timeout(600)
class RealBankTest {
  private static final int TELLERS = 4;
  private static final int TRANSFERS_A_PHASE = 40;

  @TempDir Path folder;

  private interface Ring {
    void start(List<Integer> members) throws Exception;

    void kill(List<Integer> members) throws Exception;
  }

  @Test
  void survivesMembersThatHalt() throws Exception {
    List<String> addresses = Member.plan(folder);
    Node[] nodes = new Node[3];
    Registration[] hosts = new Registration[3];
    play(
        addresses,
        List.of(List.of(0, 1, 2)),
        new Ring() {
          @Override
          public void start(List<Integer> members) {
            for (int i : members) {
              nodes[i] = Member.start(folder, addresses, i);
              hosts[i] =
                  Databases.host(
                      nodes[i],
                      Member.hosting(folder, i)
                          .splitPast(2048, 1 << 20)
                          .balanceEvery(Duration.ofMillis(200)));
            }
            members.forEach(i -> nodes[i].ready(Duration.ofMinutes(1)).join());
          }

          @Override
          public void kill(List<Integer> members) {
            members.forEach(i -> nodes[i].halt());
            members.forEach(i -> hosts[i].close());
          }
        });
  }

  @Test
  void survivesKillNine() throws Exception {
    assumeTrue(
        Integer.getInteger("rondo.seeds", 24) > 24, "it starts a dozen JVMs, so only with -Plong");
    List<String> addresses = Member.plan(folder);
    Process[] processes = new Process[3];
    play(
        addresses,
        List.of(List.of(0), List.of(1), List.of(0, 1, 2), List.of(2), List.of(0, 1, 2)),
        new Ring() {
          @Override
          public void start(List<Integer> members) throws IOException {
            for (int i : members) {
              processes[i] = Member.spawn(folder, addresses, i);
            }
            for (int i : members) {
              Member.await(processes[i]);
            }
          }

          @Override
          public void kill(List<Integer> members) {
            members.forEach(i -> processes[i].toHandle().destroyForcibly());
            members.forEach(i -> processes[i].onExit().join());
          }
        });
  }

  private void play(List<String> addresses, List<List<Integer>> deaths, Ring ring)
      throws Exception {
    ring.start(List.of(0, 1, 2));
    ExecutorService threads = Executors.newCachedThreadPool();
    AtomicBoolean open = new AtomicBoolean(true);
    try (Node client = Member.builder(folder, addresses).client().start();
        Database db = Databases.create(client, "bank", 2)) {
      Bank bank = new Bank(db);
      List<Future<?>> tellers = new ArrayList<>();
      for (int i = 0; i < TELLERS; i++) {
        SplittableRandom random = new SplittableRandom(i);
        tellers.add(
            threads.submit(
                () -> {
                  while (open.get()) {
                    bank.transfer(db, random);
                    if (random.nextInt(10) == 0) {
                      bank.audit(db);
                    }
                  }
                }));
      }
      List<Consumer<Node>> backups = new ArrayList<>();
      for (List<Integer> victims : deaths) {
        awaitTransfers(bank, tellers);
        for (int before = backups.size(); backups.size() == before; ) {
          try {
            backups.add(bank.backUp(client, folder.resolve("backup-" + before)));
          } catch (SqlException e) {
            Bank.expect(e);
          }
        }
        try {
          db.split("accounts", 2 + victims.size());
        } catch (SqlException e) {
          Bank.expect(e);
        }
        ring.kill(victims);
        ring.start(victims);
      }
      awaitTransfers(bank, tellers);
      open.set(false);
      for (Future<?> teller : tellers) {
        teller.get();
      }
      bank.close(db);
      backups.forEach(check -> check.accept(client));
    } finally {
      open.set(false);
      threads.shutdown();
      ring.kill(List.of(0, 1, 2));
    }
  }

  private static void awaitTransfers(Bank bank, List<Future<?>> tellers) throws Exception {
    for (int goal = bank.acknowledged.size() + TRANSFERS_A_PHASE;
        bank.acknowledged.size() < goal;
        Thread.sleep(20)) {
      for (Future<?> teller : tellers) {
        if (teller.isDone()) {
          teller.get();
        }
      }
    }
  }
}
