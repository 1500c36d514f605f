package io.rondo.proxy.circuit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.rondo.core.identity.NodeId;
import io.rondo.proxy.walk.Walk;
import io.rondo.proxy.wire.StateFolder;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The first relays that a requester has chosen, oldest first. It uses the oldest that it can, as
 * each new choice is another chance to meet a colluder.
 */
public final class Guards {
  private static final Logger log = LoggerFactory.getLogger(Guards.class);
  private static final String FILE = "first-relays";
  private static final String DISMISSED_FILE = "dismissed-relay";
  private static final int REMEMBERED = 16;
  private static final Duration BETWEEN_DISMISSALS = Duration.ofDays(1);

  private final @Nullable StateFolder folder;
  private final List<NodeId> chosen = new ArrayList<>();
  private Optional<Dismissal> dismissal = Optional.empty();

  private record Dismissal(NodeId relay, Instant at) {
    static Dismissal parse(String line) {
      List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(line);
      checkArgument(words.size() == 2, "expected an id and a time, got '%s'", line);
      return new Dismissal(
          NodeId.parse(words.get(0)), Instant.ofEpochMilli(Long.parseLong(words.get(1))));
    }

    String toLine() {
      return relay + " " + at.toEpochMilli();
    }
  }

  /** Recalls the choices kept in {@code folder}, if there is one. */
  public Guards(@Nullable StateFolder folder) {
    this.folder = folder;
    if (folder != null) {
      chosen.addAll(read(folder, FILE, NodeId::parse));
      dismissal = read(folder, DISMISSED_FILE, Dismissal::parse).stream().findFirst();
    }
  }

  private static <T> List<T> read(StateFolder folder, String file, Function<String, T> parser) {
    try {
      return folder.read(file).stream().map(parser).distinct().toList();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(folder.path().resolve(file) + ": " + e.getMessage(), e);
    }
  }

  /** Puts {@code relay} just behind {@code other}, which draws no new one. */
  void moveBehind(NodeId relay, NodeId other) {
    if (!relay.equals(other) && chosen.contains(other) && chosen.remove(relay)) {
      chosen.add(chosen.indexOf(other) + 1, relay);
      save();
    }
  }

  /** Gives up {@code relay}, and says so, unless another was given up within a day. */
  boolean dismiss(NodeId relay, Instant now) {
    if (dismissal.isPresent() && now.isBefore(dismissal.get().at().plus(BETWEEN_DISMISSALS))) {
      return false;
    }
    dismissal = Optional.of(new Dismissal(relay, now));
    write(DISMISSED_FILE, List.of(dismissal.get().toLine()));
    forget(Set.of(relay));
    return true;
  }

  /** Says whether {@code relay} is the last that was given up, and so is not to be drawn again. */
  boolean isDismissed(NodeId relay) {
    return dismissal.isPresent() && dismissal.get().relay().equals(relay);
  }

  /** Has the next run leave these alone. */
  void forget(Set<NodeId> relays) {
    if (chosen.removeAll(relays)) {
      save();
    }
  }

  /** Returns those of {@code relays} that were chosen before, oldest first. */
  List<NodeId> remembered(List<NodeId> relays) {
    return chosen.stream().filter(relays::contains).toList();
  }

  /** Returns up to {@code count} of {@code usable}, and draws new ones only if it must. */
  List<NodeId> among(List<NodeId> usable, int count, RandomGenerator random) {
    List<NodeId> guards = new ArrayList<>(remembered(usable));
    while (guards.size() < Math.min(count, usable.size())) {
      guards.add(draw(usable.stream().filter(id -> !guards.contains(id)).toList(), random));
    }
    return guards.stream().limit(count).toList();
  }

  private NodeId draw(List<NodeId> usable, RandomGenerator random) {
    if (chosen.size() >= REMEMBERED) {
      chosen.remove(REMEMBERED / 2); // The oldest may come back, and the newest are in use.
    }
    NodeId guard = Walk.first(usable, random);
    chosen.add(guard);
    save();
    return guard;
  }

  private void save() {
    write(FILE, chosen.stream().map(NodeId::toString).toList());
  }

  private void write(String file, List<String> lines) {
    try {
      if (folder != null) {
        folder.write(file, lines);
      }
    } catch (UncheckedIOException e) {
      log.warn("The first relay will not be remembered: {}", e.getMessage());
    }
  }
}
