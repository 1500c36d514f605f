package io.rondo.benchmarks.soak;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.benchmarks.harness.Lab;
import io.rondo.core.identity.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The soak's processes, each on a host of the lab, and what can be done to them. */
final class Fleet {
  /** Small and light, so that six fit on two cores and a leak is large beside the heap. */
  private static final String JAVA =
      "exec \"$JAVA\" -Xmx256m -Xms48m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"
          + " -XX:MarkSweepDeadRatio=0" // Or a full collection leaves garbage that counts as live.
          + " -XX:+ExitOnOutOfMemoryError -XX:NativeMemoryTracking=summary -Djava.io.tmpdir=."
          + " -Dorg.slf4j.simpleLogger.showDateTime=true"
          + " -Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS";

  /** For any answer. Starting takes longest, above all on a busy machine. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Lab lab;
  private final Path logs;
  private final Map<Integer, Lab.Job> running = new HashMap<>();
  private final Map<String, Lab.Job> lives = new LinkedHashMap<>();
  private final Multiset<String> linesRead = HashMultiset.create();
  private int orders;

  Fleet(Lab lab, Path logs) {
    this.lab = lab;
    this.logs = logs;
  }

  void start(long seed) throws Exception {
    Secret.generate().write(lab.folder().resolve(Plan.SECRET));
    for (int host : hosts()) {
      lab.arrange("add", Plan.name(host), Integer.toString(host), "public");
    }
    startMembers(Plan.MEMBERS);
    launch(Plan.CLIENT, "client", SoakClient.class, Long.toString(seed));
    ask(Plan.CLIENT, "hello");
  }

  static List<Integer> hosts() {
    return Stream.concat(Plan.MEMBERS.stream(), Stream.of(Plan.CLIENT)).toList();
  }

  void startMembers(List<Integer> members) throws Exception {
    for (int member : members) {
      String life = Plan.name(member) + "-" + lives.size();
      launch(member, life, SoakMember.class, member + " " + quote(logs.resolve(life + ".group")));
    }
    askAll(members, "hello");
  }

  private void launch(int host, String life, Class<?> main, String arguments) throws IOException {
    String log = quote(logs.resolve(life + ".log"));
    Lab.Job job =
        lab.on(Plan.name(host), "%s %s %s 2>%s".formatted(JAVA, main.getName(), arguments, log));
    running.put(host, job);
    lives.put(life, job);
  }

  private static String quote(Path file) {
    return "'" + file.toString().replace("'", "'\\''") + "'";
  }

  private Lab.Job job(int host) {
    return requireNonNull(running.get(host));
  }

  /** Gives one of the {@link Orders}, and returns its answer. */
  @CanIgnoreReturnValue
  String ask(int host, String order) throws Exception {
    return askAll(List.of(host), order).get(0);
  }

  /** Has all work on an order at once. */
  @CanIgnoreReturnValue
  List<String> askAll(List<Integer> hosts, String order) throws Exception {
    orders++;
    for (int host : hosts) {
      OutputStream line = job(host).process().getOutputStream();
      line.write((orders + " " + order + "\n").getBytes(UTF_8));
      line.flush();
    }
    List<String> answers = new ArrayList<>();
    for (int host : hosts) {
      answers.add(awaitAnswer(host, order));
    }
    return answers;
  }

  private String awaitAnswer(int host, String order) throws Exception {
    Lab.Job job = job(host);
    Pattern answer = Pattern.compile("\\[" + orders + "] (.*);");
    String what = "the answer of %s to '%s'".formatted(Plan.name(host), order);
    Lab.await(
        what, PATIENCE, () -> answer.matcher(job.output()).find() || !job.process().isAlive());
    Matcher matcher = answer.matcher(job.output());
    checkState(matcher.find(), "%s has ended: %s", Plan.name(host), job.output());
    return matcher.group(1);
  }

  void kill(List<Integer> hosts) {
    hosts.forEach(host -> job(host).process().destroyForcibly());
    hosts.forEach(host -> job(host).process().onExit().join());
  }

  void signal(String signal, List<Integer> hosts) throws Exception {
    for (int host : hosts) {
      shell("kill -" + signal + " " + job(host).process().pid());
    }
  }

  void shell(String line) throws Exception {
    lab.on(Plan.name(Plan.CLIENT), line).finish();
  }

  /** Drops every packet between {@code side} and the other hosts, with no word to the sender. */
  void cutOff(List<Integer> side) throws Exception {
    for (int host : hosts()) {
      String across =
          hosts().stream()
              .filter(other -> side.contains(other) != side.contains(host))
              .map(Lab::address)
              .collect(Collectors.joining(", ", "ip saddr { ", " }"));
      lab.arrange("drop", Plan.name(host), across);
    }
  }

  void reconnect() throws Exception {
    for (int host : hosts()) {
      lab.arrange("drop", Plan.name(host));
    }
  }

  /** Returns the broken guarantees that processes have told of since the last call. */
  List<String> newlyBroken() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Map.Entry<String, Lab.Job> life : lives.entrySet()) {
      List<String> lines = life.getValue().output().lines().toList();
      lines.stream()
          .skip(linesRead.setCount(life.getKey(), lines.size()))
          .filter(line -> line.startsWith(Orders.BROKEN))
          .forEach(
              line -> broken.add(life.getKey() + ": " + line.substring(Orders.BROKEN.length())));
    }
    return broken;
  }

  /**
   * Returns what each life of each member heard in the group, but for a line that was cut short.
   */
  List<Transcript> transcripts() throws IOException {
    List<Transcript> all = new ArrayList<>();
    for (String life : lives.keySet()) {
      Path file = logs.resolve(life + ".group");
      if (Files.exists(file)) {
        String text = Files.readString(file);
        all.add(
            new Transcript(life, text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()));
      }
    }
    return all;
  }
}
