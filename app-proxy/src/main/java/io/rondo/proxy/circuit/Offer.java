package io.rondo.proxy.circuit;

import io.rondo.proxy.trustees.Charter;
import java.util.List;

/**
 * What a gateway {@linkplain SignedOffer signs} about itself.
 *
 * @param ports those on which it may allow something
 * @param charter the trustees that it records for, or none
 */
public record Offer(List<Ports> ports, List<Charter> charter) {

  /** The ports from {@code first} to {@code last}. */
  public record Ports(int first, int last) {
    /** Says whether {@code port} is one of them. */
    public boolean contains(int port) {
      return first <= port && port <= last;
    }
  }

  /** Says whether the gateway may allow {@code port}. */
  public boolean allows(int port) {
    return ports.stream().anyMatch(range -> range.contains(port));
  }
}
