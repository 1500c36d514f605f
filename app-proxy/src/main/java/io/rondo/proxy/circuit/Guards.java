package io.rondo.proxy.circuit;

import io.rondo.core.identity.NodeId;
import io.rondo.proxy.walk.Walk;
import io.rondo.proxy.wire.StateFolder;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
  private static final int REMEMBERED = 16;

  private final @Nullable StateFolder folder;
  private final List<NodeId> chosen = new ArrayList<>();

  /** Recalls the choices kept in {@code folder}, if there is one. */
  public Guards(@Nullable StateFolder folder) {
    this.folder = folder;
    if (folder != null) {
      try {
        folder.read(FILE).stream().map(NodeId::parse).distinct().forEach(chosen::add);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(folder.path().resolve(FILE) + ": " + e.getMessage(), e);
      }
    }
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
    try {
      if (folder != null) {
        folder.write(FILE, chosen.stream().map(NodeId::toString).toList());
      }
    } catch (UncheckedIOException e) {
      log.warn("The first relay will not be remembered: {}", e.getMessage());
    }
  }
}
