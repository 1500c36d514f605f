package io.rondo.proxy.walk;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Positions;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The choice of a circuit's relays, as a pure rule that simulations can use too.
 *
 * <p>A walk heads for a random point of the ring, never for the gateway, so that its direction says
 * nothing about the URL.
 */
public final class Walk {
  /** How often a step leads away from the aim. */
  public static final double BACKWARDS = 0.15;

  /** How often a step takes any link but the best. */
  public static final double DETOUR = 0.15;

  /** How many first relays a requester keeps. It uses only the gateways that all of them list. */
  public static final int FIRST_RELAYS = 3;

  /**
   * The share of the gateways' ring over which they may differ, and so the most that one can hide.
   */
  public static final double TOLERANCE = 1.0 / 8;

  private Walk() {}

  /** Draws a first relay, to be kept. */
  public static NodeId first(List<NodeId> relays, RandomGenerator random) {
    return relays.get(random.nextInt(relays.size()));
  }

  /** Picks the relay after {@code from} among its {@code links}, of which there must be one. */
  public static NodeId next(NodeId from, List<NodeId> links, long aim, RandomGenerator random) {
    Comparator<NodeId> nearness =
        Comparator.comparing(id -> Positions.shortest(id.position(), aim), Long::compareUnsigned);
    NodeId best = Collections.min(links, nearness);
    double draw = random.nextDouble();
    if (draw >= BACKWARDS + DETOUR) {
      return best;
    }
    List<NodeId> others =
        links.stream()
            .filter(
                link -> draw < BACKWARDS ? nearness.compare(link, from) > 0 : !link.equals(best))
            .toList();
    return first(others.isEmpty() ? links : others, random);
  }
}
