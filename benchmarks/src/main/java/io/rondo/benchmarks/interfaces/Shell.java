package io.rondo.benchmarks.interfaces;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs lines as a user would type them, with the launcher as {@code rondo}, and times them. */
final class Shell implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Process> started = new CopyOnWriteArrayList<>();

  /** What a line printed last, how long that took, and the memory of its largest process. */
  record Outcome(String output, double millis, double peakMegabytes) {}

  Shell(Path launcher, Path folder) {
    this.folder = folder;
    set("PATH", launcher.toAbsolutePath().getParent() + ":" + System.getenv("PATH"));
    set("RONDO_HOME", folder.resolve("home"));
  }

  void set(String variable, Object value) {
    variables.put(variable, value.toString());
  }

  /** Runs {@code line} to its end, which must be a good one. */
  Outcome run(String line, String name) throws IOException, InterruptedException {
    long began = System.nanoTime();
    Process process = start(line, name);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw failureOf(line, process);
    }
    return new Outcome(output, millisSince(began), peakMegabytes(process));
  }

  /** Runs {@code line} until it prints a line that matches {@code last}, and then stops it. */
  Outcome runUntil(String last, String line, String name) throws IOException, InterruptedException {
    long began = System.nanoTime();
    Process process = start(line, name);
    String output = await(last, line, process);
    double millis = millisSince(began);
    // The memory of a process counts only if its parent lives to wait for it.
    process
        .descendants()
        .filter(each -> each.children().findAny().isEmpty())
        .toList()
        .forEach(ProcessHandle::destroy);
    process.getInputStream().transferTo(OutputStream.nullOutputStream());
    process.waitFor();
    return new Outcome(output, millis, peakMegabytes(process));
  }

  /** Starts a service that stays until the end, and returns the words of its ready line. */
  List<String> serve(String line) throws IOException {
    return Splitter.on(' ').splitToList(await("ready .*", line, start(line, "")));
  }

  private Process start(String line, String name) throws IOException {
    int number = started.size();
    ProcessBuilder builder =
        new ProcessBuilder("time", "-qf%M", "-opeak" + number, "bash", "-c", line)
            .directory(folder.toFile())
            .redirectError(folder.resolve("errors" + number).toFile());
    builder.environment().keySet().removeAll(List.of("RONDO_JOIN", "RONDO_SECRET_FILE"));
    builder.environment().putAll(variables);
    builder.environment().put("NAME", name);
    Process process = builder.start();
    process.getOutputStream().close();
    started.add(process);
    return process;
  }

  private String await(String wanted, String line, Process process) throws IOException {
    Pattern pattern = Pattern.compile(wanted);
    CompletableFuture<Boolean> found = new CompletableFuture<>();
    var unused =
        found
            .completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
            .thenAccept(inTime -> kill(inTime ? List.of() : List.of(process)));
    Optional<String> match =
        process.inputReader(UTF_8).lines().filter(pattern.asMatchPredicate()).findFirst();
    found.complete(true);
    if (match.isEmpty()) {
      throw failureOf(line, process);
    }
    return match.get();
  }

  private IOException failureOf(String line, Process process) throws IOException {
    return new IOException(line + " failed: " + Files.readString(fileOf("errors", process)));
  }

  private double peakMegabytes(Process process) throws IOException {
    return Long.parseLong(Files.readString(fileOf("peak", process)).strip()) / 1024.0;
  }

  private Path fileOf(String kind, Process process) {
    return folder.resolve(kind + started.indexOf(process));
  }

  private static double millisSince(long began) {
    return (System.nanoTime() - began) / 1e6;
  }

  private static void kill(List<Process> processes) {
    processes.stream().flatMap(Process::descendants).forEach(ProcessHandle::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
  }

  @Override
  public void close() {
    kill(started.stream().filter(Process::isAlive).toList());
  }
}
