package io.rondo.core.routing;

import io.rondo.core.transport.Peer;
import java.util.List;

/**
 * The outcome of a lookup.
 *
 * @param owner the first live member at or after the position
 * @param path the {@linkplain Peer#position positions} of the members that passed the lookup on, in
 *     order, the last to the owner. On an open network it is the shortest of the paths taken.
 */
public record Lookup(Peer owner, List<Long> path) {
  /** Returns how many times the lookup was passed on. */
  public int hops() {
    return path.size();
  }
}
