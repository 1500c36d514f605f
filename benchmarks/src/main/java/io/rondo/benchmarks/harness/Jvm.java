package io.rondo.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Starting another JVM like this one, and measuring this one. */
public final class Jvm {
  private static final Path INTERFACES = Path.of("/proc/net/dev");
  private static final Pattern LOOPBACK = Pattern.compile("(?m)^ *lo: *(\\d+)");

  private Jvm() {}

  /**
   * Returns the command that runs {@code main} with this JVM's class path, in a list that may grow.
   */
  public static List<String> command(Class<?> main, List<String> flags, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Collects garbage, and returns the bytes of heap that are left in use. */
  public static long liveHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** Returns what loopback has carried in this network namespace, or 0 if this is not Linux. */
  public static long loopbackBytes() throws IOException {
    Matcher count = LOOPBACK.matcher(Files.exists(INTERFACES) ? Files.readString(INTERFACES) : "");
    return count.find() ? Long.parseLong(count.group(1)) : 0;
  }
}
