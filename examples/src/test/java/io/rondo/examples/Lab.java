package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Hosts in network namespaces of their own, made by {@code app-vpn/lab}, and what runs on them. */
final class Lab implements AutoCloseable {
  private static final String SCRIPT = Path.of("../app-vpn/lab").toAbsolutePath().toString();
  private static final String TOOLS =
      "ip nft ping iperf3 busybox tcpdump turnutils_stunclient setpriv unshare";

  /** Most of what is awaited here has happened already, so the first look is at once. */
  static final ConditionFactory SOON =
      await().atMost(User.LIMIT).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50));

  private final String name = "rondo-test-" + ProcessHandle.current().pid();
  private final Path folder;
  private final List<Job> jobs = new ArrayList<>();

  /** A process, whose output and errors go to one file. */
  record Job(Process process, Path log) {
    String output() {
      return assertDoesNotThrow(() -> new String(Files.readAllBytes(log), UTF_8));
    }

    void awaitOutput(String text) {
      SOON.until(() -> !process.isAlive() || output().contains(text));
      assertThat(output()).contains(text);
    }

    int exit() {
      return assertDoesNotThrow(
              () -> process.onExit().get(User.LIMIT.toSeconds(), TimeUnit.SECONDS), this::output)
          .exitValue();
    }

    /** Waits for it to succeed, and returns its output. */
    @CanIgnoreReturnValue
    String ok() {
      assertThat(exit()).as(output()).isZero();
      return output();
    }
  }

  /** Skips the calling tests where namespaces cannot be made. */
  Lab(Path folder) {
    this.folder = folder;
    assumeTrue(Files.exists(Path.of("/dev/net/tun")), "there is no /dev/net/tun");
    assumeTrue(
        spawn("sh", "-c", "[ $(id -u) = 0 ] && unshare --net true").exit() == 0,
        "making network namespaces takes root");
    Job missing =
        spawn("sh", "-c", "for t in " + TOOLS + "; do command -v $t >/dev/null || echo $t; done");
    assumeTrue(
        missing.ok().isEmpty(), "not installed: " + missing.output().strip().replace('\n', ' '));
  }

  private Job spawn(String... command) {
    Path log = folder.resolve("log" + jobs.size());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(variable -> variable.startsWith("RONDO_"));
    environment.merge("PATH", ":/usr/sbin:/sbin", String::concat);
    environment.put("JAVA", System.getProperty("java.home") + "/bin/java");
    environment.put("CLASSPATH", System.getProperty("java.class.path"));
    jobs.add(new Job(assertDoesNotThrow(builder::start), log));
    return jobs.get(jobs.size() - 1);
  }

  /** Runs the lab's script. */
  void arrange(String... words) {
    spawn(Stream.concat(Stream.of(SCRIPT, name), Stream.of(words)).toArray(String[]::new)).ok();
  }

  /** Starts a line of shell on a host, in the lab's folder. */
  Job on(String host, String line) {
    return spawn("sh", "-c", "exec ip netns exec \"$0\" sh -c \"$1\"", name + "." + host, line);
  }

  /** Returns the line that runs the command with a home of this name. */
  static String rondo(String home, String arguments) {
    return "\"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData %s %s --home %s"
        .formatted(Rondo.class.getName(), arguments, home);
  }

  @Override
  public void close() {
    for (Job job : jobs) {
      job.process().descendants().forEach(ProcessHandle::destroyForcibly);
      job.process().destroyForcibly().onExit().join();
    }
    arrange("remove");
  }
}
