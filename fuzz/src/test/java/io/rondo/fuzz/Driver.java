package io.rondo.fuzz;

import com.google.common.hash.Hashing;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What Jazzer calls. It holds every target to the same bounds of memory and time. */
public final class Driver {
  private static final long MAX_ALLOCATED_BYTES = 64 << 20;
  private static final Duration MAX_CPU_TIME = Duration.ofSeconds(1);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static Target target;

  private Driver() {}

  public static void fuzzerInitialize(String[] arguments) throws Exception {
    target = Class.forName(arguments[0]).asSubclass(Target.class).getConstructor().newInstance();
    for (byte[] seed : target.seeds()) {
      Files.write(Path.of("corpus", "seed-" + Hashing.sha256().hashBytes(seed)), seed);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    if (isCheap(input)) {
      return;
    }
    // The first try may have paid for loading and instrumenting classes.
    if (!isCheap(input)) {
      throw new AssertionError("%d bytes took too much memory or time".formatted(input.length));
    }
  }

  private static boolean isCheap(byte[] input) throws Exception {
    long bytes = THREADS.getCurrentThreadAllocatedBytes();
    long nanos = THREADS.getCurrentThreadCpuTime();
    target.accept(input.clone());
    return THREADS.getCurrentThreadAllocatedBytes() - bytes <= MAX_ALLOCATED_BYTES
        && THREADS.getCurrentThreadCpuTime() - nanos <= MAX_CPU_TIME.toNanos();
  }
}
