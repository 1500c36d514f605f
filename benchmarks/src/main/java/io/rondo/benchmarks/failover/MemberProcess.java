package io.rondo.benchmarks.failover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rondo.benchmarks.harness.Jvm;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A member with default settings and its data on disk, in a JVM of its own. */
public record MemberProcess(Process process, String address) {

  /** Returns once the member has caught up. */
  public static MemberProcess start(Path secret, List<String> seeds) throws IOException {
    String scratch = "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir");
    List<String> command = Jvm.command(MemberProcess.class, List.of(scratch), secret.toString());
    command.addAll(seeds);
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return new MemberProcess(
        process, requireNonNull(process.inputReader(UTF_8).readLine(), "a member did not start"));
  }

  /** Sends SIGKILL. */
  public void kill() {
    process.destroyForcibly();
  }

  /** Serves until its standard input ends, so that it cannot outlive the trial. */
  public static void main(String[] args) throws IOException {
    Node node =
        Node.builder(Network.withSecret(Path.of(args[0])), Chord.routing())
            .dataDirectory(Files.createTempDirectory("member"))
            .join(Arrays.copyOfRange(args, 1, args.length))
            .start();
    node.ready().join();
    System.out.println(node.address());
    System.in.transferTo(OutputStream.nullOutputStream());
    node.halt();
  }
}
