package io.rondo.examples.atomic;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.Lease;
import io.rondo.core.async.Futures;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Service;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rondo lock}. */
@Command(
    name = "lock",
    description = {
      "Runs a command under a lock, and exits with its status. The group is created if need be.",
      "The command finds its fencing number in RONDO_FENCE. If the lock is lost it is ended, and the status is 3."
    },
    footer = {
      "%nExamples:",
      "  rondo lock jobs backup -- ./backup.sh",
      "  rondo lock jobs backup --wait 0s -- sh -c 'echo $RONDO_FENCE'"
    })
public final class LockCommand extends NamedGroupCommand {
  private static final int SECONDS_TO_END = 2;

  @Parameters(index = "1", paramLabel = "KEY", description = "The lock.")
  private String key = "";

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "What to run, after --.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--lease",
      paramLabel = "TIME",
      description = "How long the lock outlasts a holder that has died. Default: 10s.")
  private Duration lease = Duration.ofSeconds(10);

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      description = "Exit 1 if the lock is not had within this time. Default: no limit.")
  private Duration patience = ChronoUnit.FOREVER.getDuration();

  @Override
  Exit run(Agreements agreements, Terminal terminal) throws IOException {
    Atomics locks = agreements.atomics(name).join();
    AtomicReference<Exit> exit = new AtomicReference<>(Exit.NO);
    Service.untilStopped(
        stop -> {
          CompletableFuture<Optional<Lease>> bid = locks.tryLock(key, lease, patience);
          if (stop.comesBefore(bid) && bid.cancel(false)) {
            throw new Failure(Exit.COULD_NOT_ASK, "stopped while waiting for the lock '%s'", key);
          }
          Lease held = bid.join().orElse(null);
          if (held == null) {
            terminal.note("rondo: the lock '%s' is taken", key);
            return;
          }
          try {
            exit.set(runUnder(held, stop, terminal));
          } finally {
            // A release that fails costs the next holder no more than the wait for the lease.
            held.release().exceptionally(failure -> false).join();
          }
        });
    return requireNonNull(exit.get());
  }

  private Exit runUnder(Lease held, Stop stop, Terminal terminal) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    Map<String, String> environment = builder.environment();
    environment.putAll(terminal.environment());
    environment.put("RONDO_FENCE", Long.toString(held.fence()));
    // The launcher changes the locale for the JVM's sake, and keeps the caller's here.
    String locale = environment.remove("RONDO_LC_ALL");
    if (locale != null) {
      environment.compute("LC_ALL", (variable, ours) -> Strings.emptyToNull(locale));
    }
    Process child;
    try {
      child = builder.start();
    } catch (IOException e) {
      throw Failure.badInput(
              "cannot run '%s': %s", command.get(0), Throwables.getRootCause(e).getMessage())
          .causedBy(e);
    }
    boolean stopped = stop.comesBefore(CompletableFuture.anyOf(child.onExit(), held.ended()));
    if (!stopped && held.isHeld()) {
      return new Exit(child.exitValue());
    }
    end(child);
    throw new Failure(
        Exit.COULD_NOT_ASK,
        "%s while the command ran under the lock '%s'",
        stopped ? "stopped" : "the lease was lost",
        key);
  }

  /** Its own children too, or a shell's would work on without the lock. */
  private static void end(Process child) {
    List<ProcessHandle> family =
        Stream.concat(Stream.of(child.toHandle()), child.descendants()).toList();
    family.forEach(ProcessHandle::destroy);
    Futures.map(family, ProcessHandle::onExit)
        .thenApply(all -> true)
        .completeOnTimeout(false, SECONDS_TO_END, TimeUnit.SECONDS)
        .join();
    family.forEach(ProcessHandle::destroyForcibly);
  }
}
