package io.rondo.benchmarks.harness;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Hosts in namespaces made by {@code app-vpn/lab}, which have no way out, and what runs on them.
 */
public final class Lab implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration POLL = Duration.ofMillis(100);

  private final Path folder;
  private final Path script;
  private final String name = "rondo-bench-" + ProcessHandle.current().pid();
  private final List<Job> jobs = new CopyOnWriteArrayList<>();

  /** A process, whose output and errors go to one file. */
  public record Job(String line, Process process, Path log) {
    /** Returns all that it has written so far. */
    public String output() throws IOException {
      return new String(Files.readAllBytes(log), UTF_8);
    }

    /** Waits for its end, and says whether its status was 0. */
    public boolean succeeds() throws InterruptedException {
      return process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) && process.exitValue() == 0;
    }

    /** Waits for it to succeed, and returns its output. */
    @CanIgnoreReturnValue
    public String finish() throws IOException, InterruptedException {
      checkState(succeeds(), "`%s` failed: %s", line, output());
      return output();
    }

    /** Waits until it has written {@code text}. */
    public void awaitOutput(String text) throws Exception {
      await(line, () -> output().contains(text) || !process.isAlive());
      checkState(output().contains(text), "`%s` ended: %s", line, output());
    }
  }

  /** Starts a lab with no hosts, and a folder in {@code scratch}, the module's {@code target}. */
  public Lab(Path scratch) throws IOException {
    script = scratch.resolve("../../app-vpn/lab").normalize();
    folder = Files.createTempDirectory(scratch, "lab").toAbsolutePath();
    Runtime.getRuntime().addShutdownHook(new Thread(new FutureTask<>(this::tearDown)));
  }

  private boolean tearDown() throws IOException {
    close();
    return true;
  }

  /** Returns the folder in which its commands run, and which goes with it. */
  public Path folder() {
    return folder;
  }

  /** Returns the address of the host that was added with this number. */
  public static String address(int number) {
    return "203.0.113." + number;
  }

  /** Polls until {@code condition} holds, for up to 90 seconds. */
  public static void await(String what, Callable<Boolean> condition) throws Exception {
    await(what, PATIENCE, condition);
  }

  /** Polls until {@code condition} holds. */
  public static void await(String what, Duration patience, Callable<Boolean> condition)
      throws Exception {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!condition.call()) {
      checkState(System.nanoTime() - deadline < 0, "gave up waiting for %s", what);
      Thread.sleep(POLL.toMillis());
    }
  }

  private Job spawn(List<String> command) throws IOException {
    Path log = Files.createTempFile(folder, "log", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Job job = new Job(String.join(" ", command), builder.start(), log);
    jobs.add(job);
    return job;
  }

  /** Runs the lab's script. */
  public void arrange(String... words) throws IOException, InterruptedException {
    spawn(Stream.concat(Stream.of(script.toString(), name), Stream.of(words)).toList()).finish();
  }

  /** Starts a line of shell on a host, in the lab's folder and with mounts of its own. */
  @CanIgnoreReturnValue
  public Job on(String host, String line) throws IOException {
    return spawn(List.of("ip", "netns", "exec", name + "." + host, "sh", "-ec", line));
  }

  @Override
  public synchronized void close() throws IOException {
    // The number of a process that has ended may be a stranger's by now.
    jobs.removeIf(job -> !job.process().isAlive());
    for (Job job : jobs) {
      job.process().descendants().forEach(ProcessHandle::destroyForcibly);
      job.process().destroyForcibly().onExit().join();
    }
    if (Files.exists(folder)) {
      spawn(List.of(script.toString(), name, "remove")).process().onExit().join();
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
