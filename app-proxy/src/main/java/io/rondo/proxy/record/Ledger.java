package io.rondo.proxy.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.StateFolder;
import io.rondo.proxy.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a gateway with trustees keeps: each request, and the stamps of its circuit. There is a file
 * of tab-separated lines for each hour, named by the second at which it is to be deleted.
 *
 * <pre>
 * C nonce dossier
 * R nonce millis request ticket
 * </pre>
 */
public final class Ledger implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Ledger.class);
  private static final Pattern FILE = Pattern.compile("until-(\\d{1,15})\\.tsv");
  private static final long HOUR_SECONDS = 3600;
  private static final long MAX_FILE_BYTES = 1L << 30;
  private static final int MAX_UNWRITTEN_CHARS = 8 << 20;
  private static final int MAX_REQUEST_CHARS = 2048;

  private final StateFolder folder;
  private final Duration retention;
  private final InstantSource clock;
  private final ScheduledExecutorService disk =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("rondo-ledger"));
  private final Map<Long, StringBuilder> unwritten = new HashMap<>();
  private final Set<String> circuitsOfTheHour = new HashSet<>();
  private long hour;
  private volatile boolean failing;

  /** All that is known of a circuit. The gateway's own stamp is the last. */
  public record Dossier(Charter charter, String seal, List<Stamp> trail) {
    /** Says whether the trustees would refuse to open it by now. */
    public boolean hasExpired(Instant now) {
      return now.getEpochSecond() > trail.get(trail.size() - 1).expires();
    }
  }

  /** One request, with its circuit's dossier. */
  public record Case(Dossier dossier, long millis, String request, String ticket) {}

  /** Opens the ledger in {@code path}. */
  public Ledger(Path path, Duration retention, InstantSource clock) {
    this.clock = clock;
    folder = new StateFolder(path);
    this.retention = retention;
    var unused = disk.scheduleWithFixedDelay(this::write, 0, 200, MILLISECONDS);
  }

  /** Returns the clock by which its records are dated. */
  public InstantSource clock() {
    return clock;
  }

  /** Notes a request, and says whether it could. It reaches the file within a moment. */
  public synchronized boolean note(String nonce, Dossier dossier, String request, String ticket) {
    Instant now = clock.instant();
    if (now.getEpochSecond() / HOUR_SECONDS != hour) {
      hour = now.getEpochSecond() / HOUR_SECONDS;
      circuitsOfTheHour.clear();
    }
    StringBuilder lines =
        unwritten.computeIfAbsent(
            (hour + 1) * HOUR_SECONDS + retention.toSeconds(), until -> new StringBuilder("\n"));
    if (failing || lines.length() > MAX_UNWRITTEN_CHARS) {
      return false;
    }
    Joiner tabs = Joiner.on('\t');
    if (circuitsOfTheHour.add(nonce)) {
      tabs.appendTo(lines, "C", nonce, Wire.spell(dossier)).append('\n');
    }
    String told = Ascii.truncate(request, MAX_REQUEST_CHARS, "...");
    tabs.appendTo(lines, "R", nonce, now.toEpochMilli(), told, ticket).append('\n');
    return true;
  }

  private synchronized Map<Long, StringBuilder> take() {
    Map<Long, StringBuilder> taken = Map.copyOf(unwritten);
    unwritten.clear();
    return taken;
  }

  private void write() {
    try {
      sweep(folder.path(), clock.instant());
      for (Map.Entry<Long, StringBuilder> lines : take().entrySet()) {
        Path file = folder.prepare("until-" + lines.getKey() + ".tsv");
        if (Files.exists(file) && Files.size(file) > MAX_FILE_BYTES) {
          throw new IOException("this hour's file is full");
        }
        Files.writeString(
            file, lines.getValue(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        failing = false;
      }
    } catch (IOException e) {
      if (!failing) {
        log.warn("Refusing requests, as {} cannot be written: {}", folder.path(), e.toString());
      }
      synchronized (this) {
        failing = true;
        circuitsOfTheHour.clear();
      }
    }
  }

  /** Deletes the files whose time is up, and returns the others, oldest first. */
  @CanIgnoreReturnValue
  private static List<Path> sweep(Path folder, Instant now) throws IOException {
    List<Path> kept = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.sorted().toList()) {
          Matcher name = FILE.matcher(file.getFileName().toString());
          if (name.matches() && Long.parseLong(name.group(1)) < now.getEpochSecond()) {
            Files.deleteIfExists(file);
          } else if (name.matches()) {
            kept.add(file);
          }
        }
      }
    }
    return kept;
  }

  /** Returns the first requests in a span of time that contain {@code text}. */
  public static List<Case> search(
      Path folder, String text, Instant from, Instant to, int limit, Instant now)
      throws IOException {
    List<Case> found = new ArrayList<>();
    for (Path file : sweep(folder, now)) {
      Map<String, String> dossiers = new HashMap<>();
      try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
        for (Iterator<String> each = lines.iterator(); each.hasNext() && found.size() < limit; ) {
          List<String> cells = Splitter.on('\t').splitToList(each.next());
          if (cells.size() == 3 && cells.get(0).equals("C")) {
            dossiers.put(cells.get(1), cells.get(2));
          } else if (cells.size() == 5 && cells.get(3).contains(text)) {
            read(cells, dossiers.getOrDefault(cells.get(1), ""), from, to)
                .filter(it -> !it.dossier().hasExpired(now))
                .ifPresent(found::add);
          }
        }
      }
    }
    return found;
  }

  private static Optional<Case> read(List<String> cells, String spelled, Instant from, Instant to) {
    try {
      Instant time = Instant.ofEpochMilli(Long.parseLong(cells.get(2)));
      return time.isBefore(from) || time.isAfter(to)
          ? Optional.empty()
          : Optional.of(Wire.read(spelled, Dossier.class))
              .map(it -> new Case(it, time.toEpochMilli(), cells.get(3), cells.get(4)));
    } catch (IllegalArgumentException e) {
      return Optional.empty(); // A crash cut the line short.
    }
  }

  @Override
  public void close() {
    if (!disk.isShutdown()) {
      CompletableFuture<?> last = CompletableFuture.runAsync(this::write, disk);
      disk.shutdown();
      last.join();
    }
  }
}
